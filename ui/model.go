// Package ui wires the screen together, and holds no rule of the method.
//
// The root model knows the terminal, and shows one screen at a time: the home screen, or a run's. A run's screen folds
// the run's events, hands keys to its panes (ui/pane) and dialogs (ui/dialog), and carries out the actions (ui/action)
// that they return. Whatever reads or writes runs off the update loop, and comes back as a message to the screen that asked.
package ui

import (
	"context"
	"errors"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"loopgate/themes"
	"loopgate/ui/paint"
)

const (
	// frameRate bounds the wait between a key and its frame. The renderer sleeps when nothing changes.
	frameRate     = 120
	maxTitleWidth = 80
)

// model is the root Bubble Tea model.
type model struct {
	terminal *terminal
	screen   screen
	// next returns the screen to show once one has finished, or nil to end the program.
	next func(finished screen) screen

	themes  themes.Pair
	profile colorprofile.Profile
	light   bool
	painter *paint.Painter

	// frame and cursor are what the terminal shows.
	frame  string
	cursor *tea.Cursor
}

// newModel returns a model that ends the program when its first screen finishes.
func newModel(options Options) (*model, error) {
	pair, keyMap, err := options.load()
	if err != nil {
		return nil, err
	}
	m := &model{
		terminal: &terminal{options: options, keys: keyMap, mouse: isOn(options.Screen.Mouse)},
		next:     func(screen) screen { return nil },
		themes:   pair,
	}
	m.choosePainter()
	return m, nil
}

// run shows screens, from the first, until none is left, ctx ends or a signal comes. It always gives the terminal back.
func (m *model) run(ctx context.Context, first screen) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGTERM)
	defer stop()
	m.screen = first
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithFPS(frameRate)).Run()
	m.screen.base().close()
	interrupted := ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted)
	if interrupted && !errors.Is(err, tea.ErrProgramPanic) {
		return nil
	}
	return err
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd {
	m.screen.start()
	return tea.Batch(tea.RequestBackgroundColor, m.screen.base().flush())
}

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case panicMsg:
		panic(string(msg))
	case replyMsg:
		if msg.to != m.screen.base().tasks {
			return m, nil // its screen is no longer shown
		}
		m.screen.update(msg.body)
	case tea.KeyPressMsg:
		m.terminal.presence.lastPress = time.Now()
		m.screen.base().footer.Clear()
		m.screen.update(msg)
	case tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg:
		m.screen.update(msg)
	case tea.WindowSizeMsg:
		m.terminal.width, m.terminal.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		m.profile = msg.Profile
		m.choosePainter()
	case tea.BackgroundColorMsg:
		m.light = !msg.IsDark()
		m.choosePainter()
	default:
		m.terminal.presence.update(msg)
		return m, nil
	}
	// Drawing here, and not in View, lets a pane ask for what it found missing.
	m.redraw()
	return m, m.nextCommands()
}

// nextCommands returns what the screen has queued. If the screen has finished, the next one takes its place.
func (m *model) nextCommands() tea.Cmd {
	shown := m.screen.base()
	commands := shown.flush()
	if !shown.finished || m.screen.isSaving() {
		return commands
	}
	next := m.next(m.screen)
	if next == nil {
		return tea.Batch(commands, tea.Quit)
	}
	shown.close()
	m.screen = next
	m.screen.start()
	m.redraw()
	return tea.Batch(commands, m.nextCommands())
}

func (m *model) choosePainter() {
	theme, profile := m.themes.Dark, m.profile
	if m.light {
		theme = m.themes.Light
	}
	if m.terminal.options.NoColor {
		profile = colorprofile.ASCII
	}
	m.painter = paint.NewPainter(theme, profile, m.terminal.options.Screen.ASCII)
}

func (m *model) redraw() {
	if m.terminal.tooSmall() {
		notice := paint.Warn("loopgate needs 50x16 or more. Make the window larger, or press ctrl+c.")
		m.frame = m.painter.Render(paint.Block(notice.Wrap(m.terminal.width), m.terminal.width, m.terminal.height))
		m.cursor = nil
		return
	}
	rows, cursor := m.screen.draw()
	// Typed words are shown only once they are on disk, so that a kill loses nothing that the person has seen.
	if !m.screen.isSaving() {
		m.frame = m.painter.Render(rows)
		m.cursor = cursor
	}
}

// View implements tea.Model.
func (m *model) View() tea.View {
	view := tea.NewView(m.frame)
	view.AltScreen = true
	view.ReportFocus = true
	view.Cursor = m.cursor
	view.WindowTitle = paint.Plain(m.screen.title()).Cut(maxTitleWidth).String()
	if m.terminal.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}
