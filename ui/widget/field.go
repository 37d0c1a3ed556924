package widget

import (
	"image"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

const (
	maxFieldRows  = 6
	maxFieldLines = 10_000
	// fieldIndent is the width of the mark before the text.
	fieldIndent = 2
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Field is a box for typing that grows with its text. Bubbles' textarea does the editing.
type Field struct {
	area        textarea.Model
	placeholder string
}

// NewField returns an empty field for a box of the given width.
func NewField(boxWidth int, placeholder string) *Field {
	area := textarea.New()
	area.Prompt = ""
	area.ShowLineNumbers = false
	area.DynamicHeight = true
	area.MaxHeight = maxFieldRows
	area.MaxContentHeight = maxFieldLines
	area.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	area.SetVirtualCursor(false)
	area.SetWidth(boxWidth - paint.Margins - fieldIndent)
	area.Focus()
	return &Field{area: area, placeholder: placeholder}
}

// Value is the text without the space around it.
func (f *Field) Value() string { return strings.TrimSpace(f.area.Value()) }

// SetValue replaces the text.
func (f *Field) SetValue(value string) {
	f.area.Reset()
	f.Insert(value)
}

// Insert adds text at the cursor.
func (f *Field) Insert(pasted string) {
	f.area, _ = f.area.Update(tea.PasteMsg{Content: text.Clean(lineEnds.Replace(pasted))})
}

// IsOneLine reports whether the text has no line break.
func (f *Field) IsOneLine() bool { return f.area.LineCount() == 1 }

// Press edits the text. It returns keys.Submit or keys.Cancel when the key ends the typing, and an action when it asks for the editor.
func (f *Field) Press(keyMap keys.Map, press tea.KeyPressMsg) (ending keys.Action, request action.Action) {
	pressed := keyMap.Action(press, keys.Typing)
	switch pressed {
	case keys.Submit, keys.Cancel:
		return pressed, nil
	case keys.Editor:
		return "", action.EditField{Text: f.area.Value(), Field: f}
	case keys.Newline:
		f.Insert("\n")
	default:
		f.area, _ = f.area.Update(press)
	}
	return "", nil
}

// Rows draws the text, or the placeholder while there is none.
func (f *Field) Rows(width int) []paint.Line {
	if f.area.Width() != width-fieldIndent {
		f.area.SetWidth(width - fieldIndent)
	}
	lead := paint.Accent("▸ ")
	if f.area.Value() == "" {
		return []paint.Line{paint.Cat(lead, paint.Muted(f.placeholder))}
	}
	var rows []paint.Line
	for row := range strings.SplitSeq(ansi.Strip(f.area.View()), "\n") {
		rows = append(rows, paint.Cat(lead, paint.Plain(strings.TrimRight(row, " "))))
		lead = paint.Space(fieldIndent)
	}
	return rows
}

// Cursor returns the terminal's cursor for a field whose first cell is at origin.
func (f *Field) Cursor(origin image.Point) *tea.Cursor {
	at := f.area.Cursor()
	if at == nil {
		return nil
	}
	return tea.NewCursor(origin.X+fieldIndent+at.X, origin.Y+at.Y)
}
