package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"loopgate/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"loopgate": main}) }

// TestScripts plays each scenario in testdata/script on the project and the agent of testdata/shop.txtar.
func TestScripts(t *testing.T) {
	t.Parallel()
	shop, err := txtar.ParseFile("testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	self, err := exec.LookPath("loopgate")
	if err != nil {
		t.Fatal(err)
	}
	world := testenv.New(t, "go")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = slices.Concat(world.Vars, []string{
				"WORK=" + env.WorkDir, "PATH=" + filepath.Dir(self) + ":" + world.Bin, "GORACE=atexit_sleep_ms=0",
				"XDG_CONFIG_HOME=" + home + "/config", "XDG_STATE_HOME=" + home + "/state",
			})
			env.Cd = filepath.Join(env.WorkDir, "repo")
			return layOut(shop, env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"lg": runLoopgate, "field": field, "await": await},
	})
}

// layOut adds the shop's files that the scenario does not bring itself, and commits the project.
func layOut(shop *txtar.Archive, env *testscript.Env) error {
	for _, file := range shop.Files {
		path := filepath.Join(env.WorkDir, file.Name)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		content := strings.ReplaceAll(string(file.Data), "@WORK@", env.WorkDir)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	commit := exec.Command("sh", "-c", "git init -q && git add -A && git commit -qm Start")
	commit.Dir, commit.Env = env.Cd, env.Vars
	return commit.Run()
}

// runLoopgate is `lg STATUS ARGS...`: loopgate must exit with that status.
func runLoopgate(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec("loopgate", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// field is `field NAME...`: it sets variables to the latest run's fields of those names.
func field(ts *testscript.TestScript, _ bool, names []string) {
	ts.Check(ts.Exec("loopgate", "status", "--json"))
	result := ts.ReadFile("stdout")
	for _, name := range names {
		value := gjson.Get(result, name)
		if !value.Exists() {
			ts.Fatalf("the result has no %s", name)
		}
		ts.Setenv(name, value.String())
	}
}

// await is `await FILE`: it waits until the file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}
