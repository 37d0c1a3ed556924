package report

import (
	"slices"
	"strings"

	"loopgate/gate/census"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// titleOf gives the plan's title, or else the goal's beginning. more holds the goal and the request where they say more than that.
func titleOf(run *state.Run) (title string, more []item) {
	const length = 140
	goal := run.Goal()
	firstLine, _, _ := strings.Cut(strings.TrimSpace(run.Title()), "\n")
	title = words.Truncate(firstLine, length)
	if title != words.OneLine(goal) {
		more = append(more, item{Label: "The whole goal", Text: goal})
	}
	if !sameWords(run.Request, goal) {
		more = append(more, item{Label: "The request, as it was made", Text: run.Request})
	}
	return title, more
}

func sameWords(a, b string) bool { return strings.EqualFold(words.OneLine(a), words.OneLine(b)) }

// whatOf says what the change does. It goes by the plan, since a maker may have said nothing.
func whatOf(run *state.Run, title string) string {
	var titles []string
	for _, slice := range run.Slices {
		if slice.Title != "" {
			titles = append(titles, strings.TrimSuffix(slice.Title, "."))
		}
	}
	goalSaysMore := len(titles) == 1 && !sameWords(run.Goal(), title)
	if len(titles) == 0 || goalSaysMore {
		return run.Goal()
	}
	return strings.Join(titles, "; ")
}

// whyOf gives the request. Where the title has said that already, it gives what fails without the change.
func whyOf(run *state.Run, title string) string {
	var failing []string
	for _, slice := range run.Slices {
		failing = append(failing, failedBefore(slice.Gate)...)
	}
	if sameWords(run.Request, title) && len(failing) > 0 {
		return "This fails without the change: " + words.List(failing)
	}
	return "The request was “" + strings.TrimSpace(run.Request) + "”"
}

// failedBefore names the gate's cases that were red, or its command if its runner names none.
func failedBefore(gate *state.Gate) []string {
	switch {
	case gate == nil, gate.Proof != state.ProofRed:
		return nil
	case len(gate.Red) == 0:
		return []string{gate.Command}
	}
	return census.Named(gate.Red, state.Failed)
}

// causeItems gives what the maker blamed in the round that first made each gate green. Later rounds only answer reviews.
func causeItems(run *state.Run) []item {
	var causes []item
	for _, slice := range run.Slices {
		standing := view.MakerReplies(run, slice)
		for _, round := range slice.Rounds {
			reply := run.Turns[round.Turn-1].Ended.Reply.Implement
			if round.Green && slices.Contains(standing, reply) && reply.RootCause != "" {
				causes = append(causes, item{Label: view.MakerClaimsLabel, Text: reply.RootCause, Tone: view.Claim})
				break
			}
		}
	}
	return causes
}
