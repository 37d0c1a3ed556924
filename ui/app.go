package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	runview "loopgate/loop/view"
	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/scroll"
	"loopgate/ui/stream"
	"loopgate/ui/text"
)

// The spinner and the clock slow down as a step stays quiet, so that a long wait costs almost nothing.
const (
	livelyTick = 120 * time.Millisecond
	livelyFor  = 3 * time.Second
	quietTick  = 5 * time.Second
	quietAfter = 10 * time.Second
)

// app is the page for one run.
type app struct {
	*shell
	ctx     context.Context
	session Session
	inbox   *inbox
	run     *state.Run
	// version counts the run's events, so that a list knows when it is stale.
	version int
	// wayBack is the regression that no commit has yet made good.
	wayBack *state.Regressed

	live    *liveView
	stages  []*listView
	summary *listView
	review  *reviewView
	// followed is the view that the run calls for. The person's own, opened, lie over it.
	followed view
	opened   []view
	dock     *dock
	dialogs  []dialog
	unsent   unsent
	layout

	guard guard
	// sent closes when the last command has been answered.
	sent chan struct{}

	spin      int
	ticks     int
	lastHeard time.Time
	lively    bool

	stop                    context.CancelFunc
	ended, quitting, forced bool
	// detaching is set when the screen closes and the run goes on.
	detaching bool
}

func newApp(ctx context.Context, s *shell, session Session, stop context.CancelFunc) *app {
	a := &app{shell: s, ctx: ctx, session: session, stop: stop, inbox: newInbox(), sent: make(chan struct{})}
	close(a.sent)
	// An empty start lets the first frame be drawn before the journal is read.
	a.run = state.Fold([]state.Entry{{At: time.Now(), Event: &state.Started{}}})
	a.live, a.review = newLiveView(a, &stream.Feed{}), newReviewView(a)
	a.stages, a.summary = newStageViews(a), newSummaryView(a)
	a.followed = a.live
	a.restoreUnsent()
	return a
}

func (a *app) start() {
	if on(a.options.Screen.Notifications) {
		a.queue(tea.RequestNotificationSupport)
	}
	a.listen()
}

func (a *app) listen() {
	a.background(func() resume {
		letters, closed := a.inbox.take(a.ctx)
		return func() {
			a.receive(letters)
			if closed {
				a.finish()
			} else {
				a.listen()
			}
		}
	})
}

func (a *app) receive(letters []letter) {
	for _, l := range letters {
		switch {
		case l.entry.Event != nil:
			a.fold(l.entry)
		case l.output != nil:
			a.live.feed.Output(*l.output)
		default:
			a.live.feed.Skipped()
		}
	}
	a.live.stream.Shift(-a.live.feed.Trim())
	a.seatDecision()
	a.remindOfUnsent()
	if a.lastHeard = time.Now(); !a.lively {
		a.tick()
	}
}

func (a *app) fold(entry state.Entry) {
	if _, first := entry.Event.(*state.Started); first {
		a.run = &state.Run{}
	}
	a.run.Apply(entry)
	a.version++
	a.live.feed.Record(entry, a.run)
	a.review.record(entry.Event)
	switch event := entry.Event.(type) {
	case *state.Asked:
		evidence := a.evidenceFor(event.Kind)
		if page, listed := evidence.(*listView); listed && evidence != a.current() {
			page.View = scroll.View{Source: page.Source} // new evidence is read from its top
		}
		a.followed = evidence
	case *state.Answer, *state.Entered, *state.Opened:
		if a.followed, a.review.place = a.live, nil; a.run.Focus().Waiting != nil {
			a.followed = a.evidenceFor(a.run.Focus().Waiting.Kind)
		}
	case *state.Regressed:
		a.wayBack = event
	case *state.Committed:
		a.wayBack = nil
	}
}

func (a *app) evidenceFor(kind state.DecisionKind) view {
	switch kind {
	case state.AskFrame:
		return a.stageView(state.StageFrame)
	case state.AskContradiction:
		return a.stageView(state.StageModel)
	case state.AskGate:
		return a.stageView(state.StageGate)
	case state.AskVerdict:
		return a.review
	}
	if objections := runview.Objections(a.run, a.run.Focus()); kind == state.AskRegression && len(objections) > 0 {
		a.review.kind, a.review.place = scopeSlice, &objections[0].Place
		return a.review
	}
	return a.live
}

func (a *app) stageView(stage state.Stage) *listView { return a.stages[stage.Number()-1] }

// finish follows Drive's return. With nothing to show for it, the caller's message is the better one.
func (a *app) finish() {
	a.ended, a.dock, a.followed = true, nil, a.summary
	a.version++
	switch {
	case a.quitting || a.run.Result == nil && (a.run.Error == nil || len(a.run.Turns) == 0):
		a.queue(tea.Quit)
	case time.Since(a.run.LastAt) > livelyFor: // it had ended before this screen opened
	case a.run.Error != nil:
		a.notify("loopgate stopped", a.run.Error.Text)
	default:
		a.notify("loopgate: "+string(a.run.Result.Status), a.run.Goal())
	}
}

func (a *app) busy() bool { return !a.ended && a.run.Ticking() }

// tick keeps the spinner and the clock going, and stops when the run does.
func (a *app) tick() {
	a.ticks++
	if a.lively = a.busy() && time.Since(a.lastHeard) < livelyFor; !a.busy() && (a.ended || a.run.Focus().Sleep == nil) {
		return
	}
	mine, delay := a.ticks, time.Second-a.elapsed()%time.Second
	if a.lively {
		delay = livelyTick
	} else if sleep := a.run.Focus().Sleep; sleep != nil && time.Until(sleep.Until) < time.Hour {
		delay = time.Second
	} else if quiet := time.Since(a.lastHeard); quiet >= quietAfter {
		delay = quietTick - quiet%quietTick
	}
	a.after(delay, func() {
		if mine == a.ticks {
			a.spin++
			a.tick()
		}
	})
}

func (a *app) elapsed() time.Duration {
	if a.busy() {
		return a.run.Elapsed + max(time.Since(a.run.LastAt), 0)
	}
	return a.run.Elapsed
}

// send delivers commands in order, off the update loop. Either callback may be nil.
func (a *app) send(command state.Command, taken func(), refused func(error)) {
	if refused == nil {
		refused = a.complain
	}
	earlier, done := a.sent, make(chan struct{})
	a.sent = done
	a.unsent.sending++
	a.background(func() resume {
		defer close(done)
		<-earlier
		err := a.session.Send(command)
		return func() {
			a.unsent.sending--
			if err != nil {
				refused(err)
			} else if taken != nil {
				taken()
			}
		}
	})
}

func (a *app) title() string {
	name := "loopgate: " + text.Head(a.run.Goal(), 200)
	switch {
	case a.dock != nil:
		return "● " + name
	case a.ended && a.run.Result != nil:
		words, _ := detail.Status(a.run.Result.Status)
		return words + " " + name
	default:
		return name
	}
}
