package prompt

import (
	"bytes"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// Brief is what a template may use. A role's brief holds only what that role
// may know, so no template can show the maker's words to the checker.
type Brief struct {
	// Request is the person's own words, and Goal the approved goal.
	Request, Goal string
	Plan          *state.FrameReply
	// Slice is at Place of Slices. OwnCriteria is false when its criteria only repeat the goal or the gate.
	Slice           *state.Slice
	Place, Slices   int
	OwnCriteria     bool
	Done, Remaining []*state.Slice
	Decisions       []string
	Notes           []string
	// Regression is why the stage was entered again, and Feedback how the last try went.
	Regression, Feedback *state.Feedback
	// Prohibitions are the request's own, and Unplanned its criteria that no slice repeats.
	Prohibitions, Unplanned []string
	// Screenshots are the paths of those that go with the feedback, or for the checker with the probes.
	Screenshots []string
	// Learned gives the facts behind earlier returns to the plan or the gate.
	Learned []string
	// Unreadable is what was wrong with the last reply.
	Unreadable string
	Forbidden  []string
	Checks     []state.Check
	Gate       *state.Gate
	// KnownFailures names the tests that failed at the baseline.
	KnownFailures string
	// Diff is the change for the checker, and frozen work for the maker.
	Diff string

	// For the planner.
	Memory              string
	Proposal            *state.FrameReply
	QuestionsLeft       int
	HasTests, Splitting bool
	// For the tester: the files of a split parent's gate.
	Returning []string
	// Probing is set when the slice needs probes and loopgate can start the application.
	Probing bool
	// For the maker.
	Attempts, Changed, Locked []string
	FailingProbes             []*state.Feedback
	// Subjects are the latest of the repository's log.
	Subjects []string
	// For the checker.
	Evidence, Earlier []string
	// Mend is the diff since the checker's last review, where that review still stands.
	Mend string
	// Console is what the application logged during the probes.
	Console string
}

// Outside is what a brief needs that the journal does not hold.
type Outside struct {
	Memory      string
	Diff, Mend  []byte
	Subjects    []string
	Changed     []string
	Screenshots []string
}

// maxDiff bounds a diff in a prompt. The agent can read the rest in its workspace.
const maxDiff = 60 << 10

// maxKnown bounds the known failures that a prompt names.
const maxKnown = 12

// maxSubject bounds a subject from the log, which may be a whole paragraph.
const maxSubject = 100

func boundedDiff(diff []byte, changed []string) string {
	if len(diff) <= maxDiff {
		return string(diff)
	}
	wholeLines := diff[:bytes.LastIndexByte(diff[:maxDiff], '\n')+1]
	return string(wholeLines) + "[cut here; the changed files are: " + words.Truncate(strings.Join(changed, ", "), 2000) + "]"
}

// BriefFor gathers the brief for the lane's next turn.
func BriefFor(run *state.Run, lane *state.Lane, outside Outside) Brief {
	brief := common(run, lane)
	brief.Screenshots, brief.Diff = outside.Screenshots, boundedDiff(outside.Diff, outside.Changed)
	if run.Frame != nil {
		brief.Prohibitions, brief.Unplanned = run.Card.Prohibitions, loop.Unplanned(run.Card, loop.Plan(run))
	}
	if lane.Stage() != state.StageVerify {
		brief.Learned = learned(run, lane)
	}
	switch lane.Stage() {
	case state.StageFrame, state.StageModel:
		brief.forPlanner(lane, outside.Memory)
	case state.StageGate:
		brief.forTester(run, lane)
	case state.StageImplement:
		brief.Attempts, brief.Locked = loop.Attempts(run, lane.Slice), slices.Concat(loop.GateFiles(run), run.Config.Protect)
		if len(lane.Slice.Rounds) == 0 {
			brief.FailingProbes = loop.FailingProbes(run)
		}
		for _, subject := range outside.Subjects {
			brief.Subjects = append(brief.Subjects, words.Truncate(subject, maxSubject))
		}
		brief.Changed = slices.DeleteFunc(outside.Changed, func(file string) bool { return slices.Contains(brief.Locked, file) })
	case state.StageVerify:
		brief.Evidence, brief.Earlier = evidence(lane.Slice), earlierFindings(run, lane)
		brief.Mend, brief.Console = boundedDiff(outside.Mend, outside.Changed), console(probesOf(run, lane))
	}
	return brief
}

func common(run *state.Run, lane *state.Lane) Brief {
	visit := lane.Visit()
	brief := Brief{
		Request: run.Request, Goal: run.Goal(), Plan: run.Frame, Place: lane.Place, Slices: len(run.Slices),
		Notes: run.Notes, Feedback: visit.Feedback, Checks: run.Project.Checks, Forbidden: forbidden(run.Config.Allow),
		KnownFailures: words.ListAtMost(loop.KnownFailures(run), maxKnown),
	}
	if slice := lane.Slice; slice != nil {
		// Only the plan is passed on: the rounds hold the maker's words.
		brief.Slice = &state.Slice{SliceSpec: slice.SliceSpec, Downgraded: slice.Downgraded}
		brief.Done, brief.Remaining = run.Slices[:lane.Place-1], run.Slices[lane.Place-1:]
		brief.Gate, brief.OwnCriteria = visible(slice.Gate), run.Frame != nil || len(run.Slices) > 1 || slice.Kind == state.SliceOrdinary
	}
	if entry := visit.Entry; entry.Cause != state.CauseFirst && entry.Feedback != nil {
		// A check's old output is stale once a newer round has its own.
		if stale := entry.Feedback.Command != "" && visit != entry && lane.Stage() == state.StageImplement; !stale {
			brief.Regression = entry.Feedback
		}
		if brief.Regression != nil && visit.Feedback != nil && visit.Feedback.Text == entry.Feedback.Text {
			brief.Feedback = nil
		}
	}
	for _, settled := range loop.Decisions(run) {
		if settled.Assumed {
			settled.Text += " (assumed; nobody was asked)"
		}
		brief.Decisions = append(brief.Decisions, settled.Text)
	}
	if turns := visit.Finished(); len(turns) > 0 {
		brief.Unreadable = turns[len(turns)-1].Ended.Unreadable
	}
	return brief
}

func learned(run *state.Run, lane *state.Lane) []string {
	const shown = 3
	var facts []string
	for i, back := range run.Regressions {
		// The stage that was gone back to has the whole of it as its Regression.
		told := i == len(run.Regressions)-1 && back.To == lane.Stage()
		if !told && !back.Requested && back.To != state.StageImplement && run.SlicesByID[back.SliceID].BudgetID == lane.Slice.BudgetID {
			facts = append(facts, back.Trigger+": "+back.Fact)
		}
	}
	return facts[max(0, len(facts)-shown):]
}

// visible is the gate without its hidden cases.
func visible(gate *state.Gate) *state.Gate {
	if gate == nil {
		return nil
	}
	shown := *gate
	if !gate.Joined {
		shown.Hidden, shown.HiddenFiles, shown.HiddenCommand = state.Overlay{}, nil, ""
	}
	return &shown
}

func forbidden(allow state.Allow) []string {
	var acts []string
	if !allow.Push {
		acts = append(acts, "push")
	}
	if !allow.Install {
		acts = append(acts, "install packages")
	}
	if !allow.Database {
		acts = append(acts, "touch databases")
	}
	return acts
}

// previous returns the visit before this one in the same stay, or nil.
func previous(lane *state.Lane) *state.Visit {
	if visit := lane.Visit(); visit == visit.Entry {
		return nil
	}
	return lane.Visits[len(lane.Visits)-2]
}

func (b *Brief) forPlanner(lane *state.Lane, memory string) {
	b.Memory, b.QuestionsLeft = memory, max(loop.QuestionsLeft(lane), 0)
	b.Splitting = lane.Visit().Entry.Cause == state.CauseSplit
	b.HasTests = loop.HasTests(b.Checks)
	if last := previous(lane); last != nil && last.Proposal() != nil && len(last.Proposal().Slices) > 0 {
		b.Proposal = last.Proposal()
	}
}

func (b *Brief) forTester(run *state.Run, lane *state.Lane) {
	if last := previous(lane); b.Gate == nil && last != nil && last.Draft != nil {
		b.Gate = visible(last.Draft)
		b.Gate.Proof = "" // it was never locked, so there is no maker's work
	}
	b.Probing = run.Project.App.Start != "" && (lane.Slice.Runtime || b.Gate != nil && len(b.Gate.Probes) > 0)
	for _, id := range lane.Slice.AlsoMustPass {
		b.Returning = append(b.Returning, run.SlicesByID[id].Gate.Files...)
	}
}
