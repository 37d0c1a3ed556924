package loop

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

// baseline runs everything that can be known before a paid turn.
func (r rules) baseline() Step {
	given, step := r.givenRed()
	if step != nil {
		return step
	}
	var pending together
	var failing []string
	var detail []state.EvidenceLine
	for _, check := range r.Project.Checks {
		result, step := r.need(state.CheckRequest{Check: check, Tree: r.lane.Tree})
		switch {
		case step != nil:
			pending = append(pending, step)
		case len(pending) > 0: // results are read in order, so that the outcome does not depend on which came first
		case result.Unavailable != "":
		case notFound(result) && r.Mode != state.ModeCheck:
			return Abort{state.Hinted("install what it needs, or give `setup` or your own [[check]] in loopgate.toml",
				"the check %q (%s) cannot run: %s", check.Name, check.Run, firstProblem(result))}
		case len(r.unlisted(check, census.Fresh(result.Digest, given))) > 0:
			failing = append(failing, check.Name)
			detail = append(detail, evidence(feedbackOf(result, ""))...)
			if check.Kind == state.KindRuntime {
				detail = append(detail, state.Prose("Probes must pass by the end of the run, unless known_failures lists them.")...)
			}
		}
	}
	if len(pending) > 0 {
		return pending
	}
	if len(failing) > 0 && r.Mode != state.ModeCheck {
		if _, step := r.decide(baselineQuestion(failing, detail)); step != nil {
			return step
		}
	}
	return r.open()
}

func baselineQuestion(failing []string, detail []state.EvidenceLine) question {
	text := fmt.Sprintf("Before any change, these checks fail: %s.", strings.Join(failing, ", "))
	return question{
		kind: state.AskBaseline, text: text, detail: detail, recommended: state.Accept,
		choices: []state.Choice{
			choice(state.Accept, "go on; only new failures will count"), stopChoice,
		},
		ifStopped: []state.Reason{{Code: state.CodeCheckFailed, Text: text}},
	}
}

// notFound reports the shell's statuses for a command that is absent or not executable.
func notFound(result *state.Checked) bool { return result.Exit == 126 || result.Exit == 127 }

// firstProblem is the one line that best says why a check is not green.
func firstProblem(result *state.Checked) string {
	if strings.TrimSpace(result.Text) == "" {
		return fmt.Sprintf("exit status %d, no output", result.Exit)
	}
	return words.Truncate(result.Text, 200)
}

// unlisted drops the failures that the configuration lists as known.
func (r rules) unlisted(check state.Check, failures []string) []string {
	if slices.Contains(r.Config.KnownFailures, check.Name) {
		return nil
	}
	failures = census.Leaves(failures)
	for _, known := range r.Config.KnownFailures {
		failures = census.Without(failures, census.Select(known, failures))
	}
	return failures
}

func (r rules) givenGate() *state.Gate {
	return &state.Gate{GateReply: state.GateReply{Command: r.GateCommand}, Check: r.GateCheck}
}

// givenRed proves the user's own gate red, and returns how it fails.
func (r rules) givenRed() (state.Digest, Step) {
	if r.Mode != state.ModeGate {
		return state.Digest{}, nil
	}
	request := r.givenGate().On(r.lane.Tree)
	result, fault, step := r.seenRed(request, nil)
	if step != nil {
		return state.Digest{}, step
	}
	if fault == nil {
		return result.Digest, nil
	}
	return state.Digest{}, Abort{state.Hinted(fault.hint, "--gate %q %s", r.GateCommand, fault.text)}
}

// open starts the first stage that applies.
func (r rules) open() Step {
	plan := state.SlicePlan{Title: words.Truncate(firstLine(r.Request), titleLength)}
	var kind state.SliceKind
	var why string
	switch r.Mode {
	case state.ModeCheck:
		kind, why = state.SliceChecked, "the change is already made"
		plan.Criteria = state.Lines{"The change's tests fail without it and pass with it"}
	case state.ModeGate:
		kind, why = state.SliceGiven, "the gate is given, and says what done means"
		plan.Criteria = state.Lines{fmt.Sprintf("`%s` passes", r.GateCommand)}
	case state.ModeQuick:
		kind, why = state.SliceQuick, "--quick"
		plan.Criteria = state.Lines{plan.Title}
	default:
		return record(r.enter(state.StageFrame, state.CauseFirst, nil))
	}
	spec := state.SliceSpec{SlicePlan: plan, ID: 1, BudgetID: 1, Kind: kind}
	events := []state.Event{
		&state.Skipped{Stage: state.StageFrame, Why: why}, &state.Skipped{Stage: state.StageModel, Why: why},
		&state.Planned{Slices: []state.SliceSpec{spec}},
	}
	return record(append(events, begin(spec, 1, state.CauseFirst, nil)...)...)
}

// titleLength is what git tools show of a commit's subject.
const titleLength = 72

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimLeft(line, "# ")
}

// begin enters a slice's first stage.
func begin(spec state.SliceSpec, place int, cause state.Cause, feedback *state.Feedback) []state.Event {
	entered := &state.Entered{Stage: state.StageGate, Slice: place, Lane: spec.ID, Cause: cause, Feedback: feedback}
	if spec.Kind != state.SliceQuick {
		return []state.Event{entered}
	}
	entered.Stage = state.StageImplement
	return []state.Event{&state.Skipped{Stage: state.StageGate, Why: "a quick change has no gate"}, entered}
}
