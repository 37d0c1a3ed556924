package ui

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"loopgate/themes"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

const (
	minWidth  = 50
	minHeight = 16
	// frameRate bounds the wait between a key and its frame. The renderer sleeps when nothing changes.
	frameRate = 120
)

// page is a whole screen: a run, or the home screen.
type page interface {
	start()
	press(key tea.KeyPressMsg)
	paste(text string)
	point(mouse tea.Mouse)
	// settle follows each message, before the frame is drawn.
	settle()
	// draw returns exactly the shell's size.
	draw() []paint.Line
	title() string
}

// shell is the Bubble Tea model. It holds what is known of the terminal, and hands the rest to a page.
type shell struct {
	options Options
	keys    keys.Map
	themes  themes.Pair
	page    page

	width, height int
	profile       colorprofile.Profile
	light, mouse  bool
	painter       *paint.Painter
	notifier

	toast  toast
	cursor *tea.Cursor
	frame  string
	// queued gathers the commands of one update.
	queued []tea.Cmd
}

// resume is a message that carries on, in the update loop, from work done off it.
type resume func()

func newShell(options Options) (*shell, error) {
	pair, bindings, err := options.load()
	s := &shell{options: options, keys: bindings, themes: pair, mouse: on(options.Screen.Mouse)}
	s.choosePainter()
	return s, err
}

// show runs the page until it quits, ctx ends or a signal comes. It always gives the terminal back.
func (s *shell) show(ctx context.Context, p page) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGTERM)
	defer stop()
	s.page = p
	_, err := tea.NewProgram(s, tea.WithContext(ctx), tea.WithFPS(frameRate)).Run()
	if !errors.Is(err, tea.ErrProgramPanic) && (ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted)) {
		return nil
	}
	return err
}

func (s *shell) queue(cmd tea.Cmd) { s.queued = append(s.queued, cmd) }

// background does work off the update loop, and then what it returns on the loop.
func (s *shell) background(work func() resume) {
	s.queue(func() (then tea.Msg) {
		// Bubble Tea may exit before it has printed a command's panic; it never does with the update loop's.
		defer func() {
			if cause := recover(); cause != nil {
				report := fmt.Sprintf("%v\n%s", cause, debug.Stack())
				then = resume(func() { panic(report) })
			}
		}()
		return work()
	})
}

func (s *shell) after(delay time.Duration, then resume) {
	s.queue(tea.Tick(delay, func(time.Time) tea.Msg { return then }))
}

func (s *shell) flush() tea.Cmd {
	queued := s.queued
	s.queued = nil
	return tea.Batch(queued...)
}

func (s *shell) Init() tea.Cmd {
	s.queue(tea.RequestBackgroundColor)
	s.page.start()
	return s.flush()
}

func (s *shell) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case resume:
		if msg != nil {
			msg()
		}
	case tea.KeyPressMsg:
		s.toast, s.lastPress = toast{}, time.Now()
		s.page.press(msg)
	case tea.PasteMsg:
		s.page.paste(msg.Content)
	case tea.MouseClickMsg:
		s.page.point(msg.Mouse())
	case tea.MouseWheelMsg:
		s.page.point(msg.Mouse())
	case tea.WindowSizeMsg:
		s.width, s.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		s.profile = msg.Profile
		s.choosePainter()
	case tea.BackgroundColorMsg:
		s.light = !msg.IsDark()
		s.choosePainter()
	default:
		s.hear(msg)
		return s, nil
	}
	s.page.settle()
	// Drawing here, not in View, lets a pane ask for what it found missing.
	s.redraw()
	return s, s.flush()
}

func (s *shell) choosePainter() {
	theme, profile := s.themes.Dark, s.profile
	if s.light {
		theme = s.themes.Light
	}
	if s.options.NoColor {
		profile = colorprofile.ASCII
	}
	s.painter = paint.NewPainter(theme, profile, s.options.Screen.ASCII)
}

func (s *shell) cramped() bool { return s.width < minWidth || s.height < minHeight }

func (s *shell) redraw() {
	s.cursor = nil
	if s.cramped() {
		notice := paint.Warn("loopgate needs 50x16 or more. Make the window larger, or press ctrl+c.")
		s.frame = s.painter.Render(paint.Block(notice.Wrap(s.width), s.width, s.height))
		return
	}
	s.frame = s.painter.Render(s.page.draw())
}

func (s *shell) View() tea.View {
	view := tea.NewView(s.frame)
	view.AltScreen, view.ReportFocus, view.Cursor = true, true, s.cursor
	view.WindowTitle = paint.Plain(s.page.title()).Cut(80).String()
	if s.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

// common carries out the actions that every page has, and reports whether this was one.
func (s *shell) common(action keys.Action) bool {
	switch action {
	case keys.Suspend:
		s.queue(tea.Suspend)
	case keys.Mouse:
		if s.mouse = !s.mouse; s.mouse {
			s.tell("The mouse is on.")
		} else {
			s.tell("The mouse is off, so the terminal selects text.")
		}
	default:
		return false
	}
	return true
}
