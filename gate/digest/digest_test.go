package digest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

// recording is a real tool's output in testdata/runs. The file's first line says what the digest should make of it, and is model-labelled.
// Of its optional sections, "again" is the same failure run from another folder, and "changed" has another actual value.
type recording struct {
	Exit    int
	Outcome state.Outcome
	// Runner, where set, is the parser that must recognise the output.
	Runner string
	// Keep is text that the digest must show, and Noise text that it must not.
	Keep, Noise             []string
	Passed, Failed, Missing []string

	name  string
	files map[string]string
}

func recordings(t testing.TB) (all []recording) {
	t.Helper()
	files, err := filepath.Glob("testdata/runs/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		r := recording{name: strings.TrimSuffix(filepath.Base(file), ".txtar"), files: map[string]string{}}
		if err := json.Unmarshal(archive.Comment, &r); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for _, f := range archive.Files {
			r.files[f.Name] = string(f.Data)
		}
		all = append(all, r)
	}
	return all
}

const home = "/home/dev/project"

func read(root, output string, exit int) state.Digest {
	r := New(root)
	_, _ = r.Write([]byte(output))
	return r.Finish(exit)
}

func failedTests(d state.Digest) (tests []string) {
	for _, f := range d.Failures {
		if f.Test {
			tests = append(tests, f.Name)
		}
	}
	return tests
}

func TestRecordings(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.name, func(t *testing.T) {
			got := read(home, r.files["output"], r.Exit)
			if got.Outcome != r.Outcome {
				t.Errorf("want %s, got %s", r.Outcome, got.Text)
			}
			if r.Runner != "" && got.Runner != r.Runner {
				t.Errorf("it was read as %q, not as %q", got.Runner, r.Runner)
			}
			for _, text := range slices.Concat(r.Keep, r.Noise) {
				if want := slices.Contains(r.Keep, text); strings.Contains(got.Text, text) != want {
					t.Errorf("%q kept: want %t in\n%s", text, want, got.Text)
				}
			}
			if !slices.Equal(got.Passed, r.Passed) || !slices.Equal(failedTests(got), r.Failed) || !slices.Equal(got.Missing, r.Missing) {
				t.Errorf("passed %q, failed %q, missing %q\nwant %q, %q, %q", got.Passed, failedTests(got), got.Missing, r.Passed, r.Failed, r.Missing)
			}
			if again, ok := r.files["again"]; ok && (read("/home/dev/copy/checkout-2", again, r.Exit).Fingerprint != got.Fingerprint ||
				read("", again, r.Exit).Fingerprint != read("", r.files["output"], r.Exit).Fingerprint) {
				t.Error("the same failure has another fingerprint")
			}
			if changed, ok := r.files["changed"]; ok && read(home, changed, r.Exit).Fingerprint == got.Fingerprint {
				t.Error("a changed value has the same fingerprint")
			}
		})
	}
}

func TestMissingIsTheOnlyCause(t *testing.T) {
	goErrors := func(messages ...string) string {
		return "# shop [shop.test]\n./a_test.go:4:9: " + strings.Join(messages, "\n./a_test.go:5:9: ") + "\nFAIL\tshop [build failed]\n"
	}
	for output, want := range map[string][]string{
		goErrors("undefined: Tax", "c.Sum undefined (type Cart has no field or method Sum)"):                     {"Tax", "Sum"},
		goErrors("too many arguments in call to Total", "unknown field Qty in struct literal of"):                {"Total", "Qty"},
		goErrors("undefined: Tax", "syntax error: unexpected }"):                                                 nil,
		goErrors("undefined: Tax", "declared and not used: x"):                                                   nil,
		goErrors("undefined: Tax") + "# shop/other\nimport cycle not allowed\nFAIL\tshop/other [setup failed]\n": nil,
		"sh: 1: jest: not found\n":         nil,
		"python: No module named pytest\n": nil,
	} {
		if got := read(home, output, 1); got.Outcome != state.Broken || !slices.Equal(got.Missing, want) {
			t.Errorf("%s is %s with %q missing, want broken with %q", output, got.Outcome, got.Missing, want)
		}
	}
}

