package report

import (
	"slices"
	"strings"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// reasonItems lists reasons in the given tone. One that comes from a finding links to its note.
func reasonItems(reasons []state.Reason, tone view.Tone, notes []*note) []item {
	var items []item
	for _, reason := range reasons {
		if reason.Code == state.CodeAnswered { // the lead says that
			continue
		}
		label := view.ReasonFinding(reason).Label
		it := item{Label: label, Text: strings.TrimPrefix(reason.Text, label+": ")}
		if at := slices.IndexFunc(notes, func(n *note) bool { return n.gave(reason) }); at >= 0 {
			it = notes[at].item
		}
		it.Tone = tone
		items = appendNew(items, it)
	}
	return items
}

// lookFirstItems lists the places that deserve a reader's time, less those that the reasons name.
func lookFirstItems(run *state.Run, result *state.Result, notes []*note) []item {
	var items []item
	reasons := slices.Concat(result.Reasons, result.Accepted)
	for _, n := range notes {
		if n.source != view.FromCoverage && !slices.ContainsFunc(reasons, n.gave) {
			items = append(items, n.item)
		}
	}
	for _, slice := range run.Slices {
		for _, reply := range view.MakerReplies(run, slice) {
			for _, place := range reply.LookAt {
				items = appendNew(items, item{Label: "The maker suggests", Text: place, Tone: view.Claim})
			}
		}
	}
	return items
}

// gapItems lists the risks and what the tests do not cover, the gravest first.
func gapItems(run *state.Run, result *state.Result, diffHasSecret bool) []item {
	var gaps []item
	if diffHasSecret {
		gaps = append(gaps, item{Tone: view.Doubt, Text: "The diff holds the value of a secret. It is masked here, " +
			"so changes.diff may not apply, but it is not masked in git."})
	}
	for _, risk := range risksOf(run) {
		switch risk.kind {
		case riskSeen:
			gaps = append(gaps, item{Text: risk.text, Tone: view.Neutral})
		case riskScored:
			gaps = append(gaps, item{Text: risk.text, Tone: view.Neutral, repeats: true})
		case riskClaimed:
			gaps = append(gaps, item{Label: view.MakerClaimsLabel, Text: risk.text, Tone: view.Claim})
		case riskFinding: // it is a note in the diff
		}
	}
	if idle := countMutants(run).idle(); idle > 0 {
		text := words.Plural(idle, "mutant") + " neither failed the gate nor passed it, as when the build breaks. That says nothing either way."
		gaps = append(gaps, item{Text: text, Tone: view.Neutral, repeats: true})
	}
	if len(result.Unguarded) > 0 {
		// Only `loopgate check` narrows its tests, and it has one slice.
		text := view.TestsTried(run.Slices[0].Strength) + " does not notice damage to " + listPlaces(result.Unguarded)
		gaps = append(gaps, item{Label: "Unguarded", Text: text, Tone: view.Doubt, repeats: true})
	}
	if result.Coverage != nil && len(result.Coverage.Uncovered) > 0 {
		gaps = append(gaps, item{Label: "Uncovered", Text: "no test runs " + listPlaces(result.Coverage.Uncovered), Tone: view.Neutral, repeats: true})
	}
	slices.SortStableFunc(gaps, func(a, b item) int { return view.CompareTones(a.Tone, b.Tone) })
	return gaps
}

func listPlaces(places []state.Place) string {
	var names []string
	for _, place := range places {
		names = append(names, words.At(place.File, place.Line))
	}
	return words.List(names)
}

func unrelatedItems(result *state.Result) []item {
	var items []item
	for _, file := range filesOutsidePlan(result) {
		items = append(items, item{Text: "is outside the plan", Tone: view.Doubt, Where: file})
	}
	return items
}

func decisionItems(run *state.Run) []item {
	var items []item
	for _, settled := range loop.Decisions(run) {
		it := item{Label: settledLabel(settled), Text: settled.Text, Tone: view.Neutral, isComment: quotesComment(run, settled.Text)}
		if settled.Assumed {
			it.Tone = view.Doubt
		}
		items = append(items, it)
	}
	return items
}

func settledLabel(settled loop.Settled) string {
	if settled.Assumed {
		return "Assumed"
	}
	return "Decided"
}

// refItems says where the run is in git.
func refItems(result *state.Result, finalTree string) []item {
	var refs []item
	add := func(label, ref string) {
		if ref != "" {
			refs = append(refs, item{Label: label, Text: ref})
		}
	}
	add("Branch", result.Branch)
	if result.Commit != result.Base {
		add("Commit", shortID(result.Commit))
	}
	add("Base", shortID(result.Base))
	add("Tree of the evidence", shortID(finalTree))
	add("Uncommitted work, frozen", result.Frozen)
	add("Run", result.Run)
	return refs
}
