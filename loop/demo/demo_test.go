package demo_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/loop/demo"
	"loopgate/loop/runner"
	"loopgate/state"
)

// TestMain lets the test binary play the agent, as loopgate does.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == demo.AgentCommand {
		if demo.Act(context.Background(), os.Args[2], os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

// Each walk takes the listed options, in order, where their kind of decision comes up, and otherwise the recommended one.
func TestEveryOptionLeadsToPass(t *testing.T) {
	for _, walk := range [][]string{
		{"question 2", "frame revise", "contradiction request", "gate revise", "escape split", "verdict reject"},
		{"question other", "contradiction pending", "escape downgrade", "regression implement"},
		{"escape guide", "regression frame"},
		{"escape switch", "regression model", "verdict reject", "regression gate"},
	} {
		t.Run(strings.Join(walk, ","), func(t *testing.T) {
			testenv.New(t, "go").Apply(t)
			result, left := play(t, slices.Clone(walk))
			if result.Status != state.StatusPass || len(left) > 0 {
				t.Errorf("%s for %v, with %q not taken", result.Status, result.Reasons, left)
			}
			for _, reason := range result.Accepted {
				if reason.Code != state.CodeWeakGate || !slices.Contains(walk, "escape downgrade") {
					t.Errorf("the person had to accept %v", reason)
				}
			}
		})
	}
}

func play(t *testing.T, walk []string) (*state.Result, []string) {
	repo, started, err := demo.Prepare(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	started.Config.Limits.Strength = 0
	run, err := runner.Start(repo, runner.Options{Started: started})
	if err != nil {
		t.Fatal(err)
	}
	run.Attended = true
	err = run.Drive(t.Context(), state.Watcher{Event: func(entry state.Entry) {
		asked, ok := entry.Event.(*state.Asked)
		if !ok {
			return
		}
		answer := state.Answer{ID: asked.ID, Option: asked.Recommended}
		if len(walk) > 0 && strings.HasPrefix(walk[0], string(asked.Kind)+" ") {
			answer.Option, walk = strings.Fields(walk[0])[1], walk[1:]
		}
		if choice, _ := asked.Choice(answer.Option); choice.NeedsText {
			answer.Text = "make it 75"
		}
		go func() {
			if err := run.Send(answer); err != nil {
				t.Error(err)
			}
		}()
	}})
	if err != nil {
		t.Fatal(err)
	}
	return run.Run().Result, walk
}
