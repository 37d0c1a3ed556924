package digest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/gate/chain"
	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

// unseen is the number of runs that a case wants when the rest cannot be reached.
const unseen = 0

// In each project of testdata/projects/early-*, an old test fails before one that passes and one that fails.
func TestSuiteReachesTheRestOrSaysSo(t *testing.T) {
	for _, c := range []struct {
		project, tool, command string
		runs                   int
		// passes names a further test that must be seen to pass.
		passes string
	}{
		{"go", "go", "go test ./...", 1, ""},
		{"go", "go", "OLD=panic go test ./...", 2, "shop > TestOlder"},
		{"go", "go", "OLD=exit go test ./...", 2, "shop > TestWaits"},
		{"go", "go", "OLD=twice go test ./...", 3, "shop/other > TestOld"},
		{"go", "go", "OLD=subtest go test -skip TestWaits ./...", 2, "shop > TestOld > sibling"},
		{"go", "go", "OLD=hang go test -timeout 2s ./...", 2, "shop > TestOlder"},
		{"go", "go", "OLD=parallel go test -parallel 1 ./...", 2, "shop > TestWaits"},
		{"go", "go", "OLD=main go test ./...", unseen, ""},
		{"go", "make", "make one", 1, ""},
		{"go", "make", "make one FLAGS=-failfast", 2, "shop > TestOlder"},
		{"go", "make", "OLD=panic make two", 2, "shop > TestOlder"},
		{"go", "go", "go vet ./... && go test ./...", 1, ""},
		{"go", "go", "go test . && go test ./other > /dev/null", unseen, ""},

		{"python", "pytest", "pytest -c stop.ini", 1, ""},
		{"python", "pytest", "pytest -x", 2, ""},
		{"python", "pytest", "OLD=import pytest", 2, ""},
		{"python", "pytest", "OLD=exit pytest", 2, "test_a.py > A > test_older"},
		{"python", "pytest", "OLD=segfault PYTHONPATH=. pytest -q", 2, "test_a.py > A > test_older"},
		{"python", "pytest", "sh steps.sh", 2, ""},
		{"python", "pytest", "steps=steps.sh; sh $steps", 2, ""},
		{"python", "python3", "python3 -m unittest", 1, ""},
		{"python", "python3", "python3 -m unittest -f", 2, ""},
		{"python", "python3", "python3 test_a.py -f", unseen, ""},
		{"python", "python3", "OLD=exit python3 -m unittest", unseen, ""},
		{"python", "python3", "python3 steps.py", unseen, ""},

		{"node", "npm", "npm test", 1, ""},
		{"node", "npm", "OLD=exit npm test", 2, ""},
		{"node", "node", "node --test timer.js", 2, ""},
		{"node", "node", "OLD=load node --test first.js timer.js", unseen, ""},
		{"node", "node", "OLD=kill node --test node/all.test.js", unseen, ""},
		{"node", "mocha", "mocha --config bail.json first.js last.js", 1, ""},
		{"node", "mocha", "NODE_OPTIONS= mocha first.js last.js", 1, ""},
		{"node", "mocha", "NODE_OPTIONS= mocha --config bail.json first.js last.js", unseen, ""},
		{"node", "mocha", "OLD=exit mocha first.js last.js", 2, ""},
		{"node", "mocha", "OLD=load mocha first.js last.js", unseen, ""},
		{"node", "mocha", "OLD=hook mocha first.js last.js", unseen, ""},
		{"node", "mocha", "npm run chain", 2, ""},
		{"node", "mocha", "npm run unit", 2, ""},
		{"node", "jest", "jest -c jest.json --bail 1", 1, ""},
		{"node", "jest", "OLD=load jest -c jest.json", 1, ""},
		{"node", "jest", "OLD=exit jest -c jest.json", unseen, ""},
		{"node", "jest", "NODE_OPTIONS= jest -c jest.json", unseen, ""},
		{"node", "vitest", "vitest run", 1, ""},
		{"node", "vitest", "NODE_OPTIONS= vitest run", unseen, ""},
		{"node", "playwright", "playwright test -c e2e -x", 1, ""},

		{"rust", "cargo", "sh run.sh", 2, ""},
		{"rust", "cargo", "OLD=abort RUST_TEST_THREADS=2 cargo test", 3, ""},
		{"rust", "cargo", "OLD=abort cargo test --features twin", unseen, ""},

		{"shell", "sh", "sh each.sh", 1, ""},
		{"shell", "sh", "sh counts.sh", 1, ""},
		{"shell", "make", "make last", 1, ""},
		{"shell", "make", "make both", unseen, ""},
		{"shell", "sh", "sh first.sh", unseen, ""},
		{"shell", "sh", "sh errexit.sh", unseen, ""},
		{"shell", "sh", "set -e; sh counts.sh; sh counts.sh", unseen, ""},
		{"shell", "sh", "sh each.sh && sh counts.sh", unseen, ""},
		{"shell", "awk", "awk -f runner.awk", unseen, ""},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			got, runs := runSuite(t, project(t, "early-"+c.project, c.tool), c.command)
			var failed []string
			for _, f := range got.Failures {
				failed = append(failed, f.Name)
			}
			if got.Outcome != state.Failed && got.Outcome != state.Broken {
				t.Fatalf("the old failure is lost: %+v", got)
			}
			if got.Complete != (c.runs != unseen) || got.Complete != (got.Unseen == "") {
				t.Fatalf("complete is %t after %d runs: %+v", got.Complete, runs, got)
			}
			if c.runs == unseen {
				return
			}
			if runs != c.runs || got.CutShort {
				t.Errorf("%d runs, want %d: %s", runs, c.runs, got.Text)
			}
			if !hasName(got.Passed, "good") || !hasName(failed, "bad") || !hasName(got.Passed, c.passes) {
				t.Errorf("the later tests were not seen: passed %q, failed %q", got.Passed, failed)
			}
			innocent := slices.ContainsFunc(failed, func(name string) bool {
				return slices.Contains(got.Passed, name) || scan.Contains(name, "stopped", "Waits")
			})
			if innocent || got.Outcome == state.Failed && !hasName(failed, "old") {
				t.Errorf("the wrong tests are blamed: passed %q, failed %q", got.Passed, failed)
			}
		})
	}
}

