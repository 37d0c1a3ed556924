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

// world is a scratch folder with a PATH of named tools, so that no real agent or key can be reached.
type world struct {
	root  string
	keep  bool
	peers []contender
}

func (w *world) furnish(binary string, peers []string) {
	must(os.Mkdir(w.tool(""), 0o700))
	for tool := range strings.FieldsSeq("sh git jq cat env seq which") {
		w.link(tool, tool)
	}
	w.link(agentName, get(os.Executable()))
	if binary != "" {
		w.link("loopgate", binary)
	} else {
		build := exec.Command("go", "build", "-trimpath", "-o", w.tool("loopgate"), "loopgate")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		succeed(build)
	}
	for _, peer := range peers {
		w.peers = append(w.peers, w.peer(strings.Fields(peer)))
	}
	if w.keep {
		fmt.Fprintln(os.Stderr, "bench: keeping", w.root)
	}
}

func (w *world) tool(name string) string { return filepath.Join(w.root, "bin", name) }

func (w *world) link(name, program string) {
	must(os.Symlink(get(filepath.Abs(get(exec.LookPath(program)))), w.tool(name)))
}

func (w *world) discard(dir string) {
	if !w.keep {
		_ = os.RemoveAll(dir) // it is in the temporary folder
	}
}

// describe names the hardware and the tools.
func (w *world) describe() string {
	model := runtime.GOARCH
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(get(os.ReadFile("/proc/cpuinfo"))); match != nil {
		model = string(match[1])
	}
	load, _, _ := strings.Cut(string(get(os.ReadFile("/proc/loadavg"))), " ")
	version := func(tool string) string { return succeed(exec.Command(w.tool(tool), "--version")) }
	return fmt.Sprintf("Linux on %d cores of %s, load %s at the start; %s, %s, %s.",
		runtime.NumCPU(), model, load, runtime.Version(), version("git"), version("jq"))
}

// succeed runs a command that must not fail, and returns its output.
func succeed(cmd *exec.Cmd) string {
	output, err := cmd.CombinedOutput()
	if err != nil {
		must(fmt.Errorf("%s: %w\n%s", cmd, err, output))
	}
	return strings.TrimSpace(string(output))
}
