package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"loopgate/ui/keys"
	"loopgate/ui/scroll"
)

func (a *app) press(key tea.KeyPressMsg) {
	name := key.String()
	a.guard.hear(a.shell, name)
	a.unsent.remind = false
	switch n := len(a.dialogs); {
	case name == "ctrl+c":
		a.quit()
	case a.cramped() || len(a.panes) == 0:
		if a.keys.Action(name, keys.Viewing) == keys.Quit {
			a.quit()
		}
	case n > 0:
		a.dialogs[n-1].press(key)
	default:
		deciding := a.keys.Action(name, keys.Deciding)
		if a.focused() == &a.review.diff.View && a.keys.Action(name, keys.Reviewing) != "" {
			deciding = "" // a key that the diff shares with an option must not answer by surprise
		}
		if a.dock == nil || !a.dock.press(deciding) {
			a.act(a.keys.Action(name, keys.Viewing, keys.Moving, keys.Steering, keys.Selecting, keys.Reviewing), deciding)
		}
	}
}

// act offers an action to each part in turn, from the most particular.
func (a *app) act(action, deciding keys.Action) {
	if deciding == keys.Confirm {
		action = keys.Open
	}
	reviewing := a.current() == view(a.review)
	switch {
	case action == "" && deciding != "" && a.dock == nil:
		a.tell("No decision is waiting.")
	case action == "" && deciding != "":
		a.tell("This decision has no such option. Its keys are beside the options, and a capital needs shift.")
	case action == "", a.common(action), a.move(action), a.navigate(action), a.steer(action):
	case reviewing && a.review.act(action), a.actOnTarget(action):
	case !reviewing:
		a.tell("That key is for the diff, which " + a.keys.Key(keys.Diff) + " opens.")
	}
}

func (a *app) move(action keys.Action) bool {
	// A decision that fits has nothing to scroll or search, so those keys are for its evidence.
	choosing := action == keys.Down || action == keys.Up
	if a.dockFocused() && !a.dock.More() && a.dock.Top() == 0 && !choosing && a.keys.Scope(action) == keys.Moving {
		a.focus = nil
	}
	window := a.focused()
	switch {
	case action == keys.Search:
		a.ask(&prompt{title: "Search", verb: "find", optional: true, passing: true, submit: func(query string, _ func(error)) { window.Find(query) }})
	case action == keys.Note && window.Searching():
		window.Next(1)
	case action == keys.PrevMatch:
		window.Next(-1)
	case a.dockFocused() && choosing:
		a.dock.move(action)
	case !window.Move(action):
		return false
	}
	if a.review.diff.Selecting() {
		a.review.diff.Repaint()
	}
	return true
}

func (a *app) navigate(action keys.Action) bool {
	if i := slices.Index(keys.Stages, action); i >= 0 {
		a.show(a.stages[i])
		return true
	}
	switch action {
	case keys.Live:
		a.show(a.live)
	case keys.Diff:
		a.toggleDiff()
	case keys.NextPane:
		a.nextPane()
	case keys.Zoom:
		a.zoomed = !a.zoomed
	case keys.Leave:
		a.leave()
	case keys.Help:
		a.openHelp()
	case keys.Quit:
		a.askToQuit()
	case keys.Detach:
		a.detach()
	default:
		return false
	}
	return true
}

// follow goes back to the view that the run calls for.
func (a *app) follow() {
	if a.opened, a.focus, a.zoomed, a.review.picked = nil, nil, false, nil; a.dock != nil && !a.dock.hasEvidence() {
		a.focus = &a.dock.View
	}
}

// show replaces whatever the person had opened.
func (a *app) show(v view) {
	if a.opened, a.focus, a.review.picked = nil, nil, nil; v != a.followed {
		a.open(v)
	}
}

// open lays a view over the present one.
func (a *app) open(v view) { a.opened, a.focus = append(a.opened, v), nil }

func (a *app) toggleDiff() {
	switch {
	case a.current() != view(a.review) && a.run.Start == nil:
		a.tell("There is no change yet.")
	case a.current() != view(a.review):
		a.review.picked = nil
		a.open(a.review)
	case len(a.opened) > 0:
		a.closeView()
	default:
		a.focus = nil
	}
}

func (a *app) closeView() {
	if a.opened, a.focus, a.review.picked = a.opened[:len(a.opened)-1], nil, nil; len(a.opened) == 0 {
		a.follow()
	}
}

func (a *app) leave() {
	switch window := a.focused(); {
	case window.Searching():
		window.Find("")
	case a.review.diff.Deselect():
	case a.zoomed:
		a.zoomed = false
	case len(a.opened) > 0:
		a.closeView()
	default:
		a.live.stream.Move(keys.Bottom)
		a.follow()
	}
}

func (a *app) nextPane() {
	var windows []*scroll.View
	for _, p := range a.panes {
		windows = append(windows, p.View)
	}
	if a.dock != nil {
		windows = slices.Insert(windows, 1, &a.dock.View)
	}
	a.focus = windows[(slices.Index(windows, a.focused())+1)%len(windows)]
}

func (a *app) askToQuit() {
	if a.run.Focus().Working() == nil || a.ended || a.options.Attached {
		a.quit()
		return
	}
	a.confirm("An agent is working. Quit?",
		option{action: keys.Quit, name: "quit", effect: "end the turn and keep its edits; loopgate resume goes on from there", take: a.quit},
		option{action: keys.Detach, name: "detach", effect: "let it go on in the background", take: a.detach})
}

func (a *app) detach() {
	switch {
	case a.ended || a.options.Attached:
		a.quit()
	case a.options.Detach == nil:
		a.tell("This run cannot be detached.")
	default:
		a.detaching = true
		a.queue(tea.Quit)
	}
}

// quit stops the run and leaves once it has stopped. Asked again, it does not wait.
func (a *app) quit() {
	if a.forced = a.quitting && !a.ended; a.ended || a.forced || a.options.Attached {
		a.queue(tea.Quit)
		return
	}
	a.unsent.closed = a.dialogs
	a.quitting, a.dialogs = true, nil
	a.stop()
	a.tell("Saving the work; loopgate resume goes on from here. ctrl+c again leaves without waiting.")
}

// paste only ever goes into a field.
func (a *app) paste(text string) {
	a.guard.disarm(a.shell)
	if n := len(a.dialogs); n > 0 {
		if p, typing := a.dialogs[n-1].(*prompt); typing {
			p.field.insert(text)
			return
		}
	}
	a.tell("A paste answers nothing. " + a.keys.Key(keys.Note) + " opens a note to paste into.")
}
