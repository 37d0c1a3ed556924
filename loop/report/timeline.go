package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// visit is one stay in a stage. The first, with no stage, is the baseline.
type visit struct {
	Stage state.Stage
	// Slice is named when the run has several.
	Slice string
	// Back is set when the run came back to this stage.
	Back bool
	// At and Took are working time.
	At, Took string
	Events   []remark

	began     time.Duration
	committed bool
}

// Name is the stage's.
func (v visit) Name() string { return cmp.Or(string(v.Stage), "baseline") }

// Track says of each stage whether it is this one.
func (v visit) Track() []bool {
	track := make([]bool, len(state.Stages))
	for i, stage := range state.Stages {
		track[i] = stage == v.Stage
	}
	return track
}

func timelineOf(entries []state.Entry) []visit {
	run, visits := &state.Run{}, []visit{{}}
	for _, entry := range entries {
		run.Apply(entry)
		last := &visits[len(visits)-1]
		entered, ok := entry.Event.(*state.Entered)
		if !ok {
			_, commits := entry.Event.(*state.Committed)
			last.committed = last.committed || commits
			last.Events = append(last.Events, told(run, entry.Event)...)
			continue
		}
		next := visit{Stage: entered.Stage, Back: entered.Stage.Number() < last.Stage.Number() && !last.committed, began: run.Elapsed}
		if len(run.Slices) > 1 && run.Focus().Slice != nil && entered.Stage.Number() >= state.StageGate.Number() {
			next.Slice = run.Focus().Slice.Title
		}
		visits = append(visits, next)
	}
	end := run.Elapsed
	for i := range slices.Backward(visits) {
		began := visits[i].began
		visits[i].At = fmt.Sprintf("%d:%02d", int(began.Minutes()), int(began.Seconds())%60)
		visits[i].Took, end = span(end-began), began
	}
	return visits
}

const wayBack = "Way back"

func say(t tone, format string, args ...any) []remark {
	const length = 400
	return []remark{{Text: words.Truncate(fmt.Sprintf(format, args...), length), Tone: t}}
}

func labelled(label string, said []remark) []remark {
	said[0].Label = label
	return said
}

// told gives what the timeline says of an event that the run has just folded.
func told(run *state.Run, event state.Event) []remark {
	switch e := event.(type) {
	case *state.Checked:
		if run.Focus().Stage() == "" && e.Repeat == 0 {
			t := trialOf(e)
			return say(t.Tone, "%s: %s", t.Name, t.Outcome)
		}
	case *state.Planned:
		return say(plain, "The plan has %s.", words.Plural(len(e.Slices), "slice"))
	case *state.Skipped:
		return say(plain, "The %s stage is skipped: %s", e.Stage, e.Why)
	case *state.Retried:
		if e.Feedback != nil && run.Focus().Stage() == state.StageGate {
			return say(back, "Returned to the tester: %s", e.Feedback.Text)
		}
	case *state.Locked:
		return say(good, "The gate is locked. %s", loop.DescribeProof(run.Focus().Slice.Gate))
	case *state.TurnEnded:
		return toldOfTurn(e)
	case *state.Round:
		return toldOfRound(run, e)
	case *state.Regressed:
		return labelled(wayBack, say(back, "from %s to %s, as %s: %s", e.From, e.To, e.Trigger, e.Fact))
	case *state.Answer:
		return toldOfAnswer(run.Decisions[len(run.Decisions)-1], e)
	case *state.Note:
		return labelled("A person", say(plain, "%s", e.Text))
	case *state.Switched:
		return say(plain, "The %s is now %s.", e.Role, e.Agent)
	case *state.Committed:
		if run.Mode != state.ModeCheck {
			return say(good, "Committed as %.12s.", e.Commit)
		}
	case *state.Errored:
		return say(bad, "An error stopped the run: %s", e.Text)
	case *state.Result:
		return say(plain, "The run stood at %s, and was resumed.", e.Status)
	}
	return nil
}

func toldOfTurn(turn *state.TurnEnded) []remark {
	var remarks []remark
	if reply := turn.Reply.Implement; reply != nil && reply.RootCause != "" {
		remarks = labelled(makerClaims, say(claim, "%s", reply.RootCause))
	}
	if len(turn.PutBack) > 0 {
		remarks = append(remarks, say(doubt, "Edits to locked files were put back: %s", words.List(turn.PutBack))...)
	}
	if turn.Reply.Verify != nil {
		remarks = append(remarks, verdictOf(turn.Reply.Verify))
	}
	return remarks
}

func toldOfRound(run *state.Run, round *state.Round) []remark {
	switch {
	case loop.RoundExcused(run, round):
		return say(doubt, "Round %d has no new failure.", round.N)
	case round.Green:
		return say(good, "Round %d is green.", round.N)
	case round.RolledBack:
		return say(bad, "Round %d made it worse, with %d failing, and is rolled back.", round.N, round.Failing)
	}
	return say(bad, "Round %d is red, with %d failing.", round.N, round.Failing)
}

func toldOfAnswer(decision *state.Decision, answer *state.Answer) []remark {
	taken, _ := decision.Choice(answer.Option)
	text := fmt.Sprintf("%s → %s", decision.Kind, answer.Option)
	if decision.Kind == state.AskQuestion || decision.Kind == state.AskContradiction {
		text = decision.Text + " → " + taken.Effect
	}
	switch {
	case !answer.Assumed:
		return labelled("A person", say(plain, "%s", strings.TrimSuffix(text+": "+answer.Text, ": ")))
	case answer.Option == state.Approve || decision.Kind == state.AskRegression:
		return nil // what follows says as much
	}
	return labelled("Unattended", say(plain, "%s", text))
}
