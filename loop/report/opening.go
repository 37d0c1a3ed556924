package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// passage is a piece of the summary's opening, which is all that shows without a click.
type passage struct {
	// within words it in at most so many words. It gives "" if there is nothing to say, or no room.
	within func(room int) escaped
	// least is its share in the first round, and most in the second.
	least, most int
	text        escaped
}

// opening writes what a reviewer must know, in at most so many words.
func opening(c *content, room int) string {
	var (
		heading  = &passage{least: 16, most: 28, within: c.headingWithin}
		lead     = &passage{least: 30, most: 45, within: paragraph("", c.leadWithDemo())}
		reasons  = &passage{least: 34, most: 100, within: shortList(c.reasonsHeading(), c.OpenReasons)}
		failure  = &passage{most: 45, within: c.failureWithin}
		answer   = &passage{most: 150, within: paragraph("**The planner's answer (a claim):**", c.Answer)}
		what     = &passage{least: 18, most: 45, within: c.whatWithin}
		files    = &passage{least: 12, most: 60, within: shortList("", c.fileItems())}
		edits    = &passage{least: 10, most: 20, within: c.editsWithin}
		why      = &passage{least: 14, most: 40, within: paragraph("**Why:**", c.Why)}
		cause    = &passage{most: 40, within: paragraph("**The cause, the maker claims:**", c.soleCause())}
		scores   = &passage{least: 56, most: 56, within: c.scoresWithin}
		accepted = &passage{least: 24, most: 50, within: shortList(acceptedHeading, c.AcceptedReasons)}
		look     = &passage{least: 24, most: 75, within: shortList(lookFirstHeading, c.LookFirst)}
		risks    = &passage{least: 20, most: 50, within: shortList("Risks", slices.DeleteFunc(slices.Clone(c.Gaps), func(it item) bool { return it.repeats }))}
	)
	// The least shares, up to that of look, always have room.
	share(room, heading, lead, reasons, edits, what, why, scores, look, accepted, risks, failure, answer, cause, files)
	var m markdown
	for _, p := range []*passage{heading, lead, reasons, failure, answer, why, cause, what, files, edits, scores, accepted, look, risks} {
		if p.text != "" {
			m.line("%s\n", p.text)
		}
	}
	return strings.TrimSuffix(m.String(), "\n")
}

// share hands words out in two rounds, so that a long passage takes only what the others can spare.
func share(spare int, byImportance ...*passage) {
	grow := func(p *passage, limit int) {
		spare += countWords(p.text)
		p.text = cmp.Or(p.within(min(limit, spare)), p.text)
		spare -= countWords(p.text)
	}
	for _, p := range byImportance {
		grow(p, p.least)
	}
	for _, p := range byImportance {
		grow(p, p.most)
	}
}

// fewestWords is the least of a text that is worth showing beside its label.
const fewestWords = 4

// paragraph words a text after its label.
func paragraph(label escaped, text string) func(room int) escaped {
	return func(room int) escaped {
		if strings.TrimSpace(text) == "" {
			return ""
		}
		return fit(room, fewestWords, func(limit int) escaped {
			return escaped(strings.TrimSpace(string(compose("%s %s", label, firstWords(text, limit)))))
		})
	}
}

// shortList words the first items and counts the rest. It shows fewer of them rather than a stump of each.
func shortList(heading string, items []item) func(room int) escaped {
	const mostItems, readableWords = 4, 12
	return func(room int) escaped {
		for shown := min(len(items), mostItems); shown > 0; shown-- {
			shortest := readableWords
			if shown == 1 {
				shortest = 1
			}
			if text := fit(room, shortest, func(limit int) escaped { return cutList(heading, items, shown, limit) }); text != "" {
				return text
			}
		}
		return ""
	}
}

func cutList(heading string, items []item, shown, limit int) escaped {
	var m markdown
	if heading != "" {
		m.line("### %s\n", heading)
	}
	nameLimit := max(limit, fewestWords)
	for _, it := range items[:shown] {
		it.Label, it.Where = firstWords(it.Label, nameLimit), firstWords(it.Where, nameLimit)
		it.Text, it.Code = firstWords(it.Text, limit), firstWords(it.Code, limit)
		m.bullet(it.markdown())
	}
	if more := len(items) - shown; more > 0 {
		m.line("- and %d more", more)
	}
	return escaped(strings.TrimSpace(m.String()))
}

func (c *content) headingWithin(room int) escaped {
	return fit(room, 0, func(limit int) escaped {
		return compose("## %s: %s", signed(c.Tone(), string(c.Status)), firstWords(c.Title, limit))
	})
}

func (c *content) leadWithDemo() string {
	if c.Demo {
		return "This is the demo: its agent is scripted. " + c.Lead
	}
	return c.Lead
}

func (c *content) reasonsHeading() string {
	if c.Status == state.StatusFail {
		return "Why it failed"
	}
	return "What needs review"
}

func (c *content) failureWithin(room int) escaped {
	failed := c.FailedCheck()
	if failed == nil {
		return ""
	}
	return fit(room, fewestWords, func(limit int) escaped {
		return block("$ " + firstWords(failed.Command, limit/2) + "\n" + firstWords(failed.Digest, limit))
	})
}

func (c *content) whatWithin(room int) escaped {
	if c.ChangedFiles == 0 {
		return ""
	}
	label := compose("**What changed** (%s, +%d −%d):", words.Plural(c.ChangedFiles, "file"), c.Diff.Added, c.Diff.Removed)
	return paragraph(label, c.What)(room)
}

// fileItems has an item for each changed file, so that a list counts also those that the diff leaves out.
func (c *content) fileItems() []item {
	items := make([]item, len(c.Diff.Files)+c.Diff.More)
	for i, f := range c.Diff.Files {
		size := strings.TrimPrefix(fmt.Sprintf("%s, +%d −%d", f.Status, f.Added, f.Removed), ", ")
		items[i] = item{Where: f.Path, Text: fmt.Sprintf("(%s) %s", size, f.reason())}
	}
	return items
}

func (c *content) editsWithin(room int) escaped {
	edited := c.Diff.EditedByPerson
	if len(edited) == 0 {
		return ""
	}
	const label = "**Edited by a person:** %s"
	for _, names := range []escaped{code(words.List(edited)), escape(words.Plural(len(edited), "file"))} {
		if text := compose(label, names); countWords(text) <= room {
			return text
		}
	}
	return ""
}

// soleCause is "" for several slices, since the cause of one would read as that of all.
func (c *content) soleCause() string {
	if len(c.Slices) != 1 || len(c.Causes) != 1 {
		return ""
	}
	return c.Causes[0].Text
}

// scoresWithin puts the scores on one line. Without room for all, the gravest stay.
func (c *content) scoresWithin(room int) escaped {
	gravestFirst := slices.Clone(c.Scores)
	slices.SortStableFunc(gravestFirst, func(a, b item) int { return view.CompareTones(a.Tone, b.Tone) })
	return fit(room, 0, func(limit int) escaped {
		var shown []string
		for _, score := range atMost(limit, gravestFirst) {
			shown = append(shown, string(signed(score.Tone, score.Label+": "+score.Text)))
		}
		return escaped(strings.Join(shown, " · "))
	})
}
