package ui

import (
	"context"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Pick is a new goal, or a run to open. With neither, the person quit.
type Pick struct{ Goal, Run string }

// Home lists the repository's runs, which come newest first, below a box for a new goal.
func Home(ctx context.Context, runs func() ([]state.Result, error), options Options) (Pick, error) {
	s, err := newShell(options)
	if err != nil {
		return Pick{}, err
	}
	h := newHome(s, runs)
	err = s.show(ctx, h)
	return h.pick, err
}

type home struct {
	*shell
	load    func() ([]state.Result, error)
	loading bool
	results []state.Result
	runs    *list
	area    image.Rectangle
	// typing is the field that has the keys, or nil for the list.
	goal, query, typing *field
	help                *help
	pick                Pick
}

func newHome(s *shell, load func() ([]state.Result, error)) *home {
	h := &home{shell: s, load: load, loading: true, runs: newList()}
	h.goal, h.query = newField(s, "", "What should be true when the work is done?"), newField(s, "", "")
	h.typing, h.runs.Pointing = h.goal, true
	return h
}

func (h *home) title() string { return "loopgate" }

func (h *home) settle() {}

func (h *home) start() {
	h.background(func() resume {
		results, err := h.load()
		return func() {
			if h.results, h.loading = results, false; err != nil {
				h.complain(err)
			}
			for _, result := range results {
				h.runs.Items = append(h.runs.Items, runItem(result))
			}
		}
	})
}

func runItem(result state.Result) scroll.Item {
	words, role := detail.Status(result.Status)
	about := result.Goal
	if about == "" && len(result.Reasons) > 0 {
		about = result.Reasons[0].Text // its journal cannot be read
	}
	return scroll.Item{
		Lead: paint.In(role, words).Bold().Fit(16), Text: paint.Plain(text.Line(text.Head(about, 1000))), Clip: true,
		Tail: paint.Dotted(paint.Muted(text.SpentInAll(result.CostUSD, result.UnpricedTokens)), paint.Muted(text.Clock(result.Elapsed.Std()))),
	}
}

func (h *home) leave(pick Pick) {
	h.pick = pick
	h.queue(tea.Quit)
}

func (h *home) press(key tea.KeyPressMsg) {
	switch {
	case key.String() == "ctrl+c":
		h.leave(Pick{})
	case h.help != nil:
		h.help.press(key)
	case h.typing == h.query:
		action := h.query.press(key)
		if action == keys.Cancel {
			h.query.area.Reset()
		}
		if h.runs.Find(h.query.value()); action != "" {
			h.typing = nil
		}
	case h.typing == h.goal:
		h.pressInGoal(key)
	default:
		h.pressInList(h.keys.Action(key.String(), keys.Deciding, keys.Viewing, keys.Moving, keys.Steering, keys.Selecting))
	}
}

func (h *home) pressInGoal(key tea.KeyPressMsg) {
	if key.Text == "" {
		action := h.keys.Action(key.String(), keys.Viewing, keys.Moving)
		if action == keys.NextPane || action == keys.Down && h.goal.area.LineCount() == 1 && h.runs.Len() > 0 {
			h.typing = nil
			return
		} else if h.common(action) {
			return
		}
	}
	switch action := h.goal.press(key); {
	case action == keys.Submit && h.goal.value() != "":
		h.leave(Pick{Goal: h.goal.value()})
	case action == keys.Submit:
		h.tell("Type a goal first.")
	case action == keys.Cancel && h.goal.value() == "":
		h.leave(Pick{})
	case action == keys.Cancel:
		h.typing = nil
	}
}

func (h *home) pressInList(action keys.Action) {
	switch {
	case (action == keys.Confirm || action == keys.Open) && h.runs.Len() > 0:
		h.leave(Pick{Run: h.results[h.runs.Cursor()].Run})
	case action == keys.Quit:
		h.leave(Pick{})
	case action == keys.Search:
		h.query.area.Reset()
		h.typing = h.query
	case action == keys.Note && h.runs.Searching():
		h.runs.Next(1)
	case action == keys.PrevMatch:
		h.runs.Next(-1)
	case action == keys.Leave && h.runs.Searching():
		h.runs.Find("")
	case action == keys.NextPane, action == keys.Note, action == keys.Leave, action == keys.Up && h.runs.Cursor() <= 0:
		h.typing = h.goal
	case action == keys.Help:
		here := []keys.Action{keys.NextPane, keys.Mouse, keys.Suspend, keys.Quit}
		h.help = newHelp(h.shell, slices.DeleteFunc(slices.Clone(h.keys), func(b keys.Binding) bool {
			return b.Scope != keys.Moving && b.Scope != keys.Typing && !slices.Contains(here, b.Action)
		}), func(*help) { h.help = nil })
	case !h.common(action):
		h.runs.Move(action)
	}
}

func (h *home) paste(pasted string) {
	if h.typing == nil {
		h.typing = h.goal
	}
	h.typing.insert(pasted)
}

func (h *home) point(mouse tea.Mouse) {
	switch {
	case mouse.Button != tea.MouseLeft:
		h.runs.Scroll(wheelStep(mouse))
	case mouse.Y < h.area.Min.Y:
		h.typing = h.goal
	case h.runs.Click(mouse.Y-h.area.Min.Y-1) && h.typing == nil:
		h.pressInList(keys.Open)
	default:
		h.typing = nil
	}
}

func (h *home) draw() []paint.Line {
	header := paint.Cat(paint.Accent(" loopgate").Bold(), paint.Muted("  frame → model → gate → implement → verify"))
	rows := []paint.Line{header.Fit(h.width)}
	if h.help != nil {
		footer := h.footer(nil, h.help.hints())
		return slices.Concat(rows, h.help.draw(image.Rect(0, 1, h.width, h.height-len(footer))), footer)
	}
	box, typed := paint.Box{Title: paint.Strong("New goal")}, h.goal.rows(h.width-paint.Margins)
	hints := []keys.Hint{hint(keys.Confirm, "open"), hint(keys.Down, "move"), hint(keys.Note, "new goal"), hint(keys.Search, "search"), hint(keys.Help, "help"), hint(keys.Quit, "quit")}
	switch h.typing {
	case h.goal:
		box.Edge, box.Heavy = themes.Accent, true
		hints = []keys.Hint{hint(keys.Submit, "start"), hint(keys.NextPane, "runs"), hint(keys.Newline, "new line"), hint(keys.Editor, "editor")}
		if h.goal.value() == "" {
			hints = append(hints, hint(keys.Cancel, "quit"))
		}
		h.goal.showCursor(image.Pt(2, 2))
	case h.query:
		hints = []keys.Hint{hint(keys.Submit, "done searching"), hint(keys.Cancel, "clear")}
	}
	rows = append(rows, box.Draw(typed, h.width, len(typed)+2)...)
	footer := h.footer(nil, hints)
	return slices.Concat(rows, h.drawRuns(image.Rect(0, len(rows), h.width, h.height-len(footer))), footer)
}

func (h *home) drawRuns(area image.Rectangle) []paint.Line {
	box := paint.Box{Title: paint.Strong("Runs")}
	if h.area = area; h.runs.Len() == 0 {
		words := paint.Cat(paint.Muted("No runs in this repository yet. To see one first, with a scripted agent: "), paint.Accent("loopgate demo"))
		if h.loading {
			words = paint.Muted("reading…")
		}
		return box.Draw(words.Wrap(area.Dx()-paint.Margins), area.Dx(), area.Dy())
	}
	box.Note = paint.Muted(words.Plural(h.runs.Len(), "run"))
	var below []paint.Line
	if result := h.results[h.runs.Cursor()]; area.Dy() >= 12 {
		about := aboutRun(result)
		below = paint.Box{Title: paint.Muted(result.Run)}.Draw(about, area.Dx(), 5)
	}
	return append(h.runs.Draw(box, area.Dx(), area.Dy()-len(below), h.typing != h.goal), below...)
}

// aboutRun says where a run stands and what to do next.
func aboutRun(result state.Result) []paint.Line {
	why, next := paint.Line(nil), paint.Markdown(result.Hint)
	if result.Decision != nil {
		why, next = paint.Warn("● "+result.Decision.Text), paint.Plain("Open the run to answer.")
	} else if len(result.Reasons) > 0 {
		why = paint.Warn("! " + result.Reasons[0].Text)
	}
	effort := paint.Dotted(paint.Plain(result.Branch), paint.Muted(words.Plural(result.ChangedFiles, "file")), paint.Muted(words.Plural(result.Turns, "turn")))
	return slices.DeleteFunc([]paint.Line{effort, why, next}, paint.Line.Empty)
}
