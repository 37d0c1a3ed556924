package ui

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"loopgate/state/words"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/pane"
	"loopgate/ui/widget"
)

// messageTime is how long the footer shows a passing message.
const messageTime = 4 * time.Second

// screen fills the terminal: the home screen, or one run. It is shown once. To show a run again, make a new screen.
type screen interface {
	base() *screenBase
	start()
	// update gets keys, pastes and the mouse, and the replies to the screen's own tasks.
	// A reply is a message type of the screen's own, or else an action to carry out.
	update(msg tea.Msg)
	// draw returns exactly the terminal's size, and the cursor if one shows.
	draw() ([]paint.Line, *tea.Cursor)
	title() string
	// isSaving reports whether something that the person typed is on its way to the disk.
	isSaving() bool
}

// screenBase is what every screen has, and carries out the actions that every screen knows.
type screenBase struct {
	*tasks
	terminal *terminal
	footer   pane.Footer
	dialogs  dialog.Stack
	// finished asks the root model for the next screen.
	finished bool
}

// expireMessage is the action that takes a passing message out of the footer.
type expireMessage int

func newScreenBase(ctx context.Context, t *terminal) screenBase {
	return screenBase{tasks: newTasks(ctx), terminal: t}
}

func (s *screenBase) base() *screenBase { return s }

// doCommon carries out a single action that is not particular to one kind of screen.
func (s *screenBase) doCommon(a action.Action) {
	switch a := a.(type) {
	case action.Tell:
		s.tell(string(a))
	case expireMessage:
		s.footer.Expire(int(a))
	case action.ShowError:
		s.footer.Show(widget.ErrorLine(a.Err))
	case action.Copy:
		s.copy(string(a))
	case action.Find:
		a.Window.Find(a.Query)
	case action.EditField:
		s.background(prepareEditor(editRequest{name: "message.md", content: []byte(a.Text), line: 1, reply: func(edited []byte) tea.Msg {
			return fieldEdited{a, edited}
		}}))
	case editorReady:
		s.toTerminal(a.run(s.tasks))
	case fieldEdited:
		a.apply()
	case dialog.Open:
		s.dialogs.Push(a.Dialog)
	case dialog.Close:
		s.dialogs.Remove(a.Dialog)
	default:
		panic(fmt.Sprintf("this screen cannot carry out a %T", a))
	}
}

// pressCommon handles the keys that work on every screen, and reports whether this was one.
func (s *screenBase) pressCommon(pressed keys.Action) bool {
	switch pressed {
	case keys.Suspend:
		s.toTerminal(tea.Suspend)
	case keys.Mouse:
		s.terminal.mouse = !s.terminal.mouse
		if s.terminal.mouse {
			s.tell("The mouse is on.")
		} else {
			s.tell("The mouse is off, so the terminal selects text.")
		}
	default:
		return false
	}
	return true
}

// tell shows a passing message.
func (s *screenBase) tell(message string) {
	id := s.footer.Show(paint.Warn(message))
	s.after(messageTime, expireMessage(id))
}

// copy uses OSC 52, which crosses SSH, and the system's clipboard, which a terminal cannot refuse.
func (s *screenBase) copy(copied string) {
	if copied == "" {
		s.tell("There is nothing to copy on this line.")
		return
	}
	s.toTerminal(tea.SetClipboard(copied))
	s.background(func() tea.Msg {
		_ = clipboard.WriteAll(copied) // many machines have no clipboard program
		return nil
	})
	s.tell("Copied " + words.Plural(len([]rune(copied)), "character") + ".")
}
