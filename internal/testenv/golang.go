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

var goCaches, binary memo

// memo holds what one test found out, for all. Unlike with sync.Once, a test that fails or skips leaves it unset.
type memo struct {
	sync.Mutex
	value string
}

func (m *memo) get(find func() string) string {
	m.Lock()
	defer m.Unlock()
	if m.value == "" {
		m.value = find()
	}
	return m.value
}

// outerGo runs go in the environment that the tests were started in.
func outerGo(t testing.TB, args ...string) string {
	t.Helper()
	cmd := exec.Command(Need(t, "go"), args...)
	cmd.Dir, cmd.Env = startDir, outer
	return output(t, cmd)
}

// goVars shares the outer caches, without which each test would compile the standard library.
func goVars(t testing.TB) []string {
	t.Helper()
	caches := goCaches.get(func() string { return outerGo(t, "env", "GOCACHE", "GOMODCACHE") })
	build, modules, _ := strings.Cut(caches, "\n")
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
	return binary.get(func() string {
		// A run that has to link names a temporary copy; the next names the cached one.
		for range 3 {
			path := outerGo(t, "run", "-exec", "echo", "loopgate")
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
		t.Fatal("go did not keep the loopgate program in its build cache")
		return ""
	})
}
