package testenv

import (
	"os"
	"os/exec"
	"testing"
)

func TestApplyLeavesNothingOfTheOuterWorld(t *testing.T) {
	t.Setenv("SOME_API_KEY", "outer")
	t.Run("inside", func(t *testing.T) {
		env := New(t)
		env.Apply(t)
		_, leaked := os.LookupEnv("SOME_API_KEY")
		if _, err := exec.LookPath("go"); leaked || err == nil || os.Getenv("HOME") != env.Home {
			t.Errorf("environment: %q", os.Environ())
		}
		Need(t, "go") // tools are still found on the outer PATH
	})
	if os.Getenv("SOME_API_KEY") != "outer" {
		t.Error("the environment was not restored")
	}
}

func TestRepoIsCommittedAndGoWorksInIt(t *testing.T) {
	env := New(t, "go")
	dir := env.Repo(t, map[string]string{"go.mod": "module demo\n", "a/a.go": "package a\n", "list.sh": "#!/bin/sh\ngo list ./...\n"})
	if got := output(t, env.Command(dir, "./list.sh")); got != "demo/a" {
		t.Errorf("go list: %q", got)
	}
	if status := env.Git(t, dir, "status", "--short", "--branch"); status != "## main" {
		t.Errorf("status: %q", status)
	}
}
