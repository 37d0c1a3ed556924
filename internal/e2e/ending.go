package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"loopgate/state"
)

// Ending is how a loopgate command ended.
type Ending struct {
	Exit           int
	Stdout, Stderr string
	t              testing.TB
}

// String is all that it printed.
func (e Ending) String() string { return e.Stdout + e.Stderr }

// LastLine is the end of stdout: under --json, the result.
func (e Ending) LastLine() string {
	output := strings.TrimSpace(e.Stdout)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// Run folds the events that a new run printed under --json.
func (e Ending) Run() *state.Run {
	e.t.Helper()
	entries := JSONLines[state.Entry](e.t, e.Stdout)
	if len(entries) == 0 || state.TypeOf(entries[0].Event) != "run" {
		e.t.Fatalf("no run began:\n%s", e)
	}
	return state.Fold(entries)
}

// Want is Run for one that must end in the status.
func (e Ending) Want(status state.Status) *state.Run {
	e.t.Helper()
	run := e.Run()
	if run.Result == nil || run.Result.Status != status {
		e.t.Fatalf("want %s:\n%s", status, e)
	}
	return run
}

// Last decodes the last line of stdout.
func Last[T any](e Ending) T {
	e.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(e.LastLine()), &value); err != nil {
		e.t.Fatalf("the last line is not JSON: %v\n%s", err, e)
	}
	return value
}

// JSONLines decodes a value from each line.
func JSONLines[T any](t testing.TB, text string) []T {
	t.Helper()
	var values []T
	for line := range strings.Lines(text) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		values = append(values, value)
	}
	return values
}
