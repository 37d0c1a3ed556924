package loop

import (
	"cmp"
	"fmt"
	"hash/crc32"

	"loopgate/gate/census"
	"loopgate/state"
)

// messageRequest puts a commit message to the repository's commit-msg hook.
func (r rules) messageRequest(message string) state.CheckRequest {
	return state.CheckRequest{Tree: r.lane.Tree, Check: state.Check{
		Name: "commit-msg", Kind: state.KindHook, Message: message,
		Run: fmt.Sprintf("%s %s # %08x", r.Project.MessageHook, state.MessageFile, crc32.ChecksumIEEE([]byte(message))),
	}}
}

// commitMessage is the first account of the change that the hook has not refused. Later ones tend to describe a mend to it.
func (r rules) commitMessage() string {
	message := r.slice.Title + "\n"
	for _, round := range r.slice.Rounds {
		reply := r.Turns[round.Turn-1].Ended.Reply.Implement
		if reply == nil || !round.Green || round.Gate < r.slice.Voided {
			continue
		}
		message = cmp.Or(reply.CommitMessage, r.slice.Title) + "\n"
		if !r.refused(message) {
			break
		}
	}
	return message
}

func (r rules) refused(message string) bool {
	for _, checked := range r.Checks {
		if checked.Message == message && census.Red(checked.Digest) {
			return true
		}
	}
	return false
}

// hookedMessage returns the commit message as the hook leaves it, or the step that gets one past the hook.
func (r rules) hookedMessage() (string, Step) {
	message := r.commitMessage()
	if r.Project.MessageHook == "" || r.Mode == state.ModeCheck {
		return message, nil
	}
	result, step := r.need(r.messageRequest(message))
	if step != nil {
		return "", step
	}
	if result.Outcome == state.Passed {
		return cmp.Or(result.Edited, message), nil
	}
	feedback := feedbackOf(result, "The commit-msg hook refuses “%s”. Give another `commit_message`; the code can stay as it is.", firstLine(message))
	feedback.OnMessage = true
	return "", r.sendBack(regression{trigger: "a commit hook failed", to: state.StageImplement, feedback: feedback, code: state.CodeCheckFailed})
}
