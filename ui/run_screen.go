package ui

import (
	"context"
	"image"
	"slices"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/diffview"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/pane"
	"loopgate/ui/widget"
)

// justEnded is how lately a run must have ended for the person to be notified. Otherwise it ended before the screen opened.
const justEnded = 3 * time.Second

// ownership says what leaving a run's screen does to the run.
type ownership struct {
	// attached is set when another process has the run, so that leaving does not stop it.
	attached  bool
	canDetach bool
}

// exit is how the person left a run's screen, if that was not by an ordinary quit.
type exit int

const (
	// exitDetached leaves the run going.
	exitDetached exit = iota + 1
	// exitForced does not wait for the run to stop.
	exitForced
)

// runScreen shows one run, and holds all that the program knows of it.
type runScreen struct {
	screenBase
	ownership
	connection *connection

	run *state.Run
	// version changes whenever what the panes draw from has changed.
	version   int
	lastHeard time.Time
	// ended is set once Drive has returned, and stopping from when the person asks for that.
	ended, stopping bool
	exit            exit

	stageBar pane.StageBar
	body     *pane.Body

	debounce keyDebounce
	ticker   ticker
	drafts   *drafts
	// abandoned are the prompts that were open when the person quit. Their drafts are still kept.
	abandoned []*dialog.Prompt
	// keyPressed is set by the first key, after which there is no reminder of drafts.
	keyPressed bool
	// sending counts the commands that the run has not yet taken or refused.
	sending      int
	highlighting bool
}

// highlightedMsg brings a piece of the diff that has been coloured.
type highlightedMsg struct{ job *diffview.Job }

func newRunScreen(ctx context.Context, t *terminal, run *connection, owned ownership) *runScreen {
	base := newScreenBase(ctx, t)
	return &runScreen{
		screenBase: base, ownership: owned, connection: run,
		// An empty start lets the first frame be drawn before the journal is read.
		run:      state.Fold([]state.Entry{{At: time.Now(), Event: &state.Started{}}}),
		body:     pane.NewBody(),
		debounce: keyDebounce{tasks: base.tasks},
		ticker:   ticker{tasks: base.tasks, spinner: widget.NewSpinner()},
		drafts:   newDrafts(base.tasks, run.session.Dir()),
	}
}

// start reads the drafts. The run's updates are taken only after that, so that the first of them can remind of the drafts.
func (s *runScreen) start() {
	if isOn(s.terminal.options.Screen.Notifications) {
		s.toTerminal(tea.RequestNotificationSupport)
	}
	s.drafts.read()
}

// context is what the panes are told. This is the one place that chooses the lane to show.
func (s *runScreen) context() pane.Context {
	return pane.Context{
		Run: s.run, Lane: s.run.Focus(), Version: s.version, Ended: s.ended, LastHeard: s.lastHeard,
		Keys: s.terminal.keys, Width: s.terminal.width, Height: s.terminal.height, Spinner: s.ticker.spinner.Frame(),
	}
}

func (s *runScreen) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		s.do(s.press(msg))
	case tea.PasteMsg:
		s.paste(msg.Content)
	case tea.MouseClickMsg:
		s.do(s.click(msg))
	case tea.MouseWheelMsg:
		s.wheel(msg)
	case updatesMsg:
		s.receive(msg)
	case spinner.TickMsg:
		s.ticker.tick(s.context(), msg)
	case armedMsg: // it only calls for a new frame
	case quietMsg:
		s.do(s.debounce.resolve(msg))
	case draftsReadMsg:
		for _, comment := range s.drafts.restore(msg) {
			s.body.Review.SetComment(comment, comment.Text)
		}
		s.background(s.connection.nextUpdates(s.ctx))
	case draftsSavedMsg:
		s.do(s.drafts.saved(msg))
		if msg.err != nil {
			return // the next message tries again, since trying now would never end
		}
	default:
		s.takeReply(msg)
	}
	s.drafts.save(s.body.Review.Comments(), slices.Concat(s.abandoned, s.dialogs.Prompts()), s.sending > 0)
}

