package dialog

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/action"
	"loopgate/ui/keys"
)

// CommentLines says which lines a comment is about.
func CommentLines(comment state.Comment) string {
	if comment.Line == 0 {
		return "whole file"
	}
	lines := fmt.Sprintf("line %d", comment.Line)
	if comment.EndLine > comment.Line {
		lines = fmt.Sprintf("lines %d-%d", comment.Line, comment.EndLine)
	}
	if comment.Old {
		return "old " + lines
	}
	return lines
}

// Comment asks for a comment's text. Emptying a comment that has text removes it.
func Comment(comment *state.Comment) Open {
	return Open{&Prompt{
		Title: fmt.Sprintf("Comment on %s, %s", comment.File, CommentLines(*comment)),
		Text:  comment.Text, Optional: comment.Text != "", Verb: "keep", Comment: comment,
		Submit: func(text string) action.Action { return action.SetComment{Comment: comment, Text: text} },
	}}
}

// SendComments asks for a last word, and gives the maker the whole batch. The comments stay until the run has taken them.
func SendComments(comments []*state.Comment) Open {
	batch := slices.Clone(comments)
	return Open{&Prompt{
		Title: "Send " + words.Plural(len(batch), "comment") + " to the maker", Placeholder: "anything more to say, or just enter",
		Optional: true, Key: "comments",
		Submit: func(fact string) action.Action {
			request := state.GoBack{To: state.StageImplement, Fact: fact}
			for _, comment := range batch {
				request.Comments = append(request.Comments, *comment)
			}
			return action.Send{Command: request, Taken: action.Batch{action.DropComments(batch), action.Follow{}}}
		},
	}}
}

// DiscardComments asks before an answer that would drop comments which the maker has not seen.
func DiscardComments(comments []*state.Comment, key keys.Action, name string, answer action.Action) Open {
	return Choose("You have "+words.Plural(len(comments), "comment")+" that the maker has not seen.",
		Item{Key: keys.Send, Name: "send", Effect: "the maker gets another round with them", Do: SendComments(comments)},
		Item{
			Key: key, Name: name, Effect: "go ahead, and discard them", Risky: true,
			Do: action.Batch{action.DropComments(slices.Clone(comments)), answer},
		})
}

// SendToTester asks before sending back the lines that the gate does not notice.
func SendToTester(lines []state.Comment) Open {
	return Confirm("Send "+words.Plural(len(lines), "unguarded or uncovered line")+" to the tester?", Item{
		Key: keys.ToTester, Name: "send", Effect: "the work is frozen, and the tester adds cases for these lines",
		Do: action.Send{Command: state.GoBack{To: state.StageGate, Comments: lines}, Taken: action.Follow{}},
	})
}
