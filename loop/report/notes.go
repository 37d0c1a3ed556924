package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"loopgate/adapters/git"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// note is a finding at its line of the final work. Line 0 means the whole file.
type note struct {
	item
	state.Place
	// id is the finding's, for rulings and reasons.
	id     string
	source view.Source
}

// gave reports whether the reason comes from this note's finding.
func (n *note) gave(reason state.Reason) bool { return n.id != "" && n.id == reason.Finding }

// notesOf gathers the findings of the checker, the audit, the mutants and coverage, the gravest first.
func notesOf(run *state.Run, finalPlace placeMapper) []*note {
	var notes []*note
	for _, slice := range run.Slices {
		for _, finding := range view.Findings(run, slice) {
			// A measurement of earlier work says nothing. An objection may well be why the run ended.
			if finding.Tree != view.WorkTree(slice) && finding.Source != view.FromChecker {
				continue
			}
			n := noteOf(finding, run.Rulings[finding.ID].Overruled)
			n.Place = finalPlace(finding.Tree, n.Place)
			n.Where = words.At(n.File, n.Line)
			n.Anchor = fmt.Sprintf("note-%d", len(notes)+1)
			notes = append(notes, n)
		}
	}
	slices.SortStableFunc(notes, func(a, b *note) int {
		return cmp.Or(view.CompareTones(a.Tone, b.Tone), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return notes
}

func noteOf(finding view.Finding, overruled bool) *note {
	n := &note{
		item:  item{Label: words.Capitalize(finding.Label), Text: finding.Text, Tone: finding.Tone},
		Place: finding.Place, id: finding.ID, source: finding.Source,
	}
	switch finding.Source {
	case view.FromAudit:
		n.Label = "Audit, " + finding.Rule
	case view.FromMutants:
		n.HasCode = true
	case view.FromCoverage:
		// The note stands under its last line, and names none, since later changes may have moved them.
		n.Line = finding.LastLine
		if length := finding.LastLine - finding.Line + 1; length > 1 {
			n.Text = fmt.Sprintf("no test runs these %d lines", length)
		}
	}
	if overruled {
		n.Label += ", overruled"
	}
	if overruled || n.Tone == view.Quiet {
		n.Tone = view.Neutral
	}
	return n
}

// quoteUnguardedLines gives the note of each mutant that survived its line of the final work.
func quoteUnguardedLines(notes []*note, changes []state.FileChange, scrub func(string) string) {
	const length = 160
	for _, change := range changes {
		var lines []string
		path := scrub(change.Path)
		for _, n := range notes {
			if n.source != view.FromMutants || n.File != path {
				continue
			}
			if lines == nil {
				lines = words.Lines(string(change.After))
			}
			if n.Line >= 1 && n.Line <= len(lines) {
				n.Code = words.Truncate(scrub(lines[n.Line-1]), length)
			}
		}
	}
}

// placeMapper gives the place that a place of an earlier tree has in the final work. Its line is 0 if it was rewritten.
type placeMapper func(tree string, place state.Place) state.Place

func newPlaceMapper(ctx context.Context, repo *git.Repo, finalTree string) placeMapper {
	changesSince := map[string][]state.FileChange{finalTree: nil}
	return func(tree string, place state.Place) state.Place {
		if _, known := changesSince[tree]; !known {
			changesSince[tree], _ = repo.Changes(ctx, tree, finalTree) // without them, a note keeps its line
		}
		return placeAfter(place, changesSince[tree])
	}
}

// placeAfter moves a place through the changes that came after it.
func placeAfter(place state.Place, changes []state.FileChange) state.Place {
	at := slices.IndexFunc(changes, func(change state.FileChange) bool { return change.OldPath == place.File })
	if at < 0 {
		return place
	}
	moved := state.Place{File: changes[at].Path, Line: place.Line}
	for _, hunk := range changes[at].Hunks {
		switch {
		case place.Line >= hunk.OldStart+hunk.OldLines:
			moved.Line += hunk.NewLines - hunk.OldLines
		case place.Line >= hunk.OldStart:
			return state.Place{File: moved.File}
		}
	}
	return moved
}
