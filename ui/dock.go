package ui

import (
	"image"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// optionKeys are the options that have a key of their own. The rest are lettered in order.
var optionKeys = map[string]keys.Action{
	state.Approve: keys.Approve, state.Accept: keys.Approve, state.Permit: keys.Approve, state.Raise: keys.Approve,
	state.Reject: keys.Reject, state.Revise: keys.Reject, state.Deny: keys.Reject,
	state.Other: keys.Other, state.Stop: keys.Stop,
}

var decisionTitles = map[state.DecisionKind]string{
	state.AskQuestion: "The planner asks", state.AskFrame: "The plan", state.AskGate: "The gate",
	state.AskRegression: "Going back", state.AskEscape: "Escape hatch",
}

// dock is the waiting decision, below its evidence.
type dock struct {
	*list
	choices
	app      *app
	decision *state.Decision
	// area is the whole box, and optionsTop the screen row of the first option.
	area       image.Rectangle
	optionsTop int
}

// seatDecision keeps the dock in step with the run.
func (a *app) seatDecision() {
	waiting := a.run.Focus().Waiting
	if waiting == nil {
		a.dock = nil
	}
	if waiting == nil || a.dock != nil && a.dock.decision == waiting {
		return
	}
	d := &dock{list: newList(), app: a, decision: waiting}
	letters := keys.Options
	for i, choice := range waiting.Choices {
		o := option{action: optionKeys[choice.Option], name: choice.Option, effect: choice.Effect, take: func() { d.take(choice) }}
		if o.action == "" && len(letters) > 0 {
			o.action, letters = letters[0], letters[1:]
		}
		if waiting.Kind == state.AskQuestion {
			o.name = ""
		}
		if o.recommended = choice.Option == waiting.Recommended; o.recommended {
			d.marked = i
		}
		d.options = append(d.options, o)
	}
	if a.dock = d; !d.hasEvidence() && len(a.opened) == 0 {
		a.focus = &d.View
	}
	a.guard.disarm(a.shell)
	if !a.run.Unattended {
		a.notify("loopgate waits for you", waiting.Text)
	}
}

// hasEvidence reports whether the decision is about a view that the person reads first.
func (d *dock) hasEvidence() bool {
	return slices.Contains([]state.DecisionKind{state.AskFrame, state.AskGate, state.AskVerdict}, d.decision.Kind)
}

// press takes a deciding key, and reports whether it was one of this decision's.
func (d *dock) press(action keys.Action) bool {
	i := d.byKey(action)
	if i < 0 {
		return false
	}
	a, choice := d.app, d.decision.Choices[i]
	switch {
	case choice.NeedsText && a.guard.armed():
		d.take(choice) // it only opens a prompt, and the reason may follow at once
	case action == keys.Confirm && !choice.NeedsText:
		choice.Prompt = ""
		fallthrough
	default:
		a.guard.pass(a.shell, func() { d.take(choice) })
	}
	return true
}

func (d *dock) take(choice state.Choice) {
	a := d.app
	answer := func(text string, refused func(error)) {
		a.send(state.Answer{ID: d.decision.ID, Option: choice.Option, Text: text}, a.follow, refused)
	}
	switch verdict := d.decision.Kind == state.AskVerdict; {
	case verdict && choice.Option == state.Reject && len(a.review.comments) > 0:
		a.review.sendComments()
	case choice.Prompt != "" || choice.NeedsText:
		a.ask(&prompt{title: choice.Prompt, about: d.decision.Text, placeholder: choice.Effect, optional: !choice.NeedsText, decision: d.decision.ID, submit: answer})
	case verdict && choice.Option != state.Stop: // a stopped run can be resumed, with its comments
		a.review.discarding(optionKeys[choice.Option], choice.Option, func() { answer("", nil) })
	default:
		answer("", nil)
	}
}

// move goes through the options. Above the first of them, it goes on up the text.
func (d *dock) move(action keys.Action) {
	switch {
	case action == keys.Down && d.Pointing && (d.More() || d.Cursor() < d.Len()-1):
		d.Move(action)
	case action == keys.Down && d.Pointing:
		d.Pointing = false
	case action == keys.Down:
		d.choices.move(1)
	case action == keys.Up && !d.Pointing && d.marked > 0:
		d.choices.move(-1)
	case action == keys.Up && !d.Pointing:
		if d.Len() > 1 {
			d.Point(max(d.Cursor(), 1))
		}
	default:
		d.Move(action)
	}
}

func (d *dock) draw(body image.Rectangle) []paint.Line {
	a, width := d.app, body.Dx()-paint.Margins
	d.refresh(a.version, func() []scroll.Item { return detail.Decision(a.run, d.decision, d.recommendedKey()) })
	focused, armed := a.dockFocused(), a.guard.armed()
	// The dock leaves the evidence above it half of the room, unless the dock is where the person is reading.
	room := max(body.Dy()/2-2, len(d.options)+3)
	if focused {
		room = body.Dy() - 2
		if !a.zoomed && d.rowCount(width, room)+len(d.options) <= room-3 {
			room -= 3
		}
	}
	room = min(room, body.Dy()-2)
	options := d.rows(a.shell, width, max(room-d.rowCount(width, 3), min(len(d.options), room-1)), armed)
	height := d.rowCount(width, room-len(options))
	rows := d.View.Rows(width, height, focused)
	if a.height >= roomyHeight && height+len(options) < room {
		rows = append(rows, nil)
	} else if height > 4 { // a long text gives a row to set it off from the options
		rows = append(d.View.Rows(width, height-1, focused), paint.Cat(paint.Space(1), paint.Rule(themes.Border, "─", width)))
	}
	for _, row := range options {
		rows = append(rows, paint.Cat(paint.Space(1), row))
	}
	if spare := body.Dy() - len(rows) - 2; spare < 3 { // too little for a pane
		rows = slices.Insert(rows, height, make([]paint.Line, spare)...)
	}
	_, d.area = cutBottom(body, len(rows)+2)
	d.optionsTop = d.area.Max.Y - 1 - len(options)
	return d.box(focused, armed).Draw(rows, body.Dx(), len(rows)+2)
}

func (d *dock) box(focused, armed bool) paint.Box {
	title, named := decisionTitles[d.decision.Kind]
	if !named {
		title = words.Capitalize(d.decision.Kind)
	}
	box := paint.Box{Title: paint.Warn("● " + title).Bold(), Edge: themes.Warn, Heavy: focused, Flush: true, Foot: paint.Muted("one moment…")}
	if marked := d.options[d.marked]; armed && marked.name != "" {
		box.Foot = d.app.hintLine([]keys.Hint{hint(keys.Confirm, marked.name)})
	} else if armed {
		box.Foot = d.app.hintLine([]keys.Hint{hint(keys.Confirm, "takes "+d.app.keys.Key(marked.action))})
	}
	if d.decision.Kind == state.AskVerdict {
		box.Note = detail.Tally(d.app.run, d.app.run.Focus().Slice)
	}
	if d.More() && focused {
		box.Note = d.app.hintLine([]keys.Hint{hint(keys.HalfDown, "more ↓")})
	} else if d.More() {
		box.Note = d.app.hintLine([]keys.Hint{hint(keys.NextPane, "more ↓")})
	}
	return box
}

func (d *dock) recommendedKey() string {
	i := slices.IndexFunc(d.options, func(o option) bool { return o.recommended })
	return d.app.keys.Key(d.options[max(i, 0)].action)
}
