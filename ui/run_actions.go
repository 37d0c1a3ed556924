package ui

import (
	"loopgate/state/journal"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/dialog"
)

// do carries out what a pane or a dialog asked for.
func (s *runScreen) do(asked action.Action) {
	for _, a := range action.Flatten(asked) {
		s.doOne(a)
	}
}

func (s *runScreen) doOne(a action.Action) {
	switch a := a.(type) {
	case action.Send:
		s.sending++
		s.background(s.connection.send(a))
	case action.Deliberate:
		s.do(s.debounce.check(a))
	case action.Follow:
		s.body.Follow()
	case action.Quit:
		s.quit()
	case action.Detach:
		s.detach()

	case dialog.Open:
		s.openDialog(a.Dialog)
	case dialog.Reopen:
		a.Prompt.SetProblem(a.Problem)
		s.dialogs.Push(a.Prompt)
	case dialog.Close:
		s.dialogs.Remove(a.Dialog)
		s.debounce.restart() // a key that was meant for the dialog must not reach the decision behind it
	case action.KeepDraft:
		s.drafts.keep(journal.Draft(a))

	case action.SetComment:
		s.body.Review.SetComment(a.Comment, a.Text)
	case action.DropComments:
		s.body.Review.DropComments(a...)
	case action.EditFile:
		s.background(prepareEditor(fileEditRequest(a, s.drafts.text(editDraftKey(a)))))

	case action.ReadDiff:
		s.background(s.connection.readDiff(s.ctx, a))
	case action.ReadFile:
		s.background(s.connection.readFile(s.ctx, a))
	case action.OpenLog:
		s.background(s.connection.readLog(detail.Log(a)))
	case action.OpenPicture:
		path, open := s.connection.openPicture(a)
		s.tell("Opening " + path)
		s.background(open)

	default:
		s.doCommon(a)
	}
}

// openDialog gives a prompt back the words that were last typed into it.
func (s *runScreen) openDialog(d dialog.Dialog) {
	if prompt, ok := d.(*dialog.Prompt); ok {
		prompt.Start(s.terminal.fieldWidth(), s.drafts.text(prompt.DraftKey()))
		s.drafts.forget(prompt.DraftKey())
	}
	s.dialogs.Push(d)
}

// quit stops the run, and the screen finishes once it has stopped. Asked again, it does not wait.
func (s *runScreen) quit() {
	switch {
	case s.ended || s.attached:
		s.finished = true
	case s.stopping:
		s.exit = exitForced
		s.finished = true
	default:
		s.stopping = true
		s.abandoned = s.dialogs.Prompts()
		s.dialogs = dialog.Stack{}
		s.connection.stop()
		s.tell("Saving the work; loopgate resume goes on from here. ctrl+c again leaves without waiting.")
	}
}

func (s *runScreen) detach() {
	switch {
	case s.ended || s.attached:
		s.finished = true
	case s.canDetach:
		s.exit = exitDetached
		s.finished = true
	default:
		s.tell("This run cannot be detached.")
	}
}
