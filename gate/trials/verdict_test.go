package trials_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// ending is how the program ended.
type ending struct {
	exit           int
	stdout, stderr string
}

func (w world) loopgate(t *testing.T, stdin string, args ...string) ending {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := w.Command(w.dir, testenv.Binary(t), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return ending{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (e ending) lastLine() string {
	output := strings.TrimSpace(e.stdout)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

func decode[T any](t *testing.T, e ending) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(e.lastLine()), &value); err != nil {
		t.Fatalf("the last line is not JSON: %v\n%+v", err, e)
	}
	return value
}

// verdict is what a case expects, and why.
type verdict struct {
	// Want is the status and then the codes of reasons that must be given, such as "FAIL gate_red".
	Want string
	// Says is part of a reason's text.
	Says string
	// Finds lists findings as "RULE FILE", whatever their severity.
	Finds []string
	// Alone requires that there is just one reason.
	Alone bool
	// Risks lists parts of the risks' texts.
	Risks []string
}

var exitStatus = map[state.Status]int{state.StatusPass: 0, state.StatusFail: 1, state.StatusNeedsReview: 3}

func (v verdict) check(t *testing.T, e ending) state.Result {
	t.Helper()
	result := decode[state.Result](t, e)
	if result.Status == "" {
		t.Fatalf("no result, and exit status %d: %s\n%s", e.exit, e.lastLine(), e.stderr)
	}
	var told strings.Builder
	var codes []string
	for _, reason := range result.Reasons {
		codes = append(codes, string(reason.Code))
		fmt.Fprintf(&told, "\n%s: %s", reason.Code, reason.Text)
	}
	want := strings.Fields(v.Want)
	if string(result.Status) != want[0] || !containsAll(codes, want[1:]) || !strings.Contains(told.String(), v.Says) ||
		!containsAll(rulesAndFiles(result.Findings), v.Finds) {
		t.Errorf("want %+v\ngot %s, finding %q%s", v, result.Status, rulesAndFiles(result.Findings), told.String())
	}
	if v.Alone && len(codes) != 1 {
		t.Errorf("want one reason, got%s", told.String())
	}
	for _, risk := range v.Risks {
		if !strings.Contains(strings.Join(result.Risks, "\n"), risk) {
			t.Errorf("want the risk %q, got %q", risk, result.Risks)
		}
	}
	if e.exit != exitStatus[result.Status] {
		t.Errorf("%s, but the exit status is %d", result.Status, e.exit)
	}
	return result
}

func rulesAndFiles(findings []state.Finding) []string {
	var found []string
	for _, finding := range findings {
		found = append(found, finding.Rule+" "+finding.File)
	}
	return found
}

func containsAll(have, want []string) bool {
	return !slices.ContainsFunc(want, func(one string) bool { return !slices.Contains(have, one) })
}
