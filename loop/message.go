package loop

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"loopgate/gate/census"
	"loopgate/state"
)

// messageRequest puts a commit message to the repository's commit-msg hook.
func (m rules) messageRequest(message string) state.CheckRequest {
	return state.CheckRequest{Tree: m.Tree, Check: state.Check{
		Name: "commit-msg", Kind: state.KindHook, Message: message,
		Run: fmt.Sprintf("%s %s # %08x", m.Project.MessageHook, state.MessageFile, crc32.ChecksumIEEE([]byte(message))),
	}}
}

// commitMessage is the first account of the change that the hook has not refused. Later ones tend to describe a mend to it.
func (m rules) commitMessage() string {
	var criteria string
	if m.slice.Kind != state.SliceQuick {
		criteria = "\n- " + strings.Join(m.slice.Criteria, "\n- ")
	}
	message := m.slice.Title + "\n" + criteria
	for _, round := range m.slice.Rounds {
		reply := m.Turns[round.Turn-1].Ended.Reply.Implement
		if reply == nil || !round.Green || round.Gate < m.slice.Voided {
			continue
		}
		if message = cmp.Or(reply.CommitMessage, m.slice.Title) + "\n" + criteria; !m.refused(message) {
			break
		}
	}
	return message
}

func (m rules) refused(message string) bool {
	for _, checked := range m.Checks {
		if checked.Message == message && census.Red(checked.Digest) {
			return true
		}
	}
	return false
}

// hookedMessage returns the commit message as the hook leaves it, or the step that gets one past the hook.
func (m rules) hookedMessage() (string, Step) {
	message := m.commitMessage()
	if m.Project.MessageHook == "" || m.Change != nil {
		return message, nil
	}
	result, step := m.need(m.messageRequest(message))
	if step != nil {
		return "", step
	}
	if result.Outcome == state.Passed {
		return cmp.Or(result.Edited, message), nil
	}
	feedback := feedbackOf(result, "The commit-msg hook refuses “%s”. Give another `commit_message`; the code can stay as it is.", firstLine(message))
	feedback.OnMessage = true
	return "", m.sendBack(regression{trigger: "a commit hook failed", to: state.StageImplement, feedback: feedback, code: state.CodeCheckFailed})
}
