package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/words"
)

func (r rules) implement() Step {
	if step := r.turn(); step != nil {
		return step
	}
	if r.visit.Round != nil {
		return r.afterRound(r.visit.Round)
	}
	if reply := r.visit.Reply().Implement; reply != nil {
		// A maker that lacks a package often calls itself blocked as well; the package is the cure.
		if len(reply.Dependencies) > 0 {
			if step := r.dependencies(reply.Dependencies); step != nil {
				return step
			}
		}
		if reply.Blocked != nil && r.visit.Moved(state.MoveInstall) == nil {
			return r.blocked(reply.Blocked)
		}
	}
	if step := r.regenerate(); step != nil {
		return step
	}
	return r.judgeRound()
}

func (r rules) dependencies(packages []string) Step {
	q := question{
		kind: state.AskDependency, text: "Add the dependency " + strings.Join(packages, ", ") + "?", recommended: state.Deny,
		choices: []state.Choice{
			choice(state.Permit, "install it with the project's package manager"),
			choice(state.Deny, "tell the maker to do without it"),
		},
	}
	if r.Config.Allow.Install {
		q.recommended = state.Permit
	}
	answer, step := r.decide(q)
	if step == nil && answer.Option == state.Permit && r.visit.Moved(state.MoveInstall) == nil {
		return Install{packages}
	}
	return step
}

// blocked picks the stage to go back to. The maker names only the kind of obstacle.
func (r rules) blocked(blocked *state.Blocked) Step {
	back := regression{
		trigger: "the maker met a hidden constraint", to: state.StageFrame, code: state.CodeGateRed,
		feedback: &state.Feedback{Text: cmp.Or(blocked.Fact, "The maker gave no fact.")},
	}
	switch blocked.Kind {
	case "model":
		back.trigger, back.to = "the domain model proved wrong", state.StageModel
	case "gate":
		back.trigger, back.to = "the maker says the gate is wrong", state.StageGate
	case "external":
		if r.visit.TurnsBeforeResume > 0 {
			return record(retry(r.visit.Feedback))
		}
		return r.fail(fmt.Sprintf("mend that, then `loopgate resume %s`", r.ID),
			state.Reason{Code: state.CodeExternal, Text: "the maker reports an outside cause: " + back.feedback.Text})
	}
	return r.regress(back)
}

func (r rules) judgeRound() Step {
	now, step := r.judgeGates(r.slice, r.lane.Tree)
	if step != nil {
		return step
	}
	if now.problem == nil && r.slice.Gate == nil && r.lane.Tree == r.lane.Base {
		now.problem, now.failing = &state.Feedback{Text: "Nothing has changed."}, 1
	}
	moved := cmp.Or(r.visit.Moved(state.MoveInstall), r.visit.Moved(state.MoveRegenerate))
	moveFailed := moved != nil && moved.Problem != nil
	if now.problem != nil && moveFailed {
		now.problem.Text += " " + moved.Problem.Text
	}
	turn := r.lastTurn()
	round := &state.Round{
		N: turn.Round, Turn: turn.N, Tree: r.lane.Tree, Gate: len(r.slice.Gates),
		Green: now.problem == nil, Cases: now.cases, Failing: now.failing, Problem: now.problem,
	}
	broke := r.brokenBy(now)
	if len(broke) == 0 {
		return record(round)
	}
	round.RolledBack = true
	round.Problem.Text = fmt.Sprintf("It broke what had passed: %s.", words.List(broke))
	return record(round, r.freeze(fmt.Sprintf("round %d made things worse", round.N)),
		&state.Moved{Why: state.MoveRollback, Tree: r.visit.From})
}

// gateRounds returns the rounds played against the gate that stands.
func (r rules) gateRounds() []*state.Round {
	return slices.DeleteFunc(slices.Clone(r.slice.Rounds), func(round *state.Round) bool { return round.Gate != len(r.slice.Gates) })
}

// brokenBy names what passed on the work that an earlier round left, and passes no longer.
func (r rules) brokenBy(now gateResult) []string {
	gate := r.slice.Gate
	if now.problem == nil || gate == nil {
		return nil
	}
	installed, firstTry := r.visit.Moved(state.MoveInstall) != nil, r.visit.From == gate.Tree
	if installed || firstTry {
		return nil
	}
	before, _ := r.needGate(gate.On(r.visit.From), gate.Probes)
	if before == nil || before.Outcome == state.Broken || len(r.slice.Rounds) == 0 {
		return nil
	}
	after := now.whole
	if before.Outcome == state.Passed && len(before.Passed) == 0 && census.Red(after.Digest) {
		return []string{"the gate"}
	}
	if before.Runner == "" {
		return census.Common(before.Passed, census.FailedTests(after.Digest))
	}
	return census.Leaves(census.Without(before.Passed, after.Passed))
}

