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
func (m rules) baseline() Step {
	given, step := m.givenRed()
	if step != nil {
		return step
	}
	var failing []string
	var detail []string
	for _, check := range m.Project.Checks {
		result, step := m.need(state.CheckRequest{Check: check, Tree: m.Tree})
		switch {
		case step != nil:
			return step
		case result.Unavailable != "":
		case notFound(result) && m.Change == nil:
			return Abort{state.Hinted("install what it needs, or give `setup` or your own [[check]] in loopgate.toml",
				"the check %q (%s) cannot run: %s", check.Name, check.Run, firstProblem(result))}
		case len(m.unlisted(check, census.Fresh(result.Digest, given))) > 0:
			failing = append(failing, check.Name)
			detail = append(detail, evidence(feedbackOf(result, ""))...)
			if check.Kind == state.KindRuntime {
				detail = append(detail, "Probes must pass by the end of the run, unless known_failures lists them.")
			}
		}
	}
	if len(failing) > 0 && m.Change == nil {
		if _, step := m.decide(baselineQuestion(failing, detail)); step != nil {
			return step
		}
	}
	return m.open()
}

func baselineQuestion(failing, detail []string) question {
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
func (m rules) unlisted(check state.Check, failures []string) []string {
	if slices.Contains(m.Config.KnownFailures, check.Name) {
		return nil
	}
	failures = census.Leaves(failures)
	for _, known := range m.Config.KnownFailures {
		failures = census.Without(failures, census.Select(known, failures))
	}
	return failures
}

func (m rules) givenGate() *state.Gate {
	return &state.Gate{GateReply: state.GateReply{Command: m.GateCommand}, Check: m.GateCheck}
}

// givenRed proves the user's own gate red, and returns how it fails.
func (m rules) givenRed() (state.Digest, Step) {
	if m.GateCommand == "" {
		return state.Digest{}, nil
	}
	trial := m.givenGate().On(m.Tree)
	result, fault, step := m.seenRed(trial, nil)
	if step != nil {
		return state.Digest{}, step
	}
	if fault == nil {
		return result.Digest, nil
	}
	return state.Digest{}, Abort{state.Hinted(fault.hint, "--gate %q %s", m.GateCommand, fault.text)}
}

// open starts the first stage that applies.
func (m rules) open() Step {
	plan := state.SlicePlan{Title: words.Truncate(firstLine(m.Request), titleLength)}
	var kind state.SliceKind
	var why string
	switch {
	case m.Change != nil:
		kind, why = state.SliceChecked, "the change is already made"
		plan.Criteria = state.Lines{"The change's tests fail without it and pass with it"}
	case m.GateCommand != "":
		kind, why = state.SliceGiven, "the gate is given, and says what done means"
		plan.Criteria = state.Lines{fmt.Sprintf("`%s` passes", m.GateCommand)}
	case m.Quick:
		kind, why = state.SliceQuick, "--quick"
		plan.Criteria = state.Lines{plan.Title}
	default:
		return record(m.enter(state.StageFrame, state.CauseFirst, nil))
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
	entered := &state.Entered{Stage: state.StageGate, Slice: place, Cause: cause, Feedback: feedback}
	if spec.Kind != state.SliceQuick {
		return []state.Event{entered}
	}
	entered.Stage = state.StageImplement
	return []state.Event{&state.Skipped{Stage: state.StageGate, Why: "a quick change has no gate"}, entered}
}
