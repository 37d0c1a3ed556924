package diffview

import (
	"fmt"
	"path"

	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// FileList is a scroll.Source of the diff's files.
type FileList struct{ Diff *Model }

// Len implements scroll.Source.
func (l FileList) Len() int { return len(l.Diff.files) }

// Text implements scroll.Source.
func (l FileList) Text(item int) string { return l.Diff.files[item].Path }

// Rows implements scroll.Source.
func (l FileList) Rows(index, width int) []paint.Line {
	m, f := l.Diff, l.Diff.files[index]
	dir, name := path.Split(f.Path)
	item := scroll.Item{Lead: paint.Muted(string(f.Status) + " "), Text: paint.Plain(name), Tail: drawCounts(f.added, f.removed), Clip: true}
	if m.reviewed[f.version] {
		item.Lead, item.Text = paint.Good("✓ "), paint.Muted(name)
	}
	if index == m.File() {
		item.Text = item.Text.Tinted(themes.Accent).Bold()
	}
	if dir != "" {
		item.Text = paint.Cat(item.Text, paint.Muted(" "+path.Clean(dir)))
	}
	if n := len(m.notesOn[f.Path]); n > 0 {
		item.Tail = paint.Join(paint.Space(1), paint.Warn(fmt.Sprintf("◆%d", n)), item.Tail)
	}
	return item.Rows(width, false)
}

// File returns the place in the list of the file that the cursor is in, or -1.
func (m *Model) File() int { return m.cursorRow().file }

// Totals gives the size of the diff.
func (m *Model) Totals() paint.Line {
	added, removed := 0, 0
	for _, f := range m.files {
		added += f.added
		removed += f.removed
	}
	return paint.Join(paint.Space(1), paint.Muted(words.Plural(len(m.files), "file")), drawCounts(added, removed))
}

// Position names the file that the window starts in, once its header has scrolled away.
func (m *Model) Position() paint.Line {
	if m.View.Top() >= len(m.rows) {
		return nil
	}
	top := m.rows[m.View.Top()]
	if top.file == noFile || top.kind == blankRow || top.kind == headerRow {
		return nil
	}
	return paint.Muted(fmt.Sprintf("%s · %d of %d", path.Base(m.files[top.file].Path), top.file+1, len(m.files)))
}
