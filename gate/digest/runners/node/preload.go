package node

import (
	_ "embed" // for the preload script
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
)

// Preload instruments all the runners of this package at once. It has Node load preload.cjs,
// which sees which runner is starting, wherever in the command that is, and adds its flags.
var Preload = runners.Runner{
	Instrument: instrument,
	Wrapped:    []string{"node"},
	// While this file exists, the script turns a test's process.exit into a failure of that test.
	PrepareRerun: func(cmd *runners.Command, _ []result.Crasher) error { return cmd.WriteScratch("trap-exit", "") },
}

//go:embed preload.cjs
var preloadScript []byte

// In TAP, what a test prints is marked as a comment, so it cannot pass for a result.
const tapReporter = "--test-reporter=tap"

func instrument(cmd *runners.Command) {
	options := writePreload(cmd.Scratch)
	switch {
	case !usesDefaultReporter(scriptCall(cmd.Call, cmd.Dir)):
	case cmd.Call.Is("node"):
		cmd.Rewrite(cmd.Call.Edit(0, tapReporter))
	default:
		options += " " + tapReporter
	}
	cmd.AppendEnv("NODE_OPTIONS", options)
	if scratch := cmd.Scratch; scratch != "" {
		cmd.ReportReaders = append(cmd.ReportReaders, func(run runners.Run) { readReports(run, scratch) })
	}
}

// writePreload returns the option that has Node load the script, or "" if it could not be written.
func writePreload(scratch string) string {
	file := filepath.Join(scratch, "loopgate-preload.cjs")
	if !filepath.IsAbs(file) || os.WriteFile(file, preloadScript, 0o600) != nil {
		return ""
	}
	return `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(file) + `"`
}

// usesDefaultReporter reports whether the call is node --test with no reporter named. A second one would be an error.
func usesDefaultReporter(call runners.Call) bool {
	if !call.Is("node") || !call.HasFlag("--test") {
		return false
	}
	return !strings.Contains(strings.Join(call.Args, " ")+call.Source+os.Getenv("NODE_OPTIONS"), "--test-reporter")
}

// scriptCall returns the call that an npm, pnpm or yarn script makes, or else the call itself.
func scriptCall(call runners.Call, dir string) runners.Call {
	args := scriptArgs(call)
	if len(args) == 0 {
		return call
	}
	var manifest struct{ Scripts map[string]string }
	data, err := os.ReadFile(filepath.Join(dir, call.Dir, "package.json"))
	if err != nil || json.Unmarshal(data, &manifest) != nil {
		return call
	}
	name := args[0]
	script, plain := runners.ParseCall(manifest.Scripts[name])
	hooksRunTests := strings.Contains(manifest.Scripts["pre"+name]+manifest.Scripts["post"+name], "--test")
	if !plain || hooksRunTests {
		return call
	}
	script.Args = append(script.Args, args[1:]...)
	return script
}

// scriptArgs returns the script's name and what follows it in a call of npm, pnpm or yarn, or nil for another call.
func scriptArgs(call runners.Call) []string {
	isManager := call.Is("npm") || call.Is("pnpm") || call.Is("yarn")
	if !isManager {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(call.Args[1:]), func(arg string) bool {
		return slices.Contains([]string{"run", "run-script", "-s", "--silent"}, arg)
	})
}
