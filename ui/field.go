package ui

import (
	"image"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

const (
	maxFieldRows = 6
	// fieldIndent is the width of the mark before the text.
	fieldIndent = 2
)

// field is a box for typing that grows with its text.
type field struct {
	shell       *shell
	area        textarea.Model
	placeholder string
}

func newField(s *shell, value, placeholder string) *field {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers = "", false
	area.DynamicHeight, area.MaxHeight, area.MaxContentHeight = true, maxFieldRows, 10_000
	area.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	area.SetVirtualCursor(false)
	area.SetWidth(max(s.width, minWidth) - paint.Margins - fieldIndent)
	area.Focus()
	f := &field{shell: s, area: area, placeholder: placeholder}
	f.insert(value)
	return f
}

func (f *field) value() string { return strings.TrimSpace(f.area.Value()) }

func (f *field) insert(s string) {
	f.area, _ = f.area.Update(tea.PasteMsg{Content: text.Clean(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s))})
}

// press edits the text, and returns Submit or Cancel for the owner to act on.
func (f *field) press(key tea.KeyPressMsg) keys.Action {
	switch action := f.shell.keys.Action(key.String(), keys.Typing); action {
	case keys.Newline:
		f.insert("\n")
	case keys.Editor:
		f.shell.edit("message.md", []byte(f.area.Value()), 1, func(edited []byte) {
			f.area.Reset()
			f.insert(strings.TrimSpace(string(edited)))
		})
	case "":
		f.area, _ = f.area.Update(key)
	default:
		return action
	}
	return ""
}

func (f *field) rows(width int) (rows []paint.Line) {
	if width -= fieldIndent; f.area.Width() != width {
		f.area.SetWidth(width)
	}
	lead := paint.Accent("▸ ")
	if f.area.Value() == "" {
		return []paint.Line{paint.Cat(lead, paint.Muted(f.placeholder))}
	}
	for row := range strings.SplitSeq(ansi.Strip(f.area.View()), "\n") {
		rows, lead = append(rows, paint.Cat(lead, paint.Plain(strings.TrimRight(row, " ")))), paint.Space(fieldIndent)
	}
	return rows
}

// showCursor puts the terminal's cursor in the field, whose first cell is at origin.
func (f *field) showCursor(origin image.Point) {
	if at := f.area.Cursor(); at != nil {
		f.shell.cursor = tea.NewCursor(origin.X+fieldIndent+at.X, origin.Y+at.Y)
	}
}
