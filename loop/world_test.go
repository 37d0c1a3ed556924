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
	solved   map[string]bool
	jobs     []*job
	lastStep int
	// seen counts what has come up in all worlds.
	seen map[string]int
}

func (w *world) newOrigin(lane *state.Lane) state.Origin {
	w.lastStep++
	if lane == nil {
		return state.Origin{Step: w.lastStep}
	}
	return state.Origin{Lane: lane.ID(), Step: w.lastStep}
}

func (w *world) record(lane *state.Lane, events ...state.Event) {
	w.recordAs(w.newOrigin(lane), events...)
}

func (w *world) recordAs(origin state.Origin, events ...state.Event) {
	for _, event := range events {
		entry := state.NewEntry(time.Unix(int64(len(w.entries)+1), 0).UTC(), origin, event)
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

func newWorld(t *rapid.T, seen map[string]int) *world {
	w := &world{t: t, run: &state.Run{}, solved: map[string]bool{}, seen: seen}
	w.luck = pick(w, 97, 90, 75, 50)
	started := &state.Started{Format: state.Format, ID: "run", Request: "a goal", Config: state.Config{
		Ask:    pick(w, []state.DecisionKind{state.AskFrame, state.AskGate, state.AskVerdict}, nil),
		Roles:  state.Roles{Default: "one", Checker: pick(w, "one", "one", "one", state.NoChecker), Escalate: pick(w, "", "strong", "two", "one"), Fallback: pick(w, "", "", "two")},
		Limits: state.Limits{Rounds: pick(w, 10, 3), EscapeAfter: pick(w, 2, 1, 3), CostUSD: 1e6, Tokens: 1e6, Wait: state.Duration(time.Hour), Time: state.Duration(1e6 * time.Second), Strength: 1},
	}}
	switch pick(w, "full", "full", "full", "given", "quick") {
	case "given":
		started.Mode, started.GateCommand = state.ModeGate, "given"
	case "quick":
		started.Mode = state.ModeQuick
	}
	w.record(nil, started, &state.Opened{Unattended: w.chance(50), Agents: []string{"one", "two"}})
	return w
}

// outcome is the event that a job comes to.
func (w *world) outcome(job *job) state.Event {
	run, lane := w.run, job.task.Lane
	switch step := job.task.Step.(type) {
	case loop.Prepare:
		checks := []state.Check{{Name: "lint", Run: "lint", Kind: state.KindLint}, {Name: "test", Run: "test", Kind: state.KindTest}}
		return &state.Prepared{Commit: "start", Tree: w.newTree(false), Branch: "branch", Project: state.Project{Checks: checks}}
	case loop.RunCheck:
		if run.Checked(step.Request) != nil {
			w.t.Fatalf("%+v runs a second time", step.Request)
		}
		return &state.Checked{CheckRequest: step.Request, Digest: w.digest(lane, step.Request)}
	case loop.Turn:
		return w.turn(lane, job.turn)
	case loop.Draft:
		step.Gate.Tree = lane.Tree
		if step.Onto != "" {
			step.Gate.Tree = w.newTree(false)
		}
		return &state.Drafted{Gate: step.Gate}
	case loop.ApplyOverlay:
		return &state.Moved{Why: step.Why, Tree: w.newTree(w.solved[lane.Tree])}
	case loop.Regenerate:
		return &state.Moved{Why: state.MoveRegenerate, Tree: lane.Tree}
	case loop.Install:
		return &state.Moved{Why: state.MoveInstall, Tree: w.newTree(w.solved[lane.Tree])}
	case loop.Detect:
		return &state.Detected{Tree: lane.Tree, Project: run.Project}
	case loop.RevertTests:
		reverted := &state.TestsReverted{Tree: lane.Tree}
		if w.chance(20) {
			reverted.ToBase = state.Reverted{Tree: w.newTree(false), Files: []string{"old test"}}
		}
		if step.Gate != nil && w.chance(10) {
			reverted.ToGate = state.Reverted{Tree: w.newTree(w.honest()), Files: []string{"maker's test"}}
		}
		return reverted
	case loop.Audit:
		audited := &state.Audited{Tree: lane.Tree, OldTests: step.OldTests}
		if !w.honest() {
			audited.Findings = []state.Finding{{Rule: "stub", Severity: pick(w, state.SeverityReview, state.SeverityNote)}}
		}
		return audited
	case loop.Mutate:
		return &state.Strength{Tree: lane.Tree, Caught: pick(w, 1, 1, 0)}
	case loop.Sleep:
		return &state.Woke{}
	}
	w.t.Fatalf("unexpected step %#v", job.task.Step)
	return nil
}

func (w *world) digest(lane *state.Lane, request state.CheckRequest) state.Digest {
	if request.Repeat > 0 && w.honest() {
		request.Repeat--
		if first := w.run.Checked(request); first != nil {
			return first.Digest
		}
	}
	names, isGate := []string{"old"}, request.Name == "gate" || request.Name == "hidden"
	if isGate {
		names = []string{"a", "b"}
	}
	refactoring := lane.Slice != nil && lane.Slice.Kind == state.SliceRefactor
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
	case !isGate || w.solved[request.Tree] || refactoring:
		return green
	}
	return red
}

func (w *world) turn(lane *state.Lane, started *state.TurnStarted) *state.TurnEnded {
	stage := started.Stage
	ended := &state.TurnEnded{N: started.N, Tree: lane.Tree}
	switch {
	case stage == state.StageGate:
		ended.Tree = w.newTree(lane.Slice.Gate != nil && w.chance(50))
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
	return ended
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
