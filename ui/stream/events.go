package stream

import (
	"fmt"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Record adds what is said of an entry, which the run has already folded.
func (f *Feed) Record(entry state.Entry, run *state.Run) {
	for _, message := range view.Describe(run, entry, view.Screen) {
		if turn, starts := message.Subject.(*state.Turn); starts {
			f.startTurn(turn)
		} else {
			f.Add(messageItem(run, message))
		}
	}
	if _, ended := entry.Event.(*state.TurnEnded); ended {
		f.log, f.open = nil, nil
	}
}

// messageItem lays a message out. A subject that can be opened, or that a stage's page lists too, has a row of its own kind.
func messageItem(run *state.Run, message view.Message) scroll.Item {
	switch subject := message.Subject.(type) {
	case *state.Checked:
		return detail.Check(subject)
	case *state.Frozen:
		return detail.FrozenWork(subject)
	case *state.Regressed:
		return detail.WayBack(subject)
	case view.Finding:
		return detail.NewFinding(subject).Item(run)
	case *state.Round:
		line := paint.Cat(paint.Strong(fmt.Sprintf("round %d  ", subject.N)), detail.RoundLight(run, subject))
		return scroll.Item{Lead: paint.Accent("■ "), Text: line, Tail: paint.Muted("diff ▸"), Target: detail.RoundDiff(run, subject)}
	case *state.Decision:
		return markedItem(detail.Sign(message.Tone), paint.Cat(paint.Muted(string(subject.Kind)+"  "), detail.Answered(subject)))
	case *state.TurnEnded: // it edited locked files
		return markedItem(paint.Badge(themes.Warn, "LOCK"), messageLine(message))
	}
	return markedItem(detail.Sign(message.Tone), messageLine(message))
}

func markedItem(mark, line paint.Line) scroll.Item {
	return scroll.Item{Lead: paint.Cat(mark, paint.Space(1)), Text: line}
}

func messageLine(message view.Message) paint.Line {
	line := paint.In(detail.RoleOf(message.Tone), message.Text)
	switch message.Tone {
	case view.Neutral:
		line = paint.Plain(message.Text)
	case view.Good:
		line = line.Bold()
	}
	return paint.Join(paint.Space(1), line, paint.Accent(message.Names))
}

// startTurn rules off a turn's output. From here on each entry opens that turn's log.
func (f *Feed) startTurn(turn *state.Turn) {
	if !f.afterBlank() {
		f.Add(scroll.Item{})
	}
	f.log = new(detail.TurnLog(turn))
	f.fenced = false
	title := paint.Dotted(paint.Accent(string(turn.Role)).Bold(), paint.Muted(turn.Agent))
	if turn.Role == state.Maker {
		title = paint.Dotted(title, paint.Muted(fmt.Sprintf("round %d", turn.Round)))
	}
	f.Add(scroll.Item{Text: title, Tail: paint.Muted(fmt.Sprintf("turn %d ▸", turn.N)), Ruled: true, Target: *f.log})
}
