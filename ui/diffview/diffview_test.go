package diffview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loopgate/loop/view/diff"
	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// sample has 40 lines. Line 10 changes, and a line comes in before line 30.
func sample() *Model {
	var old []string
	for n := 1; n <= 40; n++ {
		old = append(old, fmt.Sprintf("var v%d = %d", n, n))
	}
	now := slices.Insert(slices.Clone(old), 29, "// fresh")
	now[9] = "var v10 = 99"
	m := New()
	m.SetFiles(Prepare([]state.FileChange{
		{
			Path: "a.go", Status: state.Modified, Before: []byte(strings.Join(old, "\n") + "\n"), After: []byte(strings.Join(now, "\n") + "\n"),
			Hunks: []state.Hunk{{OldStart: 10, OldLines: 1, NewStart: 10, NewLines: 1}, {OldStart: 30, NewStart: 30, NewLines: 1}},
		},
		{Path: "logo.png", Status: state.Added, Binary: true},
		{Path: "dump.sql", Status: state.Modified, Huge: true},
		{Path: "new.sh", OldPath: "old.sh", Status: state.Renamed, OldMode: "100644", NewMode: "100755"},
	}))
	return m
}

func shown(m *Model) string {
	var rows []string
	for _, row := range m.View.Rows(70, 100, true) {
		rows = append(rows, strings.Join(strings.Fields(row.String()), " "))
	}
	return strings.Join(rows, "\n")
}

func expect(t *testing.T, m *Model, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := shown(m); !strings.Contains(got, part) {
			t.Fatalf("no %q in:\n%s", part, got)
		}
	}
}

func TestEveryKindOfChangeIsShown(t *testing.T) {
	m := sample()
	expect(t, m, "a.go +2 −1\n⋯ 6 unchanged lines", "9 9 var v9 = 9\n10 - var v10 = 10\n10 + var v10 = 99\n11 11", "30 + // fresh\n30 31 var v30",
		"binary file", "too large", "old.sh → new.sh", "same content", "mode 100644 → 100755")
	m.SetSplit(true)
	expect(t, m, "10 - var v10 = 10 │10 + var v10 = 99", "│30 + // fresh")
}

func TestContextGrowsAroundTheCursor(t *testing.T) {
	m := sample()
	m.Act(keys.NextHunk)
	m.Act(keys.NextHunk)
	m.Act(keys.MoreContext)
	expect(t, m, "1 1 var v1", "20 20 var v20", "▌ 30 + // fresh")
	m = sample()
	m.View.Point(1)
	m.Act(keys.Open)
	expect(t, m, "1 1 var v1")
}

func TestNotesSitAtTheirLines(t *testing.T) {
	m := sample()
	m.SetNotes([]Note{
		{File: "a.go", Line: 20, Text: paint.Plain("far from a hunk"), Target: 1},
		{File: "a.go", Line: 10, Old: true, Text: paint.Plain("on the old side")},
		{File: "a.go", Line: 999, Text: paint.Plain("past the end")},
		{File: "other.go", Line: 3, Text: paint.Plain("not in the diff")},
	})
	expect(t, m, "20 20 var v20 = 20\n┃ far from a hunk", "10 - var v10 = 10\n┃ on the old side", "−1\n┃ past the end", "not in the diff other.go:3")
	for range 3 {
		m.Act(keys.NextNote)
	}
	if target := m.Target(m.View.Cursor()); target != 1 {
		t.Errorf("the third next note has target %v in:\n%s", target, shown(m))
	}
}

func TestASelectionBecomesARange(t *testing.T) {
	m := sample()
	shown(m)
	m.Act(keys.NextHunk)
	if where := m.Where(); where != (state.Comment{File: "a.go", Line: 10, Old: true}) {
		t.Errorf("a removed line is %+v", where)
	}
	m.Act(keys.Select)
	for range 3 {
		m.View.Move(keys.Down)
	}
	if where := m.Where(); where != (state.Comment{File: "a.go", Line: 10, EndLine: 12}) {
		t.Errorf("the range is %+v", where)
	}
}

func TestAReviewedMarkLastsUntilTheFileChanges(t *testing.T) {
	file := func(content string) []*File {
		return Prepare([]state.FileChange{{Path: "a.txt", After: []byte(content), Hunks: []state.Hunk{{OldStart: 1, NewStart: 1, NewLines: 1}}}})
	}
	m := New()
	m.SetFiles(file("one\n"))
	m.Act(keys.Reviewed)
	m.SetFiles(file("one\n"))
	expect(t, m, "✓ reviewed")
	m.SetFiles(file("two\n"))
	expect(t, m, "a.txt +1\n1 + two")
}

func TestColoursArriveByJob(t *testing.T) {
	m := sample()
	shown(m)
	for job := m.Job(); job != nil; job = m.Job() {
		job.Run()
		job.Apply()
	}
	if first := m.coloured(m.files[0], diff.New, 10)[0]; first.Fore != themes.Keyword {
		t.Errorf("var has role %d", first.Fore)
	}
}

func TestSideBySideSetsALineAgainstWhatItBecame(t *testing.T) {
	m := New()
	m.SetSplit(true)
	m.SetFiles(Prepare([]state.FileChange{{
		Before: []byte("if empty {\n"), After: []byte("n := 0\nif empty || n {\n"), Hunks: []state.Hunk{{OldStart: 1, OldLines: 1, NewStart: 1, NewLines: 2}},
	}}))
	expect(t, m, "│ 1 + n := 0\n1 - if empty { │ 2 + if empty || n {")
}
