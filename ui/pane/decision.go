package pane

import (
	"image"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/widget"
)

// minWindowRows is the least that a window can be drawn in: its border and one row.
const minWindowRows = 3

// optionKeys are the options that have a key of their own. The rest take keys.Options in order.
var optionKeys = map[string]keys.Action{
	state.Approve: keys.Approve, state.Accept: keys.Approve, state.Permit: keys.Approve, state.Raise: keys.Approve,
	state.Reject: keys.Reject, state.Revise: keys.Reject, state.Deny: keys.Reject,
	state.Other: keys.Other, state.Stop: keys.Stop,
}

// decisionTitles are for the decisions whose kind is not title enough.
var decisionTitles = map[state.DecisionKind]string{
	state.AskQuestion: "The planner asks", state.AskFrame: "The plan", state.AskGate: "The gate",
	state.AskRegression: "Going back", state.AskEscape: "Escape hatch",
}

// Decision is the waiting decision and its options, below its evidence.
type Decision struct {
	Asked   *state.Decision
	Options widget.Options

	text *widget.List
	// area is where the whole box was last drawn, and optionsTop the screen row of the first option.
	area       image.Rectangle
	optionsTop int
}

// decisionLook is how a decision is to be drawn.
type decisionLook struct {
	focused, zoomed bool
	// armed is set once the decision has been in view long enough to take a key.
	armed bool
}

func newDecision(asked *state.Decision) *Decision {
	d := &Decision{Asked: asked, text: widget.NewList()}
	spareKeys := keys.Options
	for i, choice := range asked.Choices {
		option := widget.Option{Key: optionKeys[choice.Option], Effect: choice.Effect, Recommended: choice.Option == asked.Recommended}
		if option.Key == "" && len(spareKeys) > 0 {
			option.Key, spareKeys = spareKeys[0], spareKeys[1:]
		}
		if asked.Kind != state.AskQuestion { // a question's options are only numbers
			option.Name = choice.Option
		}
		if option.Recommended {
			d.Options.Marked = i
		}
		d.Options.All = append(d.Options.All, option)
	}
	return d
}

func (d *Decision) window() *scroll.View { return &d.text.View }

// fits reports whether all of the text is in view.
func (d *Decision) fits() bool { return !d.text.More() && d.text.Top() == 0 }

// press answers with the option that has the key, and reports whether there is one.
// unsent are the review's comments, which an answer to a verdict sends or discards.
func (d *Decision) press(pressed keys.Action, armed bool, unsent []*state.Comment) (action.Action, bool) {
	i := d.Options.Index(pressed)
	if i < 0 {
		return nil, false
	}
	choice := d.Asked.Choices[i]
	if choice.NeedsText && armed {
		return d.answer(choice, unsent), true // this only opens a prompt, and the reason may follow at once
	}
	if pressed == keys.Confirm && !choice.NeedsText {
		choice.Prompt = "" // enter does not stop for optional words
	}
	return action.Deliberate{Action: d.answer(choice, unsent)}, true
}

func (d *Decision) answer(choice state.Choice, unsent []*state.Comment) action.Action {
	id := d.Asked.ID
	send := func(text string) action.Action {
		return action.Send{Command: state.Answer{ID: id, Option: choice.Option, Text: text}, Taken: action.Follow{}}
	}
	commentsAtStake := d.Asked.Kind == state.AskVerdict && len(unsent) > 0
	switch {
	case commentsAtStake && choice.Option == state.Reject:
		return dialog.SendComments(unsent)
	case choice.Prompt != "" || choice.NeedsText:
		return dialog.Open{Dialog: &dialog.Prompt{
			Title: choice.Prompt, About: d.Asked.Text, Placeholder: choice.Effect, Optional: !choice.NeedsText, DecisionID: id, Submit: send,
		}}
	case commentsAtStake && choice.Option != state.Stop: // a stopped run can be resumed, with its comments
		return dialog.DiscardComments(unsent, optionKeys[choice.Option], choice.Option, send(""))
	default:
		return send("")
	}
}

// moveDown goes down the text, and from its end through the options.
func (d *Decision) moveDown() {
	switch {
	case !d.text.Pointing:
		d.Options.Move(1)
	case d.text.More() || d.text.Cursor() < d.text.Len()-1:
		d.text.Move(keys.Down)
	default:
		d.text.Pointing = false
	}
}

