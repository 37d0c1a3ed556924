package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// dossier is everything that is said of a run. The summary and the page only lay it out.
type dossier struct {
	*state.Result
	// Title is the goal's beginning. Goals holds what it leaves out, and the request.
	Title string
	Goals []remark
	// Kind says what sort of run it was, and Lead what its status means.
	Kind, Lead  string
	Demo        bool
	Date        string
	Why, Waived []remark
	Scores      []remark
	LookFirst   []remark
	Slices      []sliceProof
	Probes      []comparison
	Diff        diffSection
	Trials      []trial
	// Gaps are the risks and what was not covered.
	Gaps, Unrelated, Decisions []remark
	Timeline                   []visit
	Bill                       bill
	Refs                       []remark
}

func gather(from sources) *dossier {
	run, result := from.run, from.result
	d := &dossier{Result: result, Demo: run.Demo, Date: run.LastAt.UTC().Format("2 Jan 2006, 15:04 UTC")}
	notes := notesOf(run, from.follow)
	d.Diff = diffOf(run, from.changes, notes, from.scrub)
	d.Slices, d.Probes, d.Trials = proofsOf(run), comparisonsOf(run), trialsOf(run, result)
	d.Timeline, d.Bill = timelineOf(from.entries), billOf(run)
	d.introduce(run)
	d.Why, d.Waived = reasonsOf(result.Reasons, d.Tone(), notes), reasonsOf(result.Accepted, plain, notes)
	d.LookFirst, d.Gaps = lookFirst(run, result, notes), gapsOf(result, from.masked)
	for _, file := range unrelated(result) {
		d.Unrelated = append(d.Unrelated, remark{Text: "is outside the plan", Tone: doubt, Where: file})
	}
	for _, settled := range loop.Decisions(run) {
		decision := remark{Label: "Decided", Text: settled.Text, Tone: plain}
		if settled.Assumed {
			decision.Label, decision.Tone = "Assumed", doubt
		}
		d.Decisions = append(d.Decisions, decision)
	}
	d.Scores, d.Refs = d.scores(run), refsOf(run, result)
	return d
}

// Tone is the verdict's.
func (d *dossier) Tone() tone {
	return cmp.Or(map[state.Status]tone{state.StatusPass: good, state.StatusFail: bad}[d.Status], doubt)
}

// Criteria lists each criterion once, as it stands where it fares worst. A split repeats them.
func (d *dossier) Criteria() []criterion {
	var all []criterion
	for _, slice := range d.Slices {
		for _, c := range slice.Criteria {
			at := slices.IndexFunc(all, func(other criterion) bool { return other.Text == c.Text })
			if at < 0 {
				all = append(all, c)
			} else if gravity(c.Tone) < gravity(all[at].Tone) {
				all[at] = c
			}
		}
	}
	return all
}

// AppFails reports whether a probe is red on the final work.
func (d *dossier) AppFails() bool { return len(d.Probes) > 0 && d.Probes[0].After.Tone == bad }

// Next is the hint.
func (d *dossier) Next() remark { return remark{Text: d.Hint, Quotes: true} }

// Culprit is the first red check of a run that failed, or nil.
func (d *dossier) Culprit() *trial {
	at := slices.IndexFunc(d.Trials, func(t trial) bool { return t.Tone == bad && t.red })
	if at < 0 || d.Status != state.StatusFail {
		return nil
	}
	return &d.Trials[at]
}

func (d *dossier) introduce(run *state.Run) {
	const titleLength = 140
	first, _, _ := strings.Cut(strings.TrimSpace(d.Goal), "\n")
	if d.Title = words.Truncate(first, titleLength); d.Title != oneLine(d.Goal) {
		d.Goals = append(d.Goals, remark{Label: "The whole goal", Text: d.Goal})
	}
	if !strings.EqualFold(oneLine(run.Request), oneLine(d.Goal)) {
		d.Goals = append(d.Goals, remark{Label: "The request, as it was made", Text: run.Request})
	}
	if d.Kind = "run"; run.Mode == state.ModeCheck {
		d.Kind = "check"
	}
	switch {
	case d.Answer != "":
		d.Lead = "The request asked for no change. Nothing was run to check the answer."
	case d.Status == state.StatusFail:
		d.Lead = "This work is not ready."
	case len(loop.StillFailing(run, run.Focus().Slice)) > 0:
		d.Lead = fmt.Sprintf("There is no new failure, but these still fail as they did before the change: %s.", words.List(loop.StillFailing(run, run.Focus().Slice)))
		if d.Status != state.StatusPass {
			d.Lead += fmt.Sprintf(" A person must judge %s.", words.Plural(len(d.Reasons), "point"))
		} else if len(d.Accepted) > 0 {
			d.Lead += fmt.Sprintf(" A person accepted %s that loopgate could not settle.", words.Plural(len(d.Accepted), "point"))
		}
	case d.Status != state.StatusPass:
		d.Lead = fmt.Sprintf("No check stands in the way, but a person must judge %s.", words.Plural(len(d.Reasons), "point"))
	case len(d.Accepted) > 0:
		d.Lead = fmt.Sprintf("No check stands in the way, and a person accepted %s that loopgate could not settle.", words.Plural(len(d.Accepted), "point"))
	default:
		d.Lead = "Nothing stands in the way. loopgate ran every check itself, on exactly this work."
	}
}

func refsOf(run *state.Run, result *state.Result) []remark {
	short := func(id string) string { return fmt.Sprintf("%.12s", id) }
	refs := []remark{
		{Label: "Branch", Text: result.Branch},
		{Label: "Commit", Text: short(result.Commit)},
		{Label: "Base", Text: short(result.Base)},
		{Label: "Tree of the evidence", Text: short(run.Focus().Tree)},
		{Label: "Uncommitted work, frozen", Text: result.Frozen},
		{Label: "Run", Text: result.Run},
	}
	return slices.DeleteFunc(refs, func(ref remark) bool { return ref.Text == "" || ref.Label == "Commit" && result.Commit == result.Base })
}
