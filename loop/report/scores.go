package report

import (
	"fmt"
	"slices"

	"loopgate/state"
)

// tally counts how many of some things are good.
type tally struct {
	good, all int
	failed    bool
}

func (t *tally) add(standing tone) {
	if t.all++; standing == good {
		t.good++
	}
	t.failed = t.failed || standing == bad
}

func (t tally) score(label, anchor string) remark {
	score := remark{Label: label, Anchor: anchor, Text: fmt.Sprintf("%d of %d", t.good, t.all), Tone: doubt}
	switch {
	case t.all == 0:
		return remark{}
	case t.failed:
		score.Tone = bad
	case t.good == t.all:
		score.Tone = good
	}
	return score
}

// scores gives the evidence at a glance. What was not measured has no score.
func (d *dossier) scores(run *state.Run) []remark {
	if len(run.Slices) == 0 {
		return nil
	}
	var criteria, checks, probes, mutants tally
	for _, c := range d.Criteria() {
		criteria.add(c.Tone)
	}
	for _, t := range d.Trials {
		if !t.spared {
			checks.add(t.Tone)
		}
	}
	for _, probe := range d.Probes {
		probes.add(probe.After.Tone)
	}
	for _, slice := range run.Slices {
		if strength := strengthOf(run, slice); strength != nil {
			// A mutant that only broke the build says nothing either way.
			mutants.good, mutants.all = mutants.good+strength.Caught, mutants.all+strength.Caught+len(strength.Unguarded)
		}
	}
	scores := []remark{
		criteria.score("Criteria met", "criteria"), checks.score("Checks green", "checks"),
		probes.score("Probes green", "probes"), mutants.score("Mutants caught", "changes"),
	}
	if covered := d.Coverage; covered != nil {
		scores = append(scores,
			tally{good: covered.Lines.Hit, all: covered.Lines.Total}.score("Lines covered", "changes"),
			tally{good: covered.Branches.Hit, all: covered.Branches.Total}.score("Branches covered", "changes"))
	}
	return slices.DeleteFunc(append(scores, checkerScore(run)), func(score remark) bool { return score.Text == "" })
}

func checkerScore(run *state.Run) remark {
	var reviews tally
	for _, slice := range run.Slices {
		if review := lastReview(run, slice); review != nil {
			reviews.add(verdictOf(review).Tone)
		}
	}
	score := remark{Label: "Checker", Anchor: "timeline"}
	switch {
	case reviews.failed:
		score.Text, score.Tone = "rejected", bad
	case reviews.all == len(run.Slices):
		score.Text, score.Tone = "approved", good
	case reviews.all > 0:
		score.Text, score.Tone = fmt.Sprintf("saw %d of %d", reviews.all, len(run.Slices)), doubt
	}
	return score
}

// verdictOf reads a review as the method does: a grave finding rejects, whatever else it says.
func verdictOf(review *state.VerifyReply) remark {
	if !review.Approved || slices.ContainsFunc(review.Findings, grave) {
		return remark{Text: "The checker rejected it.", Tone: bad}
	}
	return remark{Text: "The checker approved.", Tone: good}
}

func grave(objection state.Objection) bool {
	return objection.Priority == "P0" || objection.Priority == "P1"
}

func strengthOf(run *state.Run, slice *state.Slice) *state.Strength {
	if slice.Strength != nil && slice.Strength.Tree == treeOf(run, slice) {
		return slice.Strength
	}
	return nil
}
