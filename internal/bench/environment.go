package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// environment is a scratch folder with a PATH of named tools, so that no real agent or key can be reached.
type environment struct {
	root  string
	keep  bool
	peers []candidate
}

func (env *environment) setUp(binary string, peers []string) {
	must(os.Mkdir(env.tool(""), 0o700))
	for tool := range strings.FieldsSeq("sh git jq cat env seq which") {
		env.link(tool, tool)
	}
	env.link(agentName, mustGet(os.Executable()))
	if binary != "" {
		env.link("loopgate", binary)
	} else {
		build := exec.Command("go", "build", "-trimpath", "-o", env.tool("loopgate"), "loopgate")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		mustRun(build)
	}
	for _, peer := range peers {
		env.peers = append(env.peers, env.peer(strings.Fields(peer)))
	}
	if env.keep {
		fmt.Fprintln(os.Stderr, "bench: keeping", env.root)
	}
}

func (env *environment) tool(name string) string { return filepath.Join(env.root, "bin", name) }

func (env *environment) link(name, program string) {
	must(os.Symlink(mustGet(filepath.Abs(mustGet(exec.LookPath(program)))), env.tool(name)))
}

func (env *environment) discard(dir string) {
	if !env.keep {
		_ = os.RemoveAll(dir) // it is in the temporary folder
	}
}

// describe names the hardware and the tools.
func (env *environment) describe() string {
	model := runtime.GOARCH
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(mustGet(os.ReadFile("/proc/cpuinfo"))); match != nil {
		model = string(match[1])
	}
	load, _, _ := strings.Cut(string(mustGet(os.ReadFile("/proc/loadavg"))), " ")
	version := func(tool string) string { return mustRun(exec.Command(env.tool(tool), "--version")) }
	return fmt.Sprintf("Linux on %d cores of %s, load %s at the start; %s, %s, %s.",
		runtime.NumCPU(), model, load, runtime.Version(), version("git"), version("jq"))
}

// mustRun runs a command that must not fail, and returns its output.
func mustRun(cmd *exec.Cmd) string {
	output, err := cmd.CombinedOutput()
	if err != nil {
		must(fmt.Errorf("%s: %w\n%s", cmd, err, output))
	}
	return strings.TrimSpace(string(output))
}
