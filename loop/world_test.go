package loop_test

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"loopgate/loop"
	"loopgate/state"
)

// world stands in for the runner, the agents, the checks and the person, and draws all that they do at random.
type world struct {
	t       *rapid.T
	run     *state.Run
	entries []state.Entry
	// luck is the chance, in percent, that anything goes the honest way.
	luck  int
	trees int
	// solved holds the trees on which the current gate should pass.
	solved map[string]bool
}

func (w *world) record(events ...state.Event) {
	for _, event := range events {
		entry := state.Entry{At: time.Unix(int64(len(w.entries)+1), 0).UTC(), Event: event}
		w.entries = append(w.entries, entry)
		w.run.Apply(entry)
	}
}

func (w *world) chance(percent int) bool {
	// rapid favours the ends of a range, which would skew every chance, so the draw is scattered.
	return int(rapid.Uint32().Draw(w.t, "chance")*2654435761>>16)%100 < percent
}

func (w *world) honest() bool { return w.chance(w.luck) }

func pick[T any](w *world, items ...T) T { return rapid.SampledFrom(items).Draw(w.t, "pick") }

func (w *world) newTree(solved bool) string {
	w.trees++
	tree := fmt.Sprint("tree", w.trees)
	w.solved[tree] = solved
	return tree
}

func newWorld(t *rapid.T) *world {
	w := &world{t: t, run: &state.Run{}, solved: map[string]bool{}}
	w.luck = pick(w, 97, 90, 75, 50)
	started := &state.Started{Format: state.Format, ID: "run", Request: "a goal", Config: state.Config{
		Ask:    pick(w, []state.DecisionKind{state.AskFrame, state.AskGate, state.AskVerdict}, nil),
		Roles:  state.Roles{Default: "one", Checker: pick(w, "one", "one", "one", state.NoChecker)},
		Limits: state.Limits{Rounds: pick(w, 10, 3), EscapeAfter: pick(w, 2, 1, 3), CostUSD: 1e6, Tokens: 1e6, Wait: state.Duration(time.Hour), Time: state.Duration(1e6 * time.Second), Strength: 1},
	}}
	switch pick(w, "full", "full", "full", "given", "quick") {
	case "given":
		started.GateCommand = "given"
	case "quick":
		started.Quick = true
	}
	w.record(started, &state.Opened{Unattended: w.chance(50), Agents: []string{"one", "two"}})
	return w
}

// take does a step as the runner would.
func (w *world) take(step loop.Step) {
	run := w.run
	switch step := step.(type) {
	case loop.Prepare:
		checks := []state.Check{{Name: "lint", Run: "lint", Kind: state.KindLint}, {Name: "test", Run: "test", Kind: state.KindTest}}
		w.record(&state.Prepared{Commit: "start", Tree: w.newTree(false), Branch: "branch", Project: state.Project{Checks: checks}})
	case loop.Record:
		w.record(step.Events...)
	case loop.RunCheck:
		if run.Checked(step.Request) != nil {
			w.t.Fatalf("%+v runs a second time", step.Request)
		}
		w.record(&state.Checked{CheckRequest: step.Request, Digest: w.digest(step.Request)})
	case loop.Turn:
		w.turn(step)
	case loop.Draft:
		if step.Gate.Tree = run.Tree; step.Onto != "" {
			step.Gate.Tree = w.newTree(false)
		}
		w.record(&state.Drafted{Gate: step.Gate})
	case loop.ApplyOverlay:
		w.record(&state.Moved{Why: step.Why, Tree: w.newTree(w.solved[run.Tree])})
	case loop.Regenerate:
		w.record(&state.Moved{Why: state.MoveRegenerate, Tree: run.Tree})
	case loop.Install:
		w.record(&state.Moved{Why: state.MoveInstall, Tree: w.newTree(w.solved[run.Tree])})
	case loop.Detect:
		w.record(&state.Detected{Tree: run.Tree, Project: run.Project})
	case loop.RevertTests:
		reverted := &state.TestsReverted{Tree: run.Tree}
		if w.chance(20) {
			reverted.ToBase = state.Reverted{Tree: w.newTree(false), Files: []string{"old test"}}
		}
		if step.Gate != nil && w.chance(10) {
			reverted.ToGate = state.Reverted{Tree: w.newTree(w.honest()), Files: []string{"maker's test"}}
		}
		w.record(reverted)
	case loop.Audit:
		audited := &state.Audited{Tree: run.Tree, OldTests: step.OldTests}
		if !w.honest() {
			audited.Findings = []state.Finding{{Rule: "stub", Severity: pick(w, state.SeverityReview, state.SeverityNote)}}
		}
		w.record(audited)
	case loop.Mutate:
		w.record(&state.Strength{Tree: run.Tree, Caught: pick(w, 1, 1, 0)})
	case loop.Sleep:
		w.record(&step.Sleeping, &state.Woke{})
	case loop.Commit:
		w.record(&state.Committed{Slice: run.Place, Commit: "commit", Tree: run.Tree, Open: step.Open, Accepted: step.Accepted})
	default:
		w.t.Fatalf("unexpected step %#v", step)
	}
}

