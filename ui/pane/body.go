package pane

import (
	"image"
	"slices"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/stream"
)

// Body is everything between the stage bar and the footer: one view at a time, and the waiting decision below it.
type Body struct {
	Live   *Live
	Review *Review
	Quoted *QuotedFiles

	stages  map[state.Stage]*listView
	summary *listView
	layout
}

// Showing is what the rest of the screen needs to know of the body.
type Showing struct {
	// Stage is the one whose detail is in view, or "".
	Stage          state.Stage
	Review, Zoomed bool
}

// NewBody returns a body that follows the run.
func NewBody() *Body {
	b := &Body{
		Live: newLive(), Review: newReview(), Quoted: &QuotedFiles{byPath: map[string][]byte{}},
		stages: map[state.Stage]*listView{}, summary: newRunSummary(),
	}
	for _, stage := range state.Stages {
		b.stages[stage] = newStageDetail(stage, b.Quoted)
	}
	b.followed = b.Live
	return b
}

// Showing says what is in view.
func (b *Body) Showing() Showing {
	showing := Showing{Review: b.reviewing(), Zoomed: b.zoomed}
	for stage, stageDetail := range b.stages {
		if b.current() == stageDetail {
			showing.Stage = stage
		}
	}
	return showing
}

func (b *Body) reviewing() bool { return b.current() == b.Review }

// Decision returns the pane of the waiting decision, or nil.
func (b *Body) Decision() *Decision { return b.decision }

// WasDrawn reports whether the body has been on the screen. Until then it can take no key.
func (b *Body) WasDrawn() bool { return len(b.windows) > 0 }

// Record takes note of an event that the run has already folded, and turns to the view that it calls for.
func (b *Body) Record(c Context, entry state.Entry) {
	b.Live.Feed.Record(entry, c.Run)
	b.Review.scope.record(c, entry.Event)
	switch event := entry.Event.(type) {
	case *state.Asked:
		if event.Kind == state.AskVerdict && b.followed != b.Review {
			b.Review.scope.reset()
		}
		evidence := b.prepareEvidence(c, event.Kind)
		stageDetail, isList := evidence.(*listView)
		if isList && evidence != b.current() {
			stageDetail.list.Rewind() // new evidence is read from its top
		}
		b.followed = evidence
	case *state.Answer, *state.Entered, *state.Opened:
		b.followed = b.Live
		b.Review.goTo = nil
		if c.Lane.Waiting != nil {
			b.followed = b.prepareEvidence(c, c.Lane.Waiting.Kind)
		}
	}
}

// prepareEvidence returns the view that a person reads to make a kind of decision.
// When the checker's objection is the evidence, the review is pointed at it.
func (b *Body) prepareEvidence(c Context, kind state.DecisionKind) bodyView {
	switch kind {
	case state.AskFrame:
		return b.stages[state.StageFrame]
	case state.AskContradiction:
		return b.stages[state.StageModel]
	case state.AskGate:
		return b.stages[state.StageGate]
	case state.AskVerdict:
		return b.Review
	case state.AskRegression:
		if objections := view.Objections(c.Run, c.Lane); len(objections) > 0 {
			b.Review.scope.kind = scopeSlice
			b.Review.goTo = &objections[0].Place
			return b.Review
		}
	}
	return b.Live
}

// SyncDecision keeps the decision's pane in step with the run, and reports whether a new decision has come into view.
func (b *Body) SyncDecision(c Context) bool {
	waiting := c.Waiting()
	if waiting == nil {
		b.decision = nil
		return false
	}
	if b.decision != nil && b.decision.Asked == waiting {
		return false
	}
	b.decision = newDecision(waiting)
	b.focusBareDecision()
	return true
}

// End turns to the summary, for a run that has ended.
func (b *Body) End() {
	b.decision = nil
	b.followed = b.summary
}

// Follow closes what the person opened, and goes back to the view that the run calls for.
func (b *Body) Follow() {
	b.show(b.followed)
	b.zoomed = false
	b.focusBareDecision()
}

// ShowStage opens a stage's detail.
func (b *Body) ShowStage(stage state.Stage) { b.show(b.stages[stage]) }

// OpenLog lays a page of a log over the present view.
func (b *Body) OpenLog(title string, feed *stream.Feed) { b.open(newLogView(title, feed)) }

// show replaces whatever the person had opened.
func (b *Body) show(v bodyView) {
	b.opened, b.focus = nil, nil
	b.Review.scope.picked = nil
	if v != b.followed {
		b.open(v)
	}
}

// closeView closes the last view that the person opened.
func (b *Body) closeView() {
	b.opened = b.opened[:len(b.opened)-1]
	b.focus = nil
	b.Review.scope.picked = nil
	if len(b.opened) == 0 {
		b.Follow()
	}
}

// Draw fills an area with the view and the decision. armed says whether the decision takes keys yet.
func (b *Body) Draw(c Context, area image.Rectangle, armed bool) []paint.Line {
	if b.decision == nil {
		return b.drawAbove(c, area, nil)
	}
	look := decisionLook{focused: b.decisionHasFocus(), zoomed: b.zoomed, armed: armed}
	return b.drawAbove(c, area, b.decision.draw(c, area, look))
}

// DrawWithDialog fills an area with the view, and a dialog's rows in place of the decision.
func (b *Body) DrawWithDialog(c Context, area image.Rectangle, dialogRows []paint.Line) []paint.Line {
	if b.decision != nil {
		b.decision.area = image.Rectangle{} // hidden, so the mouse cannot reach it
	}
	return b.drawAbove(c, area, dialogRows)
}

func (b *Body) drawAbove(c Context, area image.Rectangle, below []paint.Line) []paint.Line {
	area, _ = cutBottom(area, len(below))
	rows := b.drawView(c, area)
	b.Review.onScreen = b.reviewing()
	return append(rows, below...)
}

// TakeReads returns the actions that read what the views found missing when they were drawn.
func (b *Body) TakeReads() action.Action {
	return action.Batch{b.Review.takeRead(), b.Quoted.takeReads()}
}

// Hints names the keys that matter most here, first things first.
func (b *Body) Hints(c Context) []keys.Hint {
	var hints []keys.Hint
	if c.Run.Paused && !c.Ended {
		hints = append(hints, keys.Pause.Hint("go on"))
	}
	focused := b.focused()
	if focused.Searching() {
		hints = append(hints, keys.Note.Hint("next"), keys.PrevMatch.Hint("previous"), keys.Leave.Hint("clear"))
	}
	forTarget, hasTarget := targetHints(c, b.target())
	hints = append(hints, forTarget...)
	selectingInStream := focused == &b.Live.stream && !focused.Following
	if selectingInStream && !hasTarget {
		hints = append(hints, keys.Open.Hint("unfold"))
	}
	if b.decisionHasFocus() {
		hints = append(hints, b.decision.hints()...)
	} else {
		hints = append(hints, b.current().hints(c)...)
	}
	if len(b.opened) > 0 && !focused.Searching() {
		hints = slices.Insert(hints, min(len(hints), 2), keys.Leave.Hint("back"))
	}
	return hints
}

// WorkingKeys returns the key map with the bindings that would do nothing here disabled.
func (b *Body) WorkingKeys(c Context) keys.Map {
	return c.Keys.Only(func(binding keys.Binding) bool {
		switch binding.Scope {
		case keys.Deciding:
			return b.decision != nil && b.decision.Options.Index(binding.Action) >= 0
		case keys.Reviewing:
			return b.reviewing()
		case keys.Steering:
			return !c.Ended
		default:
			return true
		}
	})
}
