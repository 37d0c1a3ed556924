package ui

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/keys"
)

func commentLines(c state.Comment) string {
	lines := fmt.Sprintf("line %d", c.Line)
	switch {
	case c.Line == 0:
		return "whole file"
	case c.EndLine > c.Line:
		lines = fmt.Sprintf("lines %d-%d", c.Line, c.EndLine)
	}
	if c.Old {
		return "old " + lines
	}
	return lines
}

// changeable reports whether the diff on screen is the work of a run that goes on, and if not says so.
func (v *reviewView) changeable() bool {
	if v.shown.To != v.run.Focus().Tree && !v.ended {
		v.tell("This is earlier work. " + v.keys.Key(keys.DiffScope) + " goes to the present work.")
		return false
	}
	return v.steerable()
}

func (v *reviewView) comment(wholeFile bool) {
	if !v.changeable() {
		return
	}
	where := v.diff.Where()
	if where.File == "" {
		v.tell("Move to a line of the diff first.")
		return
	}
	comment, mine := v.target().(*state.Comment)
	if wholeFile {
		comment = &state.Comment{File: where.File}
	} else if !mine || !v.diff.OnNote() {
		comment = &where
	}
	v.ask(&prompt{
		title: fmt.Sprintf("Comment on %s, %s", comment.File, commentLines(*comment)), text: comment.Text, optional: comment.Text != "", verb: "keep",
		comment: comment,
		submit: func(text string, _ func(error)) {
			v.comments = slices.DeleteFunc(v.comments, func(c *state.Comment) bool { return c == comment })
			if comment.Text = text; text != "" {
				v.comments = append(v.comments, comment)
			}
			v.noted = -1
		},
	})
}

// sendComments gives the maker the whole batch. The comments stay until the run has taken them.
func (v *reviewView) sendComments() {
	if len(v.comments) == 0 {
		v.tell("There are no comments to send. In the diff, " + v.keys.Key(keys.Comment) + " writes one.")
		return
	}
	batch := slices.Clone(v.comments)
	request := state.GoBack{To: state.StageImplement}
	for _, comment := range batch {
		request.Comments = append(request.Comments, *comment)
	}
	v.ask(&prompt{
		title: "Send " + words.Plural(len(batch), "comment") + " to the maker", placeholder: "anything more to say, or just enter", optional: true,
		key: "comments",
		submit: func(text string, refused func(error)) {
			request.Fact = text
			v.send(request, func() {
				v.comments = slices.DeleteFunc(v.comments, func(c *state.Comment) bool { return slices.Contains(batch, c) })
				v.noted = -1
				v.follow()
			}, refused)
		},
	})
}

// sendToTester asks for cases that cover the lines which the gate does not notice.
func (v *reviewView) sendToTester() {
	if !v.changeable() {
		return
	}
	request := state.GoBack{To: state.StageGate}
	for _, finding := range v.findings() {
		if finding.ID == "" {
			request.Comments = append(request.Comments, state.Comment{File: finding.File, Line: finding.Line, Text: finding.Label + ": " + finding.Text})
		}
	}
	if len(request.Comments) == 0 {
		v.tell("No line is unguarded or uncovered.")
		return
	}
	v.confirm("Send "+words.Plural(len(request.Comments), "unguarded or uncovered line")+" to the tester?",
		option{action: keys.ToTester, name: "send", effect: "the work is frozen, and the tester adds cases for these lines", take: func() { v.send(request, v.follow, nil) }})
}

// discarding does something that drops unsent comments, but asks first if there are any.
func (v *reviewView) discarding(action keys.Action, name string, do func()) {
	if len(v.comments) == 0 || v.ended {
		do()
		return
	}
	v.choose("You have "+words.Plural(len(v.comments), "comment")+" that the maker has not seen.",
		option{action: keys.Send, name: "send", effect: "the maker gets another round with them", take: v.sendComments},
		option{action: action, name: name, effect: "go ahead, and discard them", guarded: true, take: func() {
			v.comments, v.noted = nil, -1
			do()
		}})
}
