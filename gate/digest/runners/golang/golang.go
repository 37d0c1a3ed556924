// Package golang knows go test and the Go compiler.
package golang

import (
	_ "embed" // for the script
	"errors"
	"regexp"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
)

const runnerName = "go test"

// Test is go test: plain, with -v and with -json.
var Test = runners.Runner{
	Name:           runnerName,
	NewParser:      func(stream runners.Stream) runners.Parser { return &parser{stream: stream} },
	IsCall:         isCall,
	Instrument:     instrument,
	Narrow:         narrow,
	StopsAtFailure: func(s runners.Settings) bool { return !s.Overridden && s.MentionFailFast(userFlags()) },
	Wrapped:        []string{"go"},
	PrepareRerun:   prepareRerun,
}

func isCall(program string, args []string) bool {
	if program == "go" {
		return slices.Contains(args, "test")
	}
	return program == "gotestsum"
}

//go:embed goexec.sh
var execScript string

// prepareRerun writes the script that the wrapper gives to go test -exec, and its list of tests to skip.
func prepareRerun(cmd *runners.Command, crashers []result.Crasher) error {
	var list strings.Builder
	for _, crasher := range crashers {
		list.WriteString(crasher.Package + " " + skipPattern(crasher.Test) + "\n")
	}
	return errors.Join(cmd.WriteScratch("goexec.sh", execScript), cmd.WriteScratch("go-crashers", list.String()))
}

// skipPattern matches one test or subtest and no other.
func skipPattern(test string) string {
	if test == "" {
		return ""
	}
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}
