package report

import (
	"fmt"
	"slices"

	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// inputs are what a report is made from. All but the changes are scrubbed already.
type inputs struct {
	entries []state.Entry
	run     *state.Run
	result  *state.Result
	changes []state.FileChange
	// finalPlace maps the places of findings onto the final work.
	finalPlace placeMapper
	// scrub masks secrets and spells out hidden characters.
	scrub func(string) string
	// diffHasSecret is set when a secret was masked in changes.diff.
	diffHasSecret bool
}

// content is everything that a report says of a run. The summary and the page only lay it out.
type content struct {
	*state.Result
	// Title is the plan's, or the goal's beginning. Goals holds what it leaves out, and the request.
	Title string
	Goals []item
	// What and Why tell of the change without the maker's help. Causes are the maker's claims.
	What, Why string
	Causes    []item
	// Kind says what sort of run it was, and Lead what its status means.
	Kind, Lead string
	Demo       bool
	Date       string
	// OpenReasons stand between the run and PASS. AcceptedReasons would, had a person not accepted them.
	OpenReasons, AcceptedReasons []item
	Scores                       []item
	LookFirst                    []item
	Slices                       []sliceEvidence
	Probes                       []probeComparison
	Diff                         diffSection
	CheckRows                    []checkRow
	// Gaps are the risks and what was not covered.
	Gaps, Unrelated, Decisions []item
	WaysBack                   []item
	Timeline                   []timelineStage
	Costs                      costs
	Refs                       []item
}

func contentOf(in inputs) *content {
	run, result := in.run, in.result
	final := run.Focus() // the run ended in this lane, so it holds the final work
	notes := notesOf(run, in.finalPlace)
	quoteUnguardedLines(notes, in.changes, in.scrub)
	c := &content{
		Result:          result,
		Kind:            "run",
		Lead:            leadOf(result, loop.StillFailing(run, final.Slice)),
		Demo:            run.Demo,
		Date:            run.LastAt.UTC().Format("2 Jan 2006, 15:04 UTC"),
		OpenReasons:     reasonItems(result.Reasons, view.StatusStanding(result.Status).Tone, notes),
		AcceptedReasons: reasonItems(result.Accepted, view.Neutral, notes),
		LookFirst:       lookFirstItems(run, result, notes),
		Slices:          evidenceOf(run, final.Tree),
		Probes:          probeComparisons(run, final.Tree),
		Diff:            diffOf(run, in.changes, notes, in.scrub),
		CheckRows:       checkRows(run, final, result),
		Gaps:            gapItems(run, result, in.diffHasSecret),
		Unrelated:       unrelatedItems(result),
		Decisions:       decisionItems(run),
		WaysBack:        wayBackItems(run),
		Causes:          causeItems(run),
		Timeline:        timelineOf(in.entries),
		Costs:           costsOf(run),
		Refs:            refItems(result, final.Tree),
	}
	if run.Mode == state.ModeCheck {
		c.Kind = "check"
	}
	c.Title, c.Goals = titleOf(run)
	c.What, c.Why = whatOf(run, c.Title), whyOf(run, c.Title)
	c.Scores = c.scores(run)
	return c
}

// Tone is the verdict's.
func (c *content) Tone() view.Tone { return view.StatusStanding(c.Status).Tone }

// Criteria lists each criterion once. A split repeats criteria, and then the worst standing counts.
func (c *content) Criteria() []criterion {
	var all []criterion
	for _, slice := range c.Slices {
		for _, next := range slice.Criteria {
			at := slices.IndexFunc(all, func(other criterion) bool { return other.Text == next.Text })
			switch {
			case at < 0:
				all = append(all, next)
			case view.CompareTones(next.Standing.Tone, all[at].Standing.Tone) < 0:
				all[at] = next
			}
		}
	}
	return all
}

// AppFails reports whether a probe is red on the final work.
func (c *content) AppFails() bool {
	return slices.ContainsFunc(c.Probes, func(probe probeComparison) bool { return probe.After.Standing.Tone == view.Bad })
}

// Next is the hint.
func (c *content) Next() item { return item{Text: c.Hint, HasCode: true} }

// FailedCheck is the first check of a failed run whose output tells why, or nil.
func (c *content) FailedCheck() *checkRow {
	if c.Status != state.StatusFail {
		return nil
	}
	for i, row := range c.CheckRows {
		if row.Standing.Tone == view.Bad && row.commandFailed {
			return &c.CheckRows[i]
		}
	}
	return nil
}

// Figures gives the run's size and cost.
func (c *content) Figures() []string {
	cost := c.Costs.Total.Cost()
	switch {
	case c.Costs.Total.Turns == 0:
		cost = ""
	case cost == unknown:
		cost = "cost unknown"
	}
	if c.Answer != "" {
		return []string{words.Plural(c.Turns, "turn"), cost, c.Elapsed.String()}
	}
	return view.Figures(c.Result, cost)
}

// leadOf says what the status means. stillFailing names the checks that fail as they did before the change.
func leadOf(result *state.Result, stillFailing []string) string {
	var person string
	switch {
	case result.Answer != "":
		return "The request asked for no change. Nothing was run to check the answer."
	case result.Status == state.StatusFail:
		return "This work is not ready."
	case result.Status != state.StatusPass:
		person = fmt.Sprintf("person must judge %s.", words.Plural(len(result.Reasons), "point"))
	case len(result.Accepted) > 0:
		person = fmt.Sprintf("person accepted %s that loopgate could not settle.", words.Plural(len(result.Accepted), "point"))
	}
	switch {
	case len(stillFailing) > 0:
		lead := fmt.Sprintf("There is no new failure, but these still fail as they did before the change: %s.", words.List(stillFailing))
		if person != "" {
			lead += " A " + person
		}
		return lead
	case result.Status != state.StatusPass:
		return "No check stands in the way, but a " + person
	case person != "":
		return "No check stands in the way, and a " + person
	}
	return "Nothing stands in the way. loopgate ran every check itself, on exactly this work."
}
