package report

import (
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/loop"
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

type diff struct {
	Files []file
	// More counts the files that are left out.
	More           int
	Added, Removed int
	// Loose notes are on no file that is shown.
	Loose []*note
	// Carried names the user's own uncommitted files.
	Carried string
}

type file struct {
	Path string
	// Status is what happened beyond changed lines, in words.
	Status         string
	Added, Removed int
	Why            remark
	Rows           []row
	// Notes are on the file as a whole; Noted counts those on its rows too.
	Notes []*note
	Noted int
	// Minor is set for a file that a reader may skip.
	Minor bool
}

func diffOf(run *state.Run, changes []state.FileChange, notes []*note, scrub func(string) string) diff {
	d := diff{Carried: words.List(run.Start.Carried)}
	byFile := map[string][]*note{}
	for _, n := range notes {
		byFile[n.File] = append(byFile[n.File], n)
	}
	whys := whysOf(run)
	type pending struct {
		file
		change state.FileChange
		rank   int
	}
	all := make([]pending, len(changes))
	for i, change := range changes {
		f := file{Path: scrub(change.Path), Status: scrub(statusOf(change))}
		f.Added, f.Removed = change.Counts()
		f.Why, f.Noted = whys[f.Path], len(byFile[f.Path])
		isTest := source.IsTest(f.Path)
		if f.Why.Text == "" && isTest {
			f.Why = remark{Text: "a test", Tone: plain}
		} else if f.Why.Text == "" && run.Mode != state.ModeCheck {
			f.Why = remark{Text: "no reason was given", Tone: plain}
		}
		minor := isTest || change.Status == state.Deleted || f.Added+f.Removed > rowsPerFile
		f.Minor = minor && f.Noted == 0
		all[i], d.Added, d.Removed = pending{f, change, rankOf(byFile[f.Path], minor)}, d.Added+f.Added, d.Removed+f.Removed
	}
	slices.SortStableFunc(all, func(a, b pending) int { return a.rank - b.rank })
	room := rowsShown
	for _, p := range all[:min(len(all), filesShown)] {
		noted := byFile[p.Path]
		delete(byFile, p.Path)
		p.Rows, p.Notes = rowsOf(p.change, noted[:min(len(noted), notesPerFile)], min(room, rowsPerFile), scrub)
		d.Files, room = append(d.Files, p.file), room-len(p.Rows)
	}
	d.More = len(all) - len(d.Files)
	d.Loose = slices.DeleteFunc(slices.Clone(notes), func(n *note) bool { return byFile[n.File] == nil })
	d.Loose = d.Loose[:min(len(d.Loose), notesPerFile)]
	return d
}

// rankOf puts the files with grave notes first, and tests and bulk last.
func rankOf(notes []*note, minor bool) int {
	switch {
	case len(notes) > 0 && notes[0].Tone != plain:
		return 0
	case !minor:
		return 1
	case len(notes) > 0:
		return 2
	}
	return 3
}

func whysOf(run *state.Run) map[string]remark {
	whys := map[string]remark{}
	for _, slice := range run.Slices {
		for _, reply := range accounts(run, slice) {
			for _, change := range reply.Changes {
				whys[strings.TrimPrefix(change.File, "./")] = remark{Label: makerClaims, Text: change.Why, Tone: claim}
			}
		}
	}
	for _, path := range loop.GateFiles(run) {
		whys[path] = remark{Text: "part of the gate", Tone: plain}
	}
	return whys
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
	if change.OldMode != change.NewMode && change.Status != state.Added && change.Status != state.Deleted {
		parts = append(parts, "mode "+change.OldMode+" → "+change.NewMode)
	}
	if change.Binary {
		parts = append(parts, "binary")
	} else if change.Huge {
		parts = append(parts, "too large to show")
	}
	return strings.Join(parts, ", ")
}