func (r rules) afterRound(round *state.Round) Step {
	feedback := r.nextFeedback(round)
	if moved := r.visit.Moved(state.MoveInstall); moved != nil && moved.Problem == nil && !round.Green {
		return record(retry(feedback)) // the maker has not yet had a round with its package
	}
	if point := r.stuckAt(round); point != "" {
		return r.stuckMaker(stuck{
			text: point, feedback: feedback, code: stuckCode(round, feedback), shrinking: r.shrinking(round),
			splittable: !round.Green, again: record(retry(feedback)),
		})
	}
	if round.Green {
		return record(r.enter(state.StageVerify, r.verifyCause(), nil))
	}
	return record(retry(feedback))
}

// stuckCode says what is still wrong. With the gate green, it is whatever sent the work back.
func stuckCode(round *state.Round, feedback *state.Feedback) state.Code {
	switch {
	case !round.Green:
		return state.CodeGateRed
	case feedback.Command != "":
		return state.CodeCheckFailed
	}
	return state.CodeRejected
}

func (r rules) verifyCause() state.Cause {
	if len(r.TurnsOf(state.Checker, r.slice.ID)) > 0 {
		return state.CauseRegression
	}
	return state.CauseFirst
}

// nextFeedback describes the work that the next maker will find. After a rollback that is not the round's.
func (r rules) nextFeedback(round *state.Round) *state.Feedback {
	if !round.RolledBack && !round.Green {
		return round.Problem
	}
	return cmp.Or(r.visit.Feedback, round.Problem, &state.Feedback{Text: "The last round changed nothing."})
}

// stuckAt says why another round would be wasted, or "".
func (r rules) stuckAt(round *state.Round) string {
	if sent := r.visit.Entry.Feedback; round.Green && sent != nil && sent.OnMessage {
		return "" // the same code with another message is just what was asked for
	}
	sentBack := r.visit.Entry.Cause == state.CauseRegression
	judgedBefore := r.slice.Verified != nil && r.slice.Verified.Tree == round.Tree
	if round.Green && sentBack && judgedBefore {
		return fmt.Sprintf("Round %d left the work exactly as it was sent back.", round.N)
	}
	rounds := r.roundsOfThisTry()
	red := 0
	for _, earlier := range rounds {
		switch {
		case earlier == round:
		case earlier.Tree == round.Tree:
			return fmt.Sprintf("Round %d left exactly the same code as round %d.", round.N, earlier.N)
		case !round.Green && !earlier.Green && earlier.Problem.Fingerprint == round.Problem.Fingerprint:
			return fmt.Sprintf("Round %d failed exactly as round %d did.", round.N, earlier.N)
		}
		// A new agent starts its own count.
		red++
		if earlier.Green || r.Turns[earlier.Turn-1].Agent != r.lastTurn().Agent {
			red = 0
		}
	}
	if red >= r.Limits.EscapeAfter {
		return fmt.Sprintf("The gate is still red after %s.", words.Plural(red, "round"))
	}
	return ""
}

// shrinking reports whether the round has fewer failures than every red one since the gate was last green.
func (r rules) shrinking(round *state.Round) bool {
	if round.Green || round.RolledBack {
		return false
	}
	fewest := 0
	for _, earlier := range r.gateRounds() {
		if earlier != round && (earlier.Green || fewest == 0 || earlier.Failing < fewest) {
			fewest = earlier.Failing
		}
	}
	if fewest == 0 && r.slice.Gate != nil {
		fewest = len(census.Named(r.slice.Gate.Red, state.Failed))
	}
	return round.Failing < fewest
}

// Attempts gives one line on each of the slice's last rounds.
func Attempts(run *state.Run, slice *state.Slice) []string {
	const shown = 5
	var lines []string
	for _, round := range slice.Rounds[max(0, len(slice.Rounds)-shown):] {
		ended := run.Turns[round.Turn-1].Ended
		parts := []string{"changed " + cmp.Or(words.List(ended.Changed), "nothing")}
		if len(ended.PutBack) > 0 {
			parts = append(parts, "its edit of locked "+words.List(ended.PutBack)+" was put back")
		}
		if ended.Wiped {
			parts = append(parts, "it wiped the workspace, which was rebuilt")
		}
		if ended.Unreadable != "" {
			parts = append(parts, "no reply, as "+ended.Unreadable)
		}
		for _, phrase := range state.DescribeLeftOut(ended.Omitted()) {
			parts = append(parts, "left out "+phrase)
		}
		if reply := ended.Reply.Implement; reply != nil && reply.RootCause != "" {
			parts = append(parts, "it blamed “"+words.Truncate(reply.RootCause, 140)+"”")
		}
		switch {
		case round.Green:
			parts = append(parts, "gate green")
		case round.RolledBack:
			parts = append(parts, "rolled back. "+round.Problem.Text)
		default:
			parts = append(parts, fmt.Sprintf("%d failing", round.Failing))
		}
		lines = append(lines, fmt.Sprintf("Round %d: %s", round.N, strings.Join(parts, "; ")))
	}
	return lines
}
