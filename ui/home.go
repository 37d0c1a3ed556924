package ui

import (
	"context"
	"image"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/pane"
	"loopgate/ui/widget"
)

// Pick is a new goal, or a run to open. With neither, the person quit.
type Pick struct{ Goal, Run string }

// Home lists the repository's runs, which come newest first, below a box for a new goal.
func Home(ctx context.Context, listRuns func() ([]state.Result, error), options Options) (Pick, error) {
	m, err := newModel(options)
	if err != nil {
		return Pick{}, err
	}
	home := newHomeScreen(ctx, m.terminal, listRuns)
	err = m.run(ctx, home)
	return home.pick, err
}

// homeFocus is the part of the home screen that has the keys.
type homeFocus int

const (
	inGoal homeFocus = iota
	inList
	inSearch
)

type homeScreen struct {
	screenBase
	listRuns     func() ([]state.Result, error)
	runs         *pane.RunList
	goal, search *widget.Field
	focus        homeFocus
	pick         Pick
}

type runsListedMsg struct {
	results []state.Result
	err     error
}

func newHomeScreen(ctx context.Context, t *terminal, listRuns func() ([]state.Result, error)) *homeScreen {
	return &homeScreen{
		screenBase: newScreenBase(ctx, t), listRuns: listRuns, runs: pane.NewRunList(),
		goal:   widget.NewField(t.fieldWidth(), "What should be true when the work is done?"),
		search: widget.NewField(t.fieldWidth(), ""),
	}
}

func (h *homeScreen) title() string { return "loopgate" }

func (h *homeScreen) isSaving() bool { return false }

func (h *homeScreen) start() {
	h.background(func() tea.Msg {
		results, err := h.listRuns()
		return runsListedMsg{results, err}
	})
}

func (h *homeScreen) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		h.do(h.press(msg))
	case tea.PasteMsg:
		h.paste(msg.Content)
	case tea.MouseClickMsg:
		h.click(msg)
	case tea.MouseWheelMsg:
		h.runs.Scroll(wheelStep(msg))
	case runsListedMsg:
		h.runs.SetRuns(msg.results)
		if msg.err != nil {
			h.do(action.ShowError{Err: msg.err})
		}
	default:
		h.do(msg)
	}
}

func (h *homeScreen) do(asked action.Action) {
	for _, a := range action.Flatten(asked) {
		h.doCommon(a)
	}
}

func (h *homeScreen) finish(pick Pick) {
	h.pick = pick
	h.finished = true
}

func (h *homeScreen) press(press tea.KeyPressMsg) action.Action {
	switch {
	case key.Matches(press, keys.ForceQuit):
		h.finish(Pick{})
		return nil
	case h.dialogs.Top() != nil:
		return h.dialogs.Top().Press(h.terminal.keys, press)
	case h.focus == inSearch:
		return h.pressInSearch(press)
	case h.focus == inGoal:
		return h.pressInGoal(press)
	default:
		return h.pressInList(h.terminal.keys.Action(press, keys.Deciding, keys.Viewing, keys.Moving, keys.Steering, keys.Selecting))
	}
}

func (h *homeScreen) pressInSearch(press tea.KeyPressMsg) action.Action {
	ending, request := h.search.Press(h.terminal.keys, press)
	if ending == keys.Cancel {
		h.search.SetValue("")
	}
	if ending != "" {
		h.focus = inList
	}
	h.runs.Find(h.search.Value())
	return request
}

func (h *homeScreen) pressInGoal(press tea.KeyPressMsg) action.Action {
	if press.Text == "" { // a key that types nothing may have its usual meaning
		pressed := h.terminal.keys.Action(press, keys.Viewing, keys.Moving)
		movesDownToRuns := pressed == keys.Down && h.goal.IsOneLine() && h.runs.Len() > 0
		if pressed == keys.NextPane || movesDownToRuns {
			h.focus = inList
			return nil
		}
		if h.pressCommon(pressed) {
			return nil
		}
	}
	ending, request := h.goal.Press(h.terminal.keys, press)
	goal := h.goal.Value()
	switch {
	case ending == keys.Submit && goal == "":
		return action.Tell("Type a goal first.")
	case ending == keys.Submit:
		h.finish(Pick{Goal: goal})
	case ending == keys.Cancel && goal == "":
		h.finish(Pick{})
	case ending == keys.Cancel:
		h.focus = inList
	}
	return request
}

