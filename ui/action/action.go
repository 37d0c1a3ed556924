// Package action holds what a pane or a dialog can ask of the screen that shows it.
// An action is a value. Returning one does nothing until the screen carries it out.
package action

import (
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/ui/detail"
	"loopgate/ui/scroll"
)

// Action is one of this package's types, or dialog.Open, dialog.Reopen or dialog.Close. Nil does nothing.
type Action any

// Batch is several actions, carried out in order.
type Batch []Action

// Flatten lists the single actions in an action.
func Flatten(a Action) []Action {
	switch a := a.(type) {
	case nil:
		return nil
	case Batch:
		var flat []Action
		for _, part := range a {
			flat = append(flat, Flatten(part)...)
		}
		return flat
	default:
		return []Action{a}
	}
}

// Actions that every screen carries out.
type (
	// Tell shows a message in the footer for a few seconds.
	Tell string
	// ShowError shows an error and its hint in the footer until the next key.
	ShowError struct{ Err error }
	// Copy puts text on the clipboard.
	Copy string
	// Find searches a window.
	Find struct {
		Window *scroll.View
		Query  string
	}
	// EditField opens a field's text in the person's editor, and puts the result back.
	EditField struct {
		Text  string
		Field interface{ SetValue(text string) }
	}
)

// Actions on the run and its screen.
type (
	// Send gives the run a command.
	Send struct {
		Command state.Command
		// Taken follows once the run has taken the command.
		Taken Action
		// Refused says what follows a refusal. When it is nil, the error is shown.
		Refused func(err error) Action
	}
	// Deliberate carries an action out only if the latest key proves to be pressed on purpose, and not pasted or held down.
	Deliberate struct {
		Action Action
		// OnlyIfRepeated spares the test unless the key is the same as the one before.
		OnlyIfRepeated bool
	}
	// Follow closes what the person opened, and returns to the view that the run calls for.
	Follow struct{}
	// Quit stops the run and leaves.
	Quit struct{}
	// Detach leaves, and lets the run go on.
	Detach struct{}
	// KeepDraft remembers words that were typed and not sent.
	KeepDraft journal.Draft
)

// Actions on the review.
type (
	// SetComment gives a comment its text. An empty text removes the comment.
	SetComment struct {
		Comment *state.Comment
		Text    string
	}
	// DropComments removes comments that were sent or discarded.
	DropComments []*state.Comment
	// EditFile opens a file of the work in the person's editor, and sends what they change to the run.
	EditFile struct {
		Tree, Path string
		Content    []byte
		Line       int
	}
)

// Actions that read something off the update loop.
type (
	// ReadDiff reads the change between two trees for the review. Locked files are listed last.
	ReadDiff struct {
		From, To string
		Locked   []string
	}
	// ReadFile reads a file that a stage's detail quotes.
	ReadFile struct{ Tree, Path string }
	// OpenLog reads a page of a log, and shows it.
	OpenLog detail.Log
	// OpenPicture hands a screenshot to the desktop. Its path is from the run's folder.
	OpenPicture string
)
