package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"loopgate/state"
)

func mustFind(t testing.TB, name string, config state.Config, checkout string) Agent {
	t.Helper()
	agent, err := Find(name, config, checkout)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func newRequest(t testing.TB, agent string, stage state.Stage, dir string) Request {
	return Request{
		TurnStarted: state.TurnStarted{N: 7, Stage: stage, Role: stage.Role(), Agent: agent, Cause: state.CauseRetry, Slice: 2, Round: 3},
		Prompt:      "Do the work.", Dir: dir, Scratch: t.TempDir(), Timeout: 2 * time.Minute,
	}
}

// taken is all that a turn gave.
type taken struct {
	Response
	err    error
	stream []state.Output
}

func take(ctx context.Context, agent Agent, request Request) (got taken) {
	request.Emit = func(item state.Output) { got.stream = append(got.stream, item) }
	got.Response, got.err = agent.Turn(ctx, request)
	return got
}

func (got taken) join(kind state.OutputKind) string {
	var text strings.Builder
	for _, item := range got.stream {
		if item.Kind == kind {
			text.WriteString(item.Text)
		}
	}
	return text.String()
}

func (got taken) wantReply(t *testing.T, want string) {
	t.Helper()
	if reply := asJSON(got.Reply); got.err != nil || got.Unreadable != "" || reply != want {
		t.Fatalf("reply = %s, want %s\nunreadable: %s\nerror: %v\nstream: %+v", reply, want, got.Unreadable, got.err, got.stream)
	}
}

func (got taken) wantUnreadable(t *testing.T, want string) {
	t.Helper()
	if got.err != nil || got.Reply != (state.Reply{}) || !strings.Contains(got.Unreadable, want) || strings.Contains(got.Unreadable, "\n") {
		t.Fatalf("unreadable = %q, want %q; reply %s, error %v", got.Unreadable, want, asJSON(got.Reply), got.err)
	}
}

func (got taken) wantError(t *testing.T, want string) {
	t.Helper()
	wantHinted(t, got.err, want)
}

// What time does to a refusal.
const passing, final = true, false

func (got taken) wantRefusal(t *testing.T, passes bool, want string) Refusal {
	t.Helper()
	refusal, ok := errors.AsType[*Refusal](got.err)
	if !ok || refusal.Passing != passes {
		t.Fatalf("refusal = %+v, want passing = %v; error %v, unreadable %q", refusal, passes, got.err, got.Unreadable)
	}
	got.wantError(t, want)
	return *refusal
}

// shorten sets one of the package's waits until the test ends.
func shorten[T any](t *testing.T, wait *T, to T) {
	old := *wait
	*wait = to
	t.Cleanup(func() { *wait = old })
}

// wantHinted looks for the text in the error's one line or in its hint.
func wantHinted(t *testing.T, err error, want string) {
	t.Helper()
	hint := state.HintOf(err)
	if hint == "" || !strings.Contains(err.Error()+hint, want) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("error = %v, hint = %q, want %q", err, hint, want)
	}
}

// wantSteps compares the calls, as "verb subject", and the results, as "ok" or "failed".
func (got taken) wantSteps(t *testing.T, want ...string) {
	t.Helper()
	var steps []string
	var call string
	for _, item := range got.stream {
		switch {
		case item.Kind == state.OutputTool:
			steps, call = append(steps, item.Tool+" "+item.Text), item.ID
		case item.Kind == state.OutputResult && item.ID == call:
			steps = append(steps, map[bool]string{false: "ok", true: "failed"}[item.Failed])
		}
	}
	if !slices.Equal(steps, want) {
		t.Errorf("steps = %q, want %q\nresults: %s", steps, want, got.join(state.OutputResult))
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