func (h *homeScreen) pressInList(pressed keys.Action) action.Action {
	searching := h.runs.Searching()
	switch {
	case pressed == keys.Confirm, pressed == keys.Open:
		h.openSelected()
	case pressed == keys.Quit:
		h.finish(Pick{})
	case pressed == keys.Help:
		return dialog.Open{Dialog: dialog.NewHelp(h.terminal.fieldWidth(), h.terminal.keys.Only(worksAtHome), keys.Viewing, keys.Moving, keys.Typing)}
	case pressed == keys.Search:
		h.search.SetValue("")
		h.focus = inSearch
	case pressed == keys.Note && searching:
		h.runs.Next(1)
	case pressed == keys.PrevMatch:
		h.runs.Next(-1)
	case pressed == keys.Leave && searching:
		h.runs.Find("")
	case pressed == keys.NextPane, pressed == keys.Note, pressed == keys.Leave, pressed == keys.Up && h.runs.Cursor() <= 0:
		h.focus = inGoal
	case !h.pressCommon(pressed):
		h.runs.Move(pressed)
	}
	return nil
}

// worksAtHome leaves out the keys for a run's views.
func worksAtHome(binding keys.Binding) bool {
	return binding.Scope != keys.Viewing || slices.Contains([]keys.Action{keys.NextPane, keys.Mouse, keys.Suspend, keys.Quit}, binding.Action)
}

func (h *homeScreen) openSelected() {
	if h.runs.Len() > 0 {
		h.finish(Pick{Run: h.runs.Selected().Run})
	}
}

func (h *homeScreen) paste(text string) {
	if h.focus == inSearch {
		h.search.Insert(text)
		return
	}
	h.focus = inGoal
	h.goal.Insert(text)
}

func (h *homeScreen) click(click tea.MouseClickMsg) {
	if click.Button != tea.MouseLeft {
		return
	}
	if h.runs.IsBelow(click.Y) {
		h.focus = inGoal
		return
	}
	wasSelected := h.runs.ClickAt(click.Y)
	if wasSelected && h.focus == inList {
		h.openSelected()
	}
	h.focus = inList
}

func (h *homeScreen) draw() ([]paint.Line, *tea.Cursor) {
	t := h.terminal
	rows := []paint.Line{pane.HomeHeader(t.width)}
	footer := h.footer.Draw(t.keys, t.width, pane.FooterContent{Hints: h.hints()})
	area := image.Rect(0, len(rows), t.width, t.height-len(footer))
	if top := h.dialogs.Top(); top != nil {
		return slices.Concat(rows, top.Draw(t.keys, area), footer), nil
	}
	box := paint.Box{Title: paint.Strong("New goal")}
	typed := h.goal.Rows(t.width - paint.Margins)
	var cursor *tea.Cursor
	if h.focus == inGoal {
		box.Edge, box.Heavy = themes.Accent, true
		cursor = h.goal.Cursor(image.Pt(2, area.Min.Y+1))
	}
	rows = append(rows, box.Draw(typed, t.width, len(typed)+2)...)
	area.Min.Y = len(rows)
	return slices.Concat(rows, h.runs.Draw(area, h.focus != inGoal), footer), cursor
}

func (h *homeScreen) hints() []keys.Hint {
	switch {
	case h.dialogs.Top() != nil:
		return h.dialogs.Top().Hints()
	case h.focus == inSearch:
		return []keys.Hint{keys.Submit.Hint("done searching"), keys.Cancel.Hint("clear")}
	case h.focus == inList:
		return []keys.Hint{
			keys.Confirm.Hint("open"), keys.Down.Hint("move"), keys.Note.Hint("new goal"),
			keys.Search.Hint("search"), keys.Help.Hint("help"), keys.Quit.Hint("quit"),
		}
	}
	hints := []keys.Hint{keys.Submit.Hint("start"), keys.NextPane.Hint("runs"), keys.Newline.Hint("new line"), keys.Editor.Hint("editor")}
	if h.goal.Value() == "" {
		hints = append(hints, keys.Cancel.Hint("quit"))
	}
	return hints
}
