package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// startDir is the package under test, which lies inside the module.
var startDir, _ = os.Getwd()

// answers holds what the developer's own go command has printed, by its arguments.
var answers = struct {
	sync.Mutex
	byArgs map[string]string
}{byArgs: map[string]string{}}

// outerGo runs go in the environment that the tests were started in, once for each list of arguments.
func outerGo(t testing.TB, args ...string) string {
	t.Helper()
	answers.Lock()
	defer answers.Unlock()
	key := strings.Join(args, " ")
	if _, known := answers.byArgs[key]; !known {
		cmd := exec.Command(Need(t, "go"), args...)
		cmd.Dir, cmd.Env = startDir, outer
		answers.byArgs[key] = output(t, cmd)
	}
	return answers.byArgs[key]
}

// goVars shares the outer caches, without which each test would compile the standard library.
func goVars(t testing.TB) []string {
	t.Helper()
	build, modules, _ := strings.Cut(outerGo(t, "env", "GOCACHE", "GOMODCACHE"), "\n")
	return []string{"GOCACHE=" + build, "GOMODCACHE=" + modules, "GOPROXY=off", "GOTOOLCHAIN=local"}
}

// quietGo turns off go's telemetry, whose helper process writes in the home after go has exited.
func quietGo(t testing.TB, home string) {
	t.Helper()
	for _, config := range []string{".config", "Library/Application Support"} {
		Write(t, filepath.Join(home, config), map[string]string{"go/telemetry/mode": "off"})
	}
}

// Binary returns the path of the loopgate program, built from the module's present source.
// It lies in Go's build cache, so test processes share it and nothing needs removing.
func Binary(t testing.TB) string {
	t.Helper()
	// The first call builds and caches the program; only then does -n name the cached copy.
	outerGo(t, "tool", "-n", "loopgate")
	return outerGo(t, "tool", "-n", "loopgate")
}
