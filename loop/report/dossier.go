package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/state"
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
	Diff        diff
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

// Next is the hint.
func (d *dossier) Next() remark { return remark{Text: d.Hint, Quotes: true} }

// Culprit is the first red check of a run that failed, or nil.
func (d *dossier) Culprit() *trial {
	at := slices.IndexFunc(d.Trials, func(t trial) bool { return t.Tone == bad && t.Digest != "" })
	if at < 0 || d.Status != state.StatusFail {
		return nil
	}
	return &d.Trials[at]
}

func (d *dossier) introduce(run *state.Run) {
	const titleLength = 140
	first, _, _ := strings.Cut(strings.TrimSpace(d.Goal), "\n")
	if d.Title = state.Brief(first, titleLength); d.Title != oneLine(d.Goal) {
		d.Goals = append(d.Goals, remark{Label: "The whole goal", Text: d.Goal})
	}
	if !strings.EqualFold(oneLine(run.Request), oneLine(d.Goal)) {
		d.Goals = append(d.Goals, remark{Label: "The request, as it was made", Text: run.Request})
	}
	if d.Kind = "run"; run.Judge != nil {
		d.Kind = "check"
	}
	switch {
	case d.Answer != "":
		d.Lead = "The request asked for no change. Nothing was run to check the answer."
	case d.Status == state.StatusFail:
		d.Lead = "This work is not ready."
	case d.Status != state.StatusPass:
		d.Lead = fmt.Sprintf("No check stands in the way, but a person must judge %s.", state.Count(len(d.Reasons), "point"))
	case len(d.Accepted) > 0:
		d.Lead = fmt.Sprintf("No check stands in the way, and a person accepted %s that loopgate could not settle.", state.Count(len(d.Accepted), "point"))
	default:
		d.Lead = "The evidence is complete. loopgate ran it itself, on exactly this work."
	}
}

func reasonsOf(reasons []state.Reason, t tone, notes []*note) []remark {
	var remarks []remark
	for _, reason := range reasons {
		r := remark{Label: strings.ReplaceAll(string(reason.Code), "_", " "), Text: reason.Text, Tone: t}
		if at := slices.IndexFunc(notes, func(n *note) bool { return n.is(reason) }); at >= 0 {
			r = notes[at].remark
			r.Tone = t
		}
		if reason.Code != state.CodeAnswered && !slices.Contains(remarks, r) {
			remarks = append(remarks, r)
		}
	}
	return remarks
}

// lookFirst lists the places that deserve a reader's time, less those that the reasons name.
func lookFirst(run *state.Run, result *state.Result, notes []*note) []remark {
	var remarks []remark
	for _, n := range notes {
		if n.Label != uncovered && !slices.ContainsFunc(result.Reasons, n.is) && !slices.ContainsFunc(result.Accepted, n.is) {
			remarks = append(remarks, n.remark)
		}
	}
	for _, slice := range run.Slices {
		for _, reply := range accounts(run, slice) {
			for _, place := range reply.LookAt {
				if r := (remark{Label: "The maker suggests", Text: place, Tone: claim}); !slices.Contains(remarks, r) {
					remarks = append(remarks, r)
				}
			}
		}
	}
	return remarks
}

func gapsOf(result *state.Result, masked bool) []remark {
	var gaps []remark
	if masked {
		gaps = append(gaps, remark{Tone: doubt, Text: "The diff holds the value of a secret. It is masked here, " +
			"so changes.diff may not apply, but it is not masked in git."})
	}
	for _, risk := range result.Risks {
		if text, claimed := strings.CutPrefix(risk, makerClaims+": "); claimed {
			gaps = append(gaps, remark{Label: makerClaims, Text: text, Tone: claim})
		} else if !strings.HasPrefix(risk, unguarded+": ") { // those have notes, and are summed up below
			gaps = append(gaps, remark{Text: risk, Tone: plain})
		}
	}
	if len(result.Unguarded) > 0 {
		gaps = append(gaps, remark{Label: unguarded, Text: "the gate does not notice damage to " + somePlaces(result.Unguarded), Tone: doubt})
	}
	if result.Coverage != nil && len(result.Coverage.Uncovered) > 0 {
		gaps = append(gaps, remark{Label: uncovered, Text: "no test runs " + somePlaces(result.Coverage.Uncovered), Tone: plain})
	}
	slices.SortStableFunc(gaps, func(a, b remark) int { return gravity(a.Tone) - gravity(b.Tone) })
	return gaps
}

func somePlaces(places []state.Place) string {
	var names []string
	for _, place := range places {
		names = append(names, state.At(place.File, place.Line))
	}
	return state.Some(names)
}

func refsOf(run *state.Run, result *state.Result) []remark {
	short := func(id string) string { return fmt.Sprintf("%.12s", id) }
	refs := []remark{
		{Label: "Branch", Text: result.Branch},
		{Label: "Commit", Text: short(result.Commit)},
		{Label: "Base", Text: short(result.Base)},
		{Label: "Tree of the evidence", Text: short(run.Tree)},
		{Label: "Uncommitted work, frozen", Text: result.Frozen},
		{Label: "Run", Text: result.Run},
	}
	return slices.DeleteFunc(refs, func(ref remark) bool { return ref.Text == "" })
}