// takeReply takes the result of an action that was carried out off the update loop.
func (s *runScreen) takeReply(msg tea.Msg) {
	switch msg := msg.(type) {
	case sentMsg:
		s.sending--
		s.do(msg.then)
	case diffReadMsg:
		stillWanted := s.body.Review.SetFiles(msg.request, msg.files)
		if stillWanted && msg.err != nil {
			s.do(action.ShowError{Err: msg.err})
		}
	case highlightedMsg:
		s.highlighting = false
		msg.job.Apply()
		s.body.Review.Diff.Repaint()
	case fileReadMsg:
		s.body.Quoted.Set(msg.path, msg.content)
		s.version++
	case logReadMsg:
		s.body.OpenLog(msg.title, msg.feed)
	case fileEdited:
		s.debounce.restart()
		s.drafts.forget(editDraftKey(msg.request))
		s.do(msg.send(s.terminal.keys))
	default:
		s.do(msg)
	}
}

// receive takes a batch of the run's events and output.
func (s *runScreen) receive(batch updatesMsg) {
	for _, u := range batch.updates {
		switch {
		case u.entry.Event != nil:
			s.fold(u.entry)
		case u.output != nil:
			s.body.Live.Feed.Output(*u.output)
		default:
			s.body.Live.Feed.Skipped()
		}
	}
	s.body.Live.Trim()
	s.lastHeard = time.Now()
	c := s.context()
	if s.body.SyncDecision(c) {
		s.debounce.restart()
		if !s.run.Unattended {
			s.toTerminal(s.terminal.notification("loopgate waits for you", c.Waiting().Text))
		}
	}
	if !s.keyPressed {
		if reminder := s.drafts.reminder(c, len(s.body.Review.Comments())); reminder != nil {
			s.footer.Show(reminder)
		}
	}
	s.ticker.wake(c)
	if batch.last {
		s.end()
	} else {
		s.background(s.connection.nextUpdates(s.ctx))
	}
}

func (s *runScreen) fold(entry state.Entry) {
	if _, first := entry.Event.(*state.Started); first {
		s.run = &state.Run{}
	}
	s.run.Apply(entry)
	s.version++
	s.body.Record(s.context(), entry)
	s.stageBar.Record(entry.Event)
}

// end follows Drive's return. When the run has nothing to show, the screen closes, because the caller's message is the better one.
func (s *runScreen) end() {
	s.ended = true
	s.version++
	s.body.End()
	failedAtWork := s.run.Error != nil && len(s.run.Turns) > 0
	hasSomethingToShow := s.run.Result != nil || failedAtWork
	switch {
	case s.stopping || !hasSomethingToShow:
		s.finished = true
	case time.Since(s.run.LastAt) > justEnded:
	case s.run.Error != nil:
		s.toTerminal(s.terminal.notification("loopgate stopped", s.run.Error.Text))
	default:
		s.toTerminal(s.terminal.notification("loopgate: "+string(s.run.Result.Status), s.run.Title()))
	}
}

func (s *runScreen) draw() ([]paint.Line, *tea.Cursor) {
	c := s.context()
	rows := []paint.Line{pane.Header(c)}
	rows = append(rows, s.stageBar.Draw(c, len(rows), s.body.Showing())...)
	area := image.Rect(0, len(rows), c.Width, c.Height-1)
	content := pane.FooterContent{Badge: pane.StatusBadge(c, s.stopping)}
	if top := s.dialogs.Top(); top != nil {
		rows = append(rows, s.body.DrawWithDialog(c, area, top.Draw(c.Keys, area))...)
		content.Hints = top.Hints()
	} else {
		rows = append(rows, s.body.Draw(c, area, s.debounce.armed())...)
		content.Hints = s.body.Hints(c)
		content.Pinned = []keys.Hint{keys.Help.Hint("help"), keys.Quit.Hint("quit")}
	}
	s.do(s.body.TakeReads())
	s.highlightNext()
	footer := s.footer.Draw(c.Keys, c.Width, content) // a long message covers the rows above it
	return append(rows[:c.Height-len(footer)], footer...), s.dialogs.Cursor()
}

// highlightNext colours the next piece of the diff. One at a time leaves a core for the keys.
func (s *runScreen) highlightNext() {
	if s.highlighting {
		return
	}
	job := s.body.Review.Diff.Job()
	if job == nil {
		return
	}
	s.highlighting = true
	s.background(func() tea.Msg {
		job.Run()
		return highlightedMsg{job}
	})
}

func (s *runScreen) title() string { return pane.WindowTitle(s.context()) }

func (s *runScreen) isSaving() bool { return s.drafts.saving && s.exit != exitForced }
