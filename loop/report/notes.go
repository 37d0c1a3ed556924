package report

import (
	"cmp"
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

// The labels of the notes that mark gaps in the tests.
const (
	unguarded = "Unguarded"
	uncovered = "Uncovered"
)

// note is something said against a line of the final work. Line 0 means the whole file.
type note struct {
	remark
	state.Place
	// id is the finding's, for rulings and reasons.
	id string
}

func (n *note) is(reason state.Reason) bool { return n.id != "" && n.id == reason.Finding }

// follower gives the line that a place of an earlier tree has in the final work, or 0 if it was rewritten.
type follower func(tree string, place state.Place) state.Place

// notesOf gathers the findings of the checker, the audit, the mutants and coverage, the gravest first.
func notesOf(run *state.Run, follow follower) []*note {
	var notes []*note
	add := func(tree string, found []*note) {
		for _, n := range found {
			n.Place = follow(tree, n.Place)
			n.Where, n.Anchor = words.At(n.File, n.Line), fmt.Sprintf("note-%d", len(notes)+1)
			if run.Rulings[n.id].Overruled {
				n.Label, n.Tone = n.Label+", overruled", plain
			}
			notes = append(notes, n)
		}
	}
	for _, slice := range run.Slices {
		if review := lastReview(run, slice); review != nil {
			turns := run.TurnsOf(state.Checker, slice.ID)
			add(turns[len(turns)-1].From, objections(review))
		}
		if audit := auditOf(run, slice); audit != nil {
			add(audit.Tree, slices.Concat(auditNotes(audit), coverageNotes(audit.Coverage)))
		}
		if strength := strengthOf(run, slice); strength != nil {
			add(strength.Tree, strengthNotes(strength))
		}
	}
	slices.SortStableFunc(notes, func(a, b *note) int {
		return cmp.Or(gravity(a.Tone)-gravity(b.Tone), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return notes
}

func objections(review *state.VerifyReply) []*note {
	var notes []*note
	for _, o := range review.Findings {
		n := &note{remark{Label: oneLine("Checker " + o.Priority), Text: o.Text, Tone: plain}, state.Place{File: o.File, Line: o.Line}, o.ID()}
		if grave(o) {
			n.Tone = bad
		}
		notes = append(notes, n)
	}
	return notes
}

func auditNotes(audit *state.Audited) []*note {
	var notes []*note
	for _, f := range audit.Findings {
		n := &note{remark{Label: "Audit, " + f.Rule, Text: f.Text, Tone: plain}, state.Place{File: f.File, Line: f.Line}, f.ID()}
		if f.Severity == state.SeverityReview {
			n.Tone = doubt
		}
		notes = append(notes, n)
	}
	return notes
}

// strengthNotes gives one note a line, however many ways it was damaged.
func strengthNotes(strength *state.Strength) []*note {
	var notes []*note
	for _, line := range strength.Unguarded {
		damage := cmp.Or(line.Change, "the line was damaged")
		if at := slices.IndexFunc(notes, func(n *note) bool { return n.Place == line.Place }); at >= 0 {
			notes[at].Text = damage + "; " + notes[at].Text
		} else {
			notes = append(notes, &note{remark: remark{Label: unguarded, Text: damage + ", and the gate stayed green", Tone: doubt, Quotes: true}, Place: line.Place})
		}
	}
	return notes
}

// coverageNotes gives one note for each stretch of lines that no test runs, at its last line.
func coverageNotes(coverage *state.Coverage) []*note {
	if coverage == nil {
		return nil
	}
	var notes []*note
	length := 0
	for _, place := range coverage.Uncovered {
		if last := len(notes) - 1; last >= 0 && place == (state.Place{File: notes[last].File, Line: notes[last].Line + 1}) {
			length++
			notes[last].Place, notes[last].Text = place, fmt.Sprintf("no test runs these %d lines", length)
		} else {
			length, notes = 1, append(notes, &note{remark: remark{Label: uncovered, Text: "no test runs this line", Tone: plain}, Place: place})
		}
	}
	return notes
}

// followed moves a place through the changes that came after it.
func followed(place state.Place, changes []state.FileChange) state.Place {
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
