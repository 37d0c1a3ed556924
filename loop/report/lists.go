package report

import (
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

func reasonsOf(reasons []state.Reason, t tone, notes []*note) []remark {
	var remarks []remark
	for _, reason := range reasons {
		label := strings.ReplaceAll(string(reason.Code), "_", " ")
		r := remark{Label: label, Text: strings.TrimPrefix(reason.Text, label+": "), Tone: t}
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
		} else if !strings.HasPrefix(risk, unguarded+": ") && !strings.HasPrefix(risk, "The checker notes: ") { // those are notes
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
		names = append(names, words.At(place.File, place.Line))
	}
	return words.List(names)
}