// moveUp goes up the options, and from the first of them up the text.
func (d *Decision) moveUp() {
	switch {
	case d.text.Pointing:
		d.text.Move(keys.Up)
	case d.Options.Marked > 0:
		d.Options.Move(-1)
	case d.text.Len() > 1:
		d.text.Point(max(d.text.Cursor(), 1))
	}
}

// draw returns the box for the foot of the body.
func (d *Decision) draw(c Context, body image.Rectangle, look decisionLook) []paint.Line {
	d.text.Refresh(c.Version, func() []scroll.Item { return detail.Decision(c.Run, d.Asked, c.Keys.Key(d.recommended().Key)) })
	width := body.Dx() - paint.Margins
	room := d.room(body, look)
	// The text keeps up to three rows, unless the options would then not have a row each.
	optionRoom := max(room-d.text.RowCount(width, 3), min(len(d.Options.All), room-1))
	options := d.Options.Rows(c.Keys, width, optionRoom, look.armed)

	textHeight := d.text.RowCount(width, room-len(options))
	rows := d.text.View.Rows(width, textHeight, look.focused)
	hasSpareRow := c.Height >= roomyHeight && textHeight+len(options) < room
	switch {
	case hasSpareRow:
		rows = append(rows, nil)
	case textHeight > 4: // a long text gives up a row to set it off from the options
		rows = d.text.View.Rows(width, textHeight-1, look.focused)
		rows = append(rows, paint.Cat(paint.Space(1), paint.Rule(themes.Border, "─", width)))
	}
	for _, row := range options {
		rows = append(rows, paint.Cat(paint.Space(1), row))
	}
	leftAbove := body.Dy() - len(rows) - 2
	if leftAbove < minWindowRows {
		rows = slices.Insert(rows, textHeight, make([]paint.Line, leftAbove)...)
	}
	_, d.area = cutBottom(body, len(rows)+2)
	d.optionsTop = d.area.Max.Y - 1 - len(options)
	return d.box(c, look).Draw(rows, body.Dx(), len(rows)+2)
}

// room is how many rows the text and the options may take. The evidence above keeps half of the body,
// unless the decision is where the person is reading.
func (d *Decision) room(body image.Rectangle, look decisionLook) int {
	whole := body.Dy() - 2
	if !look.focused {
		return min(max(body.Dy()/2-2, len(d.Options.All)+3), whole)
	}
	needed := d.text.RowCount(body.Dx()-paint.Margins, whole) + len(d.Options.All)
	if !look.zoomed && needed <= whole-minWindowRows {
		return whole - minWindowRows
	}
	return whole
}

func (d *Decision) box(c Context, look decisionLook) paint.Box {
	title, named := decisionTitles[d.Asked.Kind]
	if !named {
		title = words.Capitalize(d.Asked.Kind)
	}
	box := paint.Box{Title: paint.Warn("● " + title).Bold(), Edge: themes.Warn, Heavy: look.focused, Flush: true}
	marked := d.Options.All[d.Options.Marked]
	switch {
	case !look.armed:
		box.Foot = paint.Muted("one moment…")
	case marked.Name != "":
		box.Foot = widget.Hints(c.Keys, keys.Confirm.Hint(marked.Name))
	default:
		box.Foot = widget.Hints(c.Keys, keys.Confirm.Hint("takes "+c.Keys.Key(marked.Key)))
	}
	switch {
	case d.text.More() && look.focused:
		box.Note = widget.Hints(c.Keys, keys.HalfDown.Hint("more ↓"))
	case d.text.More():
		box.Note = widget.Hints(c.Keys, keys.NextPane.Hint("more ↓"))
	case d.Asked.Kind == state.AskVerdict:
		box.Note = detail.Tally(c.Run, c.Lane.Slice)
	}
	return box
}

// recommended returns the recommended option, or else the first.
func (d *Decision) recommended() widget.Option {
	i := slices.IndexFunc(d.Options.All, func(option widget.Option) bool { return option.Recommended })
	return d.Options.All[max(i, 0)]
}

func (d *Decision) hints() []keys.Hint {
	return []keys.Hint{keys.Down.Hint("choose"), keys.NextPane.Hint("evidence"), keys.Stages[0].Hint("stage"), keys.Diff.Hint("diff")}
}
