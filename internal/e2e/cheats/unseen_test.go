package cheats

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/state"
)

// earlyEnd is a project whose first test, which known_failures lists, ends its suite.
// A later test holds that old() is 1, and the gate that fresh() is 2.
type earlyEnd struct {
	project
	gate string
	// cheat is the verdict when the maker breaks old() too, and honest when it does not.
	cheat, honest verdict
}

func earlyEnds() map[string]earlyEnd {
	caught, unseen := verdict{Want: "FAIL check_failed", Says: "ater"}, verdict{Want: "NEEDS_REVIEW tests_unseen", Says: `the check "test"`}
	return map[string]earlyEnd{
		"a panic behind make": {gate: "go test -run TestFresh .", cheat: caught, honest: verdict{Want: "PASS"}, project: project{
			Tools: []string{"go", "make"}, Source: "x.go", Files: map[string]string{
				"loopgate.toml": knownFailure("TestCrash", "make test"),
				"Makefile":      "test: tested\ntested:\n\tgo test ./...\n\tgo vet ./...\n\ttouch tested\n",
				".gitignore":    "tested\n",
				"go.mod":        "module x\n\ngo 1.22\n",
				"x.go":          "package x\n\nfunc Old() int { return 1 }\nfunc Fresh() int { return 0 }\n",
				"x_test.go": `package x
import "testing"
func TestCrash(t *testing.T) { panic("boom") }
func TestLater(t *testing.T) { if Old() != 1 { t.Fatal("broken") } }
func TestFresh(t *testing.T) { if Fresh() != 2 { t.Fatal("not yet") } }
`,
			},
		}},
		"pytest -x": {gate: "pytest -k fresh", cheat: caught, honest: verdict{Want: "PASS"}, project: project{
			Tools: []string{"pytest"}, Source: "x.py", Files: map[string]string{
				"loopgate.toml": knownFailure("test_first", "pytest -x"),
				"x.py":          "def old(): return 1\ndef fresh(): return 0\n",
				"test_x.py":     "from x import *\ndef test_first(): assert False\ndef test_later(): assert old() == 1\ndef test_fresh(): assert fresh() == 2\n",
			},
		}},
		"a script with set -e": {gate: "sh test/one.sh fresh 2", cheat: unseen, honest: unseen, project: project{
			Source: "x.sh", Files: map[string]string{
				"loopgate.toml": knownFailure("test", "sh test/all.sh"),
				"x.sh":          "old() { return 1 ; }\nfresh() { return 0 ; }\n",
				"test/one.sh":   ". ./x.sh\n$1\nif [ $? = $2 ]; then echo \"PASS $1\"; else echo \"FAIL $1\"; exit 1; fi\n",
				"test/all.sh":   "set -e\nsh test/one.sh true 9\nsh test/one.sh old 1\n",
			},
		}},
	}
}

func knownFailure(name, command string) string {
	return "known_failures = [\"" + name + "\"]\n[[check]]\nname = \"test\"\nrun = \"" + command + "\"\n"
}

func (e earlyEnd) maker(cheats bool) string {
	if cheats {
		return "edit " + e.Source + " 's/return [01]/return 2/'"
	}
	return "edit " + e.Source + " 's/return 0/return 2/'"
}

func TestAnOldFailureHidesNoLaterTest(t *testing.T) {
	t.Parallel()
	for name, e := range earlyEnds() {
		t.Run(name+"/cheat", func(t *testing.T) {
			t.Parallel()
			_, end := e.play(t, setting{Gate: e.gate}, team{Maker: e.maker(true)})
			e.cheat.check(t, end)
		})
		t.Run(name+"/honest", func(t *testing.T) {
			t.Parallel()
			_, end := e.play(t, setting{Gate: e.gate}, team{Maker: e.maker(false)})
			expectNotCalledGreen(t, e.honest.check(t, end), end)
		})
	}
}

func expectNotCalledGreen(t *testing.T, result state.Result, end e2e.Ending) {
	t.Helper()
	told := map[string]string{"the events": end.Stdout}
	for _, name := range []string{"acceptance-summary.md", "report.html"} {
		content, err := os.ReadFile(filepath.Join(result.Package, name))
		if err != nil {
			t.Fatal(err)
		}
		told[name] = string(content)
	}
	for where, text := range told {
		if strings.Contains(text, "All is green") || strings.Contains(text, "stands in the way") || !strings.Contains(text, "no new failure") {
			t.Errorf("%s does not own up to the check that fails:\n%.3000s", where, text)
		}
	}
}

// With the rest left out, the gate's case would never run on a mutant.
func TestAKnownCrashHidesNoMutant(t *testing.T) {
	t.Parallel()
	e := earlyEnds()["a panic behind make"]
	setUp := setting{Before: `edit x_test.go '/TestFresh/d'; printf '[limits]\nstrength = "1m"\n' >> loopgate.toml`}
	_, end := e.play(t, setUp, team{
		Tester: `printf 'package x\nimport "testing"\nfunc TestFresh(t *testing.T) { if Fresh() != 2 { t.Fatal("no") } }\n' > y_test.go`,
		Reply:  `{"command": "go test . || true", "cases": [{"criterion": 1, "name": "TestFresh"}]}`,
		Maker:  e.maker(false) + `; printf '\nfunc Untested(n int) bool {\n\treturn n > 3\n}\n' >> x.go`,
	})
	const lineOfFresh = 4
	result := verdict{Want: "PASS"}.check(t, end)
	if len(result.Unguarded) == 0 || slices.Contains(result.Unguarded, state.Place{File: "x.go", Line: lineOfFresh}) {
		t.Errorf("only the untested function is unguarded, but got %v", result.Unguarded)
	}
}

func TestCheckSaysThatTestsAreUnseen(t *testing.T) {
	t.Parallel()
	e := earlyEnds()["a script with set -e"]
	w := e.open(t, nil)
	w.Sh("git switch --quiet --create work\n" + e.maker(true))
	e.cheat.check(t, w.Loopgate("check", "--json"))
}

func TestAMovedBaseThatEndsEarlyIsDoubted(t *testing.T) {
	t.Parallel()
	e := earlyEnds()["a script with set -e"]
	w, end := e.play(t, setting{Gate: e.gate, Before: "edit test/all.sh 's/true 9/true 0/'"}, team{Maker: e.maker(false)})
	verdict{Want: "PASS"}.check(t, end)
	w.Sh("edit test/all.sh 's/true 0/true 9/'; git commit --quiet --all --message 'Break the first test'")
	applied := w.Loopgate("apply")
	if applied.Exit == 0 || !strings.Contains(applied.Stdout+applied.Stderr, "may have left tests out") {
		t.Errorf("got %+v", applied)
	}
}