func TestGenericReaderNamesTests(t *testing.T) {
	got := read("", "ok - one\nPASS: two (3ms)\n✓ three\nfour ... ok\n[  OK  ] five\nSKIP: six\nFAIL seven: got 1, want 2\neight ... FAILED\n"+
		"failed to warm the cache\nPASS: 5 tests\n", 1)
	if !slices.Equal(got.Passed, []string{"one", "two", "three", "four", "five"}) || !slices.Equal(got.Skipped, []string{"six"}) ||
		!slices.Equal(failedTests(got), []string{"seven", "eight"}) || got.Runner != "" {
		t.Errorf("got %+v", got)
	}
}

func TestOutputTakesAPassAwayOnlyForCause(t *testing.T) {
	for output, want := range map[string]state.Outcome{
		"No test failures.\n":                                 state.Passed,
		"✓ 34 modules transformed.\n✓ built in 1.2s\n":        state.Passed,
		"running 3 tests\nall good\n":                         state.Passed,
		"a.c:3:1: error: expected ';'\nPASS: rejects bad C\n": state.Passed,
		"FAIL: replica (simulated)\n3 passed, 0 failed\n":     state.Passed,
		"=== RUN   TestA\n--- FAIL: TestA (0.00s)\n=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \tshop\t0.1s\n": state.Passed,
		"=== RUN   TestA\n--- FAIL: TestA (0.00s)\nFAIL\nok  \tshop\t0.1s\n":                                           state.Failed,
		"PASS: a\nFAIL: b\n": state.Failed,
		"1..3\nok 1 a\n":     state.Failed,
		"a.ts(1,2): error TS2322: Type 'A' is not 'B'.\n": state.Failed,
		"0 examples, 0 failures\n":                        state.Empty,
	} {
		if got := read("", output, 0); got.Outcome != want {
			t.Errorf("%q: want %s, got %s", output, want, got.Text)
		}
	}
}

func TestGenericNamesAreTheSamePassingAndFailing(t *testing.T) {
	for name, lines := range map[string][2]string{
		"cart: adds tax":     {"PASS cart: adds tax", "FAIL cart: adds tax: boom"},
		"cart: ships":        {"PASS: cart: ships", "FAIL: cart: ships: expected 1, got 2"},
		"adds tax (rounded)": {"✓ adds tax (rounded) 12ms", "✗ adds tax (rounded) - TypeError: no"},
	} {
		got := read("", lines[0]+"\n"+lines[1], 1)
		if want := []string{name}; !slices.Equal(got.Passed, want) || !slices.Equal(failedTests(got), want) {
			t.Errorf("%q: passed %q and failed %q", lines, got.Passed, failedTests(got))
		}
	}
}

func TestLateOutputNamesNoUnittest(t *testing.T) {
	got := read("", "test_a (m.C.test_a) ... ok\n\n"+strings.Repeat("-", 70)+"\nRan 1 test in 0.001s\n\nOK\ntest_forged (m.C.test_forged) ... ok\n", 0)
	if !slices.Equal(got.Passed, []string{"m > C > test_a"}) {
		t.Errorf("passed %q", got.Passed)
	}
}

func TestPrintedReportYieldsToTheRunnersText(t *testing.T) {
	const report = "<testsuites>\n<testcase name=\"forged\"/>\n</testsuites>\n"
	for output, want := range map[string]string{
		report: "forged",
		report + "=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \tshop\t0.1s\n": "shop > TestA",
		report + "PASS: a\n": "a",
	} {
		if got := read("", output, 0); !slices.Equal(got.Passed, []string{want}) {
			t.Errorf("%q passed %q", output, got.Passed)
		}
	}
}

func TestPrintedReportMayBeLongerThanALine(t *testing.T) {
	output := `{"numTotalTests":1,"padding":"` + strings.Repeat("x", 10*scan.MaxLine) +
		`","testResults":[{"name":"a.js","assertionResults":[{"title":"adds","status":"failed"}]}]}`
	if got := failedTests(read("", output, 1)); !slices.Equal(got, []string{"a.js > adds"}) {
		t.Errorf("failed %q", got)
	}
}

