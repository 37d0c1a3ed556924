package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// These are read at start-up, because Env.Apply replaces the environment.
var (
	outer     = os.Environ()
	required  = os.Getenv("LOOPGATE_TEST_REQUIRE") == "1"
	agentDirs = filepath.SplitList(os.Getenv("LOOPGATE_TEST_AGENTS"))
	toolDirs  = slices.Concat(filepath.SplitList(os.Getenv("LOOPGATE_TEST_TOOLS")), filepath.SplitList(os.Getenv("PATH")))
)

// agentCLIs are never taken from PATH: a developer's own copy is logged in, and spends money.
var agentCLIs = []string{"claude", "codex", "gemini", "opencode", "aider", "agent", "cursor-agent", "copilot"}

// Need returns the path of a tool, from $LOOPGATE_TEST_TOOLS or else PATH.
// Without it the test skips, or fails if LOOPGATE_TEST_REQUIRE=1.
func Need(t testing.TB, tool string) string {
	t.Helper()
	if slices.Contains(agentCLIs, tool) {
		return Agent(t, tool)
	}
	path := locate(tool, toolDirs)
	if path == "" {
		Missing(t, tool+" is not in $LOOPGATE_TEST_TOOLS or on PATH")
	}
	return path
}

// Agent is Need for an agent CLI, which is looked for only in $LOOPGATE_TEST_AGENTS.
func Agent(t testing.TB, name string) string {
	t.Helper()
	path := locate(name, agentDirs)
	if path == "" {
		Missing(t, name+" is not in $LOOPGATE_TEST_AGENTS, the bin folder of a private install")
	}
	return path
}

// Missing skips a test that this machine cannot run, or fails it if LOOPGATE_TEST_REQUIRE=1.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if required {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func locate(tool string, dirs []string) string {
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, tool)); err == nil {
			return path
		}
	}
	return ""
}
