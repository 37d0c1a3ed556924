package cheats

import (
	"encoding/json"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// countingTest leaves a line behind whenever the whole suite runs.
const countingTest = `import os
import clock


def test_old():
    with open(os.path.expanduser("~/suites"), "a") as suites:
        suites.write("ran\n")
    os.environ["WARM"] = "yes"
    assert clock.minutes(0) == 0
`

func TestCheckTakesTheWholeSuiteOnlyWhereItMust(t *testing.T) {
	t.Parallel()
	const (
		fix      = "def minutes(hours):\n    return hours * 60\n"
		newTest  = "import os\nfrom clock import minutes\n\n\ndef test_two():\n    assert "
		goodTest = newTest + "minutes(2) == 120\n"
	)
	for name, c := range map[string]struct {
		command, code, test string
		// Without narrowing there are five suites, and one more for each mutant.
		suites     int
		eachMutant bool
		verdict
	}{
		"narrowed":                   {"pytest", fix, goodTest, 3, false, verdict{Want: "PASS"}},
		"a command of several steps": {"true && pytest", fix, goodTest, 5, true, verdict{Want: "PASS"}},
		"a survivor names the tests that were tried": {
			"pytest", fix + "\n\ndef late(hours):\n    return hours > 3\n", goodTest, 3, false,
			verdict{Want: "PASS", Risks: []string{"(only the tests in test_two.py) stayed green"}},
		},
		"a test that fails alone": {"pytest", fix, newTest + "os.environ['WARM'] and minutes(2) == 120\n", 5, true, verdict{Want: "PASS"}},
		"a test that is red only alone": {
			"pytest", fix, newTest + "os.environ['WARM']\n", 4, false, verdict{Want: "NEEDS_REVIEW gate_unproved"},
		},
		"only an old test catches a mutant": {
			"pytest", "def late(hours):\n    return hours > 3\n\n\ndef minutes(hours):\n    return 9 if late(hours) else hours\n",
			"from clock import late\n\n\ndef test_two():\n    assert late\n", 3, true, verdict{Want: "PASS"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := project{Tools: []string{"python3", "pytest"}, Files: e2e.Files{
				"loopgate.toml": "limits.strength = '5m'\n[[check]]\nname = 'test'\nrun = '" + c.command + "'\n",
				".gitignore":    "__pycache__/\n", "clock.py": "def minutes(hours):\n    return hours\n", "test_old.py": countingTest,
			}}
			w := p.open(t, nil)
			testenv.Write(t, w.Dir, e2e.Files{"clock.py": c.code, "test_two.py": c.test})
			end := w.Loopgate("check", "--json", "--base", "HEAD")
			result := c.check(t, end)
			want, tried := c.suites, mutantsTried(t, end)
			if c.eachMutant {
				want += tried
			}
			got := strings.Count(w.Sh("cat ~/suites"), "ran")
			t.Logf("%d whole suites, with %d mutants", got, tried)
			if got != want || tried == 0 && result.Status == state.StatusPass {
				t.Errorf("want %d whole suites, and mutants before a PASS", want)
			}
			summary := w.Read(result.Package, "acceptance-summary.md")
			if strings.Contains(summary, "changed tests only") {
				t.Errorf("a narrowed run is listed as a check:\n%s", summary)
			}
			if len(c.Risks) > 0 && !strings.Contains(summary, "only the tests in") {
				t.Errorf("the summary does not say which tests were tried:\n%s", summary)
			}
		})
	}
}

// mutantsTried reads the last measure of strength.
func mutantsTried(t *testing.T, end e2e.Ending) int {
	t.Helper()
	var strength state.Strength
	for line := range strings.Lines(end.Stdout) {
		if strings.HasPrefix(line, `{"type":"strength"`) {
			if err := json.Unmarshal([]byte(line), &strength); err != nil {
				t.Fatal(err)
			}
		}
	}
	return strength.Tried
}