func TestMergedRunsHaveASteadyFingerprint(t *testing.T) {
	t.Parallel()
	one, _ := runSuite(t, project(t, "early-go", "go"), "OLD=twice go test ./...")
	other, _ := runSuite(t, project(t, "early-go", "go"), "OLD=twice go test ./...")
	if one.Fingerprint != other.Fingerprint {
		t.Errorf("two fingerprints for\n%s\n%s", one.Text, other.Text)
	}
}

func TestALaterStepThatFailsIsNamed(t *testing.T) {
	t.Parallel()
	got, _ := runSuite(t, project(t, "early-python", "python3"), "python3 -m unittest test_a && grep -q absent steps.sh")
	if len(got.Failures) != 2 || got.Complete {
		t.Errorf("got %+v", got)
	}
}

func TestRerunsAreBounded(t *testing.T) {
	t.Parallel()
	suite := NewSuite("pytest", t.TempDir(), t.TempDir(), nil)
	runs := 0
	for again := true; again && runs < 100; runs++ {
		reader := New("")
		_, _ = reader.Write([]byte("=== test session starts ===\ntest_a.py::test_" + strings.Repeat("x", runs) + " "))
		again = suite.Add(Instrumented{}, reader, 1)
	}
	if got := suite.Digest(); runs != maxReruns+1 || got.Complete || len(got.Failures) != runs {
		t.Errorf("%d runs gave %+v", runs, got)
	}
}

// crashOfTwo is a package in which one of two running tests ends the process.
const crashOfTwo = "=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n=== PAUSE TestB\n=== CONT  TestA\n=== CONT  TestB\nFAIL\tshop\t0.1s\n"

func TestNoTestIsLeftOutOnSuspicion(t *testing.T) {
	t.Parallel()
	suite := NewSuite("go test", t.TempDir(), t.TempDir(), nil)
	add := func(output string, exit int) {
		reader := New("")
		_, _ = reader.Write([]byte(output))
		suite.Add(Instrumented{}, reader, exit)
	}
	add(crashOfTwo, 1)
	if want := []result.Crasher{{Runner: "go test", Package: "shop"}}; !slices.Equal(suite.crashers, want) {
		t.Errorf("the crashers are %+v", suite.crashers)
	}
	// A crash that does not come back when they run one at a time is still a failure.
	add("=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n--- PASS: TestB (0.00s)\nPASS\nok  \tshop\t0.1s\n", 0)
	if got := suite.Digest(); got.Outcome != state.Failed || len(got.Failures) != 2 || len(got.Passed) != 0 {
		t.Errorf("got %+v", got)
	}
}

func hasName(names []string, part string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(strings.ToLower(name), strings.ToLower(part)) })
}

func dryRun(t *testing.T) chain.DryRun {
	return func(words []string, dir string) (string, bool) {
		cmd := exec.CommandContext(t.Context(), words[0], append(words[1:], "--dry-run")...)
		cmd.Dir = dir
		lines, err := cmd.Output()
		return string(lines), err == nil
	}
}

// runSuite runs a command as often as the suite asks for, and says how often that was.
func runSuite(t *testing.T, dir, command string) (digest state.Digest, runs int) {
	t.Helper()
	scratch := filepath.Join(t.TempDir(), "scratch pad")
	suite := NewSuite(command, dir, scratch, dryRun(t))
	for again := true; again; runs++ {
		if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
			t.Fatal(err)
		}
		run, err := suite.Instrument()
		if err != nil {
			t.Fatal(err)
		}
		reader, exit := execute(t, dir, run)
		again = suite.Add(run, reader, exit)
	}
	return suite.Digest(), runs
}

func TestMavenIsCompleteOnlyWithNoModuleLeftOut(t *testing.T) {
	const failure = `[INFO] Running OldTest
[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! - in OldTest
[ERROR] OldTest.old  Time elapsed: 0.01 s  <<< FAILURE!
java.lang.AssertionError: x
[INFO] Results:
[ERROR] Failures:
[ERROR]   OldTest.old:1 x
[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0
`
	for ending, want := range map[string]bool{
		"[INFO] b ........ SUCCESS [  1.2 s]\n":                               true,
		"[INFO] b ........ SKIPPED\n":                                         false,
		"[ERROR] The forked VM terminated without properly saying goodbye.\n": false,
	} {
		suite, reader := NewSuite("mvn test", t.TempDir(), t.TempDir(), nil), New("")
		_, _ = reader.Write([]byte(failure + ending))
		suite.Add(Instrumented{}, reader, 1)
		if got := suite.Digest(); got.Complete != want || len(got.Failures) != 1 {
			t.Errorf("%s gave %+v", ending, got)
		}
	}
}
