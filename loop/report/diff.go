package report

import (
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/loop"
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// What is shown of a huge change. changes.diff has all of it.
const (
	filesShown   = 300
	rowsShown    = 5000
	rowsPerFile  = 500
	notesPerFile = 100
)

// diffSection is the change, as the report shows it.
type diffSection struct {
	Files []file
	// More counts the files that are left out.
	More           int
	Added, Removed int
	// Loose notes are on no file that is shown.
	Loose []*note
	// Carried names the user's own uncommitted files.
	Carried string
	// EditedByPerson lists the files that are not the agents' work alone.
	EditedByPerson []string
}

type file struct {
	Path string
	// Status is what happened beyond changed lines, in words.
	Status         string
	Added, Removed int
	Why            item
	Rows           []row
	// Notes are on the file as a whole; Noted counts those on its rows too.
	Notes []*note
	Noted int
	// Minor is set for a file that a reader may skip.
	Minor bool
	// EditedByPerson is set when the file is not the agents' work alone.
	EditedByPerson bool
}

// reason says why the file changed, and on whose word.
func (f file) reason() string { return strings.TrimPrefix(f.Why.Label+": "+f.Why.Text, ": ") }

// rankedFile is a file that waits for its rows, which go to those of the lowest rank first.
type rankedFile struct {
	file
	change state.FileChange
	rank   int
}

func diffOf(run *state.Run, changes []state.FileChange, notes []*note, scrub func(string) string) diffSection {
	section := diffSection{Carried: words.List(run.Start.Carried)}
	byFile := map[string][]*note{}
	for _, n := range notes {
		byFile[n.File] = append(byFile[n.File], n)
	}
	reasons, edited := reasonsForFiles(run), editedByPerson(run)
	ranked := make([]rankedFile, len(changes))
	for i, change := range changes {
		f := file{Path: scrub(change.Path), Status: scrub(statusOf(change))}
		f.Added, f.Removed = change.Counts()
		f.Why, f.EditedByPerson = reasons[f.Path], slices.Contains(edited, f.Path)
		if f.EditedByPerson {
			section.EditedByPerson = append(section.EditedByPerson, f.Path)
		} else {
			f.Why = reasonFor(run, f.Path, f.Why)
		}
		f.Noted = len(byFile[f.Path])
		minor := source.IsTest(f.Path) || change.Status == state.Deleted || f.Added+f.Removed > rowsPerFile
		f.Minor = minor && f.Noted == 0
		ranked[i] = rankedFile{f, change, rankOf(byFile[f.Path], minor)}
		section.Added += f.Added
		section.Removed += f.Removed
	}
	slices.SortStableFunc(ranked, func(a, b rankedFile) int { return a.rank - b.rank })

	room := rowsShown
	for _, f := range atMost(filesShown, ranked) {
		f.Rows, f.Notes = rowsOf(f.change, atMost(notesPerFile, byFile[f.Path]), min(room, rowsPerFile), scrub)
		delete(byFile, f.Path)
		section.Files = append(section.Files, f.file)
		room -= len(f.Rows)
	}
	section.More = len(ranked) - len(section.Files)
	loose := slices.DeleteFunc(slices.Clone(notes), func(n *note) bool { return byFile[n.File] == nil })
	section.Loose = atMost(notesPerFile, loose)
	return section
}

func atMost[T any](limit int, items []T) []T { return items[:min(len(items), limit)] }

// rankOf puts the files with serious notes first, and tests, deleted files and very large changes last.
func rankOf(notes []*note, minor bool) int {
	switch {
	case len(notes) > 0 && notes[0].Tone != view.Neutral:
		return 0
	case !minor:
		return 1
	case len(notes) > 0:
		return 2
	}
	return 3
}

// reasonFor fills in for a reason that was not given. `loopgate check` has no maker to give one.
func reasonFor(run *state.Run, path string, given item) item {
	switch {
	case given.Text != "":
		return given
	case source.IsTest(path):
		return item{Text: "a test", Tone: view.Neutral}
	case run.Mode != state.ModeCheck:
		return item{Text: "no reason was given", Tone: view.Neutral}
	}
	return given
}

// reasonsForFiles says why each file changed, by its path.
func reasonsForFiles(run *state.Run) map[string]item {
	reasons := map[string]item{}
	for _, slice := range run.Slices {
		for _, reply := range view.MakerReplies(run, slice) {
			for _, change := range reply.Changes {
				reasons[strings.TrimPrefix(change.File, "./")] = item{Label: view.MakerClaimsLabel, Text: change.Why, Tone: view.Claim}
			}
		}
	}
	for _, path := range loop.GateFiles(run) {
		reasons[path] = item{Text: "part of the gate", Tone: view.Neutral}
	}
	return reasons
}

func statusOf(change state.FileChange) string {
	var parts []string
	switch change.Status {
	case state.Added:
		parts = append(parts, "new")
	case state.Deleted:
		parts = append(parts, "deleted")
	case state.Renamed:
		parts = append(parts, "renamed from "+change.OldPath)
	}
	onBothSides := change.Status != state.Added && change.Status != state.Deleted
	if onBothSides && change.OldMode != change.NewMode {
		parts = append(parts, "mode "+change.OldMode+" → "+change.NewMode)
	}
	if change.Binary {
		parts = append(parts, "binary")
	} else if change.Huge {
		parts = append(parts, "too large to show")
	}
	return strings.Join(parts, ", ")
}
