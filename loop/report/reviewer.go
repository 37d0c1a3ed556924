package report

import (
	"slices"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/lazy"
)

// A run speaks to the person who started it, and its journal keeps those words. The summary's reader is someone else,
// who has neither that checkout nor a part in that person's talk with the agents.
var (
	aboutAuthor = strings.NewReplacer(
		"Your edit of ", "A person's edit of ",
		"Your uncommitted changes", "The author's uncommitted changes",
		"can change your files", "can change the author's files",
		"you stopped the run", "a person stopped the run",
		"you downgraded it", "a person downgraded it",
	)
	localAdvice = lazy.Regexp(`(?s)\. If that was you, accept this.*|; commit or stash them there$`)
	// The first group is what stays of a text that ends in a person's comment.
	trailingComment = lazy.Regexp(`(?s)^(the person rejected the change): .*| The person adds: .*`)
)

// forReviewer returns the content as the summary tells it.
func (c *content) forReviewer() *content {
	told := *c
	told.OpenReasons, told.AcceptedReasons, told.Gaps = retold(c.OpenReasons), retold(c.AcceptedReasons), retold(c.Gaps)
	told.Decisions = slices.DeleteFunc(slices.Clone(c.Decisions), func(it item) bool { return it.isComment })
	told.Slices = slices.Clone(c.Slices)
	for i, slice := range told.Slices {
		told.Slices[i].Notes = retold(slice.Notes)
	}
	return &told
}

func retold(items []item) []item {
	items = slices.Clone(items)
	for i, it := range items {
		if it.Tone != view.Claim {
			items[i].Text = withoutComment(localAdvice().ReplaceAllString(aboutAuthor.Replace(it.Text), ""))
		}
	}
	return items
}

func withoutComment(text string) string { return trailingComment().ReplaceAllString(text, "$1") }

// quotesComment reports whether a decision's text is what a person said in sending a plan, a gate or the work back.
func quotesComment(run *state.Run, text string) bool {
	inAnswer := slices.ContainsFunc(run.Decisions, func(decision *state.Decision) bool {
		answer := decision.Answer
		sendsBack := answer != nil && (answer.Option == state.Reject || answer.Option == state.Revise)
		return sendsBack && strings.HasSuffix(text, ": "+answer.Text)
	})
	return inAnswer || slices.ContainsFunc(run.Regressions, func(back *state.Regressed) bool {
		return back.Requested && strings.HasSuffix(text, ": "+back.Fact)
	})
}

// wayBackItems lists the ways back. Of a person's, it says only that they happened.
func wayBackItems(run *state.Run) []item {
	var items []item
	for _, back := range run.Regressions {
		text := view.Route(back) + ", as " + back.Trigger
		if byPerson := strings.Contains(back.Trigger, "the person"); !byPerson {
			text += ": " + withoutComment(back.Fact)
		}
		items = append(items, item{Text: text, Tone: view.Back})
	}
	return items
}

// editedByPerson lists the files in which a person's own edit joined the work, and was not set aside with it later.
func editedByPerson(run *state.Run) []string {
	var all []string
	for _, slice := range run.Slices {
		var files []string
		for _, visit := range slice.Lane.Visits {
			beforeVisit := len(files)
			for _, move := range visit.Moves {
				switch move.Why {
				case state.MoveEdit:
					files = append(files, move.Files...)
				case state.MoveRollback:
					files = atMost(beforeVisit, files)
				case state.MoveReset:
					files = nil
				}
			}
		}
		all = append(all, files...)
	}
	return all
}
