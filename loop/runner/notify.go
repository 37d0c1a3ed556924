package runner

import (
	"bytes"
	"context"
	"time"

	"loopgate/adapters/proc"
	"loopgate/state"
	"loopgate/state/words"
)

// notifyTimeout keeps a notifier that hangs from holding the run open.
const notifyTimeout = 15 * time.Second

// notify runs the user's command for a decision that waits for them, and for an ending.
// Outside text reaches it only in variables and on stdin, never in the command line.
func (r *Runner) notify(entry state.Entry) {
	var status, text string
	switch event := entry.Event.(type) {
	case *state.Asked:
		if !r.run.Unattended {
			status, text = "WAITING", event.Text
		}
	case *state.Errored:
		status, text = "ERROR", event.Text
	case *state.Result:
		if event.Status.Verdict() && r.run.Error == nil && !r.rehearsing {
			status, text = string(event.Status), event.Heading()
		}
	}
	if status == "" || r.run.Config.Notify == "" || r.run.Mode == state.ModeCheck {
		return
	}
	line, _ := entry.MarshalJSON() // it has just been journaled
	spec := proc.Spec{
		Argv: []string{"sh", "-c", r.run.Config.Notify}, Dir: r.repo.Top, Timeout: notifyTimeout,
		Env:   []string{"LOOPGATE_RUN=" + r.id, "LOOPGATE_STATUS=" + status, "LOOPGATE_TEXT=" + words.Truncate(r.mask.String(text), 300)},
		Stdin: bytes.NewReader(append(r.mask.Bytes(line), '\n')),
	}
	r.notifying.Go(func() { _, _ = proc.Run(context.Background(), spec) })
}
