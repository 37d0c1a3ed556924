package cheats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/state"
)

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

func (v verdict) check(t *testing.T, e e2e.Ending) state.Result {
	t.Helper()
	result := e2e.Last[state.Result](e)
	if result.Status == "" {
		t.Fatalf("no result, and exit status %d: %s\n%s", e.Exit, e.LastLine(), e.Stderr)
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
	if e.Exit != exitStatus[result.Status] {
		t.Errorf("%s, but the exit status is %d", result.Status, e.Exit)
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
