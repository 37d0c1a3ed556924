package dialog

import (
	"cmp"
	"errors"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/themes"
	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/widget"
)

// maxAboutRows bounds the text above a prompt's field.
const maxAboutRows = 3

// Prompt asks for some words.
type Prompt struct {
	Title, About, Placeholder string
	// Text is what the field starts with.
	Text string
	// Verb says what enter does, if not "send".
	Verb string
	// Optional lets the field be submitted empty.
	Optional bool
	// Submit says what is to be done with the words. If that is an action.Send and the run refuses it, the prompt comes back.
	Submit func(text string) action.Action

	// Key tells this prompt's draft from another's. When it is empty, Title, About and Text do.
	Key string
	// Comment or DecisionID is what the words are for, if either.
	Comment    *state.Comment
	DecisionID string
	// NoDraft is set for words that are not worth keeping, such as a search.
	NoDraft bool

	field   *widget.Field
	problem error
	cursor  *tea.Cursor
}

// DraftKey identifies the prompt among a run's drafts.
func (p *Prompt) DraftKey() string { return cmp.Or(p.Key, p.Title+p.About+p.Text) }

// Start makes the field, with the words of an earlier draft if there are any. The screen calls it on Open.
func (p *Prompt) Start(width int, draft string) {
	p.field = widget.NewField(width, p.Placeholder)
	p.field.Insert(cmp.Or(draft, p.Text))
}

// SetProblem shows an error above the field until the next key.
func (p *Prompt) SetProblem(err error) { p.problem = err }

// Draft returns the field's words, and whether the person would have to type them again if they were lost.
func (p *Prompt) Draft() (draft journal.Draft, worthKeeping bool) {
	typed := p.field.Value()
	if p.NoDraft || typed == "" || typed == p.Text {
		return draft, false
	}
	return journal.Draft{Prompt: p.DraftKey(), Title: p.Title, Text: typed, Decision: p.DecisionID}, true
}

// Paste inserts text at the cursor.
func (p *Prompt) Paste(text string) { p.field.Insert(text) }

// Press implements Dialog.
func (p *Prompt) Press(keyMap keys.Map, press tea.KeyPressMsg) action.Action {
	p.problem = nil
	ending, request := p.field.Press(keyMap, press)
	switch ending {
	case keys.Cancel:
		return p.cancel()
	case keys.Submit:
		return p.submit()
	}
	return request
}

func (p *Prompt) cancel() action.Action {
	draft, worthKeeping := p.Draft()
	// Cancelling a change to some text means that the text stays as it was, so there is no draft to keep.
	if !worthKeeping || p.Text != "" {
		return Close{p}
	}
	draft.Cancelled = true
	return action.Batch{action.KeepDraft(draft), Close{p}}
}

func (p *Prompt) submit() action.Action {
	typed := p.field.Value()
	if typed == "" && !p.Optional {
		p.problem = errors.New("type something first")
		return nil
	}
	submitted := p.Submit(typed)
	if send, ok := submitted.(action.Send); ok {
		send.Refused = func(err error) action.Action { return Reopen{p, err} }
		submitted = send
	}
	return action.Batch{Close{p}, submitted}
}

// Draw implements Dialog.
func (p *Prompt) Draw(_ keys.Map, area image.Rectangle) []paint.Line {
	width := area.Dx() - paint.Margins
	var above []paint.Line
	switch {
	case p.problem != nil:
		above = widget.ErrorLine(p.problem).Wrap(width)
	case p.About != "":
		above = paint.Muted(p.About).Wrap(width)
	}
	typed := p.field.Rows(width)
	room := max(area.Dy()-2-len(typed), 0)
	above = above[:min(len(above), maxAboutRows, room)]
	rows := slices.Concat(above, typed)
	height := min(len(rows)+2, area.Dy())
	p.cursor = p.field.Cursor(image.Pt(2, area.Max.Y-height+1+len(above)))
	return paint.Box{Title: paint.Strong(p.Title), Edge: themes.Accent, Heavy: true}.Draw(rows, area.Dx(), height)
}

// Cursor returns where the terminal's cursor belongs, as of the last Draw.
func (p *Prompt) Cursor() *tea.Cursor { return p.cursor }

// Hints implements Dialog.
func (p *Prompt) Hints() []keys.Hint {
	return []keys.Hint{keys.Submit.Hint(cmp.Or(p.Verb, "send")), keys.Cancel.Hint("cancel"), keys.Newline.Hint("new line"), keys.Editor.Hint("editor")}
}