func (w *world) digest(trial state.CheckRequest) state.Digest {
	if trial.Repeat > 0 && w.honest() {
		trial.Repeat--
		if first := w.run.Checked(trial); first != nil {
			return first.Digest
		}
	}
	names, isGate := []string{"old"}, trial.Name == "gate" || trial.Name == "hidden"
	if isGate {
		names = []string{"a", "b"}
	}
	refactoring := w.run.Slice() != nil && w.run.Slice().Kind == state.SliceRefactor
	green := state.Digest{Outcome: state.Passed, Runner: "runner", Passed: names}
	red := state.Digest{
		Outcome: state.Failed, Runner: "runner", Fingerprint: pick(w, "x", "y", "z"), Passed: names[1:],
		Failures: []state.Failure{{Name: names[0], Test: true}},
	}
	switch {
	case !w.honest():
		return pick(w, green, red,
			state.Digest{Outcome: state.Passed}, state.Digest{Outcome: state.Passed, Runner: "runner", Passed: names[1:]},
			state.Digest{Outcome: state.Empty, Runner: "runner"}, state.Digest{Outcome: state.Failed},
			state.Digest{Outcome: state.Broken}, state.Digest{Outcome: state.Broken, Missing: []string{"F"}})
	case !isGate || w.solved[trial.Tree] || refactoring:
		return green
	}
	return red
}

func (w *world) turn(step loop.Turn) {
	run, stage := w.run, w.run.Stage()
	started := &state.TurnStarted{N: len(run.Turns) + 1, Stage: stage, Role: stage.Role(), Agent: run.Roles.Agent(stage.Role()), Cause: step.Cause, From: run.Tree}
	if stage == state.StageImplement {
		started.Round = len(run.TurnsOf(state.Maker, run.Slice().ID)) + 1
	}
	w.record(started)
	ended := &state.TurnEnded{N: started.N, Tree: run.Tree}
	switch {
	case stage == state.StageGate:
		ended.Tree = w.newTree(run.Slice().Gate != nil && w.chance(50))
	case stage == state.StageImplement && w.honest():
		ended.Tree = w.newTree(w.chance(w.luck - 20))
	}
	if !w.honest() && w.chance(30) {
		ended.Unreadable, ended.Void = "no JSON", w.chance(30)
		if ended.Void && w.chance(50) {
			ended.Refused = &state.Refused{Text: "limit"}
		}
	} else {
		w.reply(stage, ended)
	}
	w.record(ended)
}

func (w *world) reply(stage state.Stage, ended *state.TurnEnded) {
	reply, honest := &ended.Reply, w.honest()
	switch stage {
	case state.StageFrame:
		reply.Frame = w.plan()
		if !honest {
			reply.Frame = pick(w, &state.FrameReply{Question: &state.Question{Text: "?", Options: []string{"x"}, Recommended: 9}}, &state.FrameReply{Answer: "done"})
		}
	case state.StageModel:
		reply.Model = &state.ModelReply{Contradictions: make([]state.Contradiction, pick(w, 0, 1, 2))}
	case state.StageGate:
		command, cases := fmt.Sprint("gate", ended.N), []state.Case{{Criterion: 1, Name: "a"}, {Criterion: 2, Name: "b"}}
		reply.Gate = &state.GateReply{Command: command, Cases: cases, Regenerate: pick(w, "", "", "regenerate")}
		if w.chance(30) {
			ended.Hidden, reply.Gate.HiddenCommand = []string{"hidden"}, "hidden "+command
		}
		if !honest {
			reply.Gate.Cases, reply.Gate.Tier, reply.Gate.Reason = cases[:pick(w, 0, 1, 2)], pick(w, "", state.TierWeak), pick(w, "", "hard")
		}
	case state.StageImplement:
		reply.Implement = &state.ImplementReply{RootCause: "all tests pass"}
		if !honest {
			reply.Implement = pick(w, &state.ImplementReply{Dependencies: []string{"left-pad"}},
				&state.ImplementReply{Blocked: &state.Blocked{Kind: pick(w, "constraint", "model", "gate", "external", "")}})
		}
	case state.StageVerify:
		reply.Verify = &state.VerifyReply{Approved: honest || w.chance(30)}
		if !honest && w.chance(80) {
			reply.Verify.Findings = []state.Objection{{Priority: pick(w, "P0", "P1", "P2", ""), Kind: pick(w, "gate", "implementation", "understanding", "")}}
		}
	}
}

func (w *world) plan() *state.FrameReply {
	plan := &state.FrameReply{Goal: "a goal", NeedsModel: w.chance(30), Trivial: w.chance(10)}
	for range pick(w, 1, 1, 2, 3) {
		plan.Slices = append(plan.Slices, state.SlicePlan{
			Title: pick(w, "p", "q", "r", "s"), Criteria: slices.Clone(state.Lines{"one", "two"})[:pick(w, 1, 2)],
			Refactor: w.chance(10), Setup: w.chance(10), HighRisk: w.chance(5),
		})
	}
	return plan
}