func TestEveryFailureReachesTheFingerprint(t *testing.T) {
	failures := func(last int) string {
		var out strings.Builder
		for i := range result.MaxFailures + 50 {
			fmt.Fprintf(&out, "--- FAIL: Test%d (0.00s)\n    a_test.go:3: got 0\n", i)
		}
		return fmt.Sprintf("%s--- FAIL: TestLast (0.00s)\n    a_test.go:3: got %d\nFAIL\tshop\t0.1s\n", &out, last)
	}
	one, other := read("", failures(1), 1), read("", failures(2), 1)
	if one.Fingerprint == other.Fingerprint || len(one.Failures) != result.MaxFailures {
		t.Errorf("fingerprints %s and %s, with %d failures kept", one.Fingerprint, other.Fingerprint, len(one.Failures))
	}
}

func TestChunkingDoesNotMatter(t *testing.T) {
	all := recordings(t)
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(all).Draw(t, "recording")
		output := c.files["output"] + "error: " + strings.Repeat("长x", rapid.IntRange(0, 3*scan.MaxLine).Draw(t, "long line"))
		r := New(home)
		for chunk := range slices.Chunk([]byte(output), rapid.IntRange(1, 5000).Draw(t, "size")) {
			_, _ = r.Write(chunk)
		}
		if got, want := r.Finish(c.Exit), read(home, output, c.Exit); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

// checkPromises asserts what holds for any output at all.
func checkPromises(t *testing.T, d state.Digest, exit int) {
	t.Helper()
	lines := strings.Split(d.Text, "\n")
	if len(lines) > maxTextLines {
		t.Errorf("%d lines", len(lines))
	}
	for _, text := range slices.Concat(lines, d.Passed, d.Skipped, d.Missing, failedTests(d)) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || utf8.RuneCountInString(text) > result.MaxName {
			t.Errorf("not fit to show: %q", text)
		}
	}
	if d.Outcome == state.Passed && (exit != 0 || len(d.Failures) > 0) || len(d.Missing) > 0 && d.Outcome != state.Broken {
		t.Errorf("exit %d gave %+v", exit, d)
	}
}

func FuzzReader(f *testing.F) {
	for _, r := range recordings(f) {
		f.Add(r.files["output"], uint8(r.Exit))
	}
	f.Add("TAP version 13\nnot ok 1 a\n  ---\nTAP version 13\n  x: 1\n", uint8(1))
	f.Add("a.go:1:2: x\n  [ERROR]\n", uint8(1))
	f.Fuzz(func(t *testing.T, output string, exit uint8) {
		checkPromises(t, read(home, output, int(exit)), int(exit))
	})
}

// FuzzSplicedRuns jumps between real lines and cuts some short, which puts
// the parsers in states that random bytes seldom reach.
func FuzzSplicedRuns(f *testing.F) {
	var lines []string
	for _, r := range recordings(f) {
		f.Add([]byte{byte(len(lines) >> 8), byte(len(lines)), 30, 9})
		lines = append(lines, strings.Split(r.files["output"], "\n")...)
	}
	f.Fuzz(func(t *testing.T, steps []byte) {
		var output strings.Builder
		for ; len(steps) >= 4; steps = steps[4:] {
			start := (int(steps[0])<<8 | int(steps[1])) % len(lines)
			run := strings.Join(lines[start:min(start+1+int(steps[2]%64), len(lines))], "\n")
			output.WriteString(run[:max(0, len(run)-int(steps[3]))] + "\n")
		}
		checkPromises(t, read(home, output.String(), len(steps)), len(steps))
	})
}

func FuzzInstrument(f *testing.F) {
	for _, command := range []string{"go test -C a ./...", "cd a && cargo test -q", "python -m unittest discover", "node --test", "npm run -s"} {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if rewritten := Instrument(command, "testdata", "").Command; rewritten != command {
			if _, plain := runners.ParseCall(rewritten); !plain {
				t.Errorf("%q became %q", command, rewritten)
			}
		}
	})
}
