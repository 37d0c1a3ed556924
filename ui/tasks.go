package ui

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	tea "charm.land/bubbletea/v2"
)

// replyMsg is a message for the one screen whose task it comes from.
type replyMsg struct {
	to   *tasks
	body tea.Msg
}

// panicMsg carries a task's panic to the update loop. Bubble Tea may exit before it has
// printed a command's panic, but it never does with the update loop's.
type panicMsg string

// tasks gathers the commands that one screen starts during an update.
type tasks struct {
	// ctx ends when the screen is closed.
	ctx    context.Context
	close  context.CancelFunc
	queued []tea.Cmd
}

func newTasks(ctx context.Context) *tasks {
	ctx, cancel := context.WithCancel(ctx)
	return &tasks{ctx: ctx, close: cancel}
}

// toTerminal queues one of Bubble Tea's own commands, such as tea.Suspend. It may be nil.
func (t *tasks) toTerminal(cmd tea.Cmd) { t.queued = append(t.queued, cmd) }

// background does work off the update loop. What that returns, unless it is nil, comes to this screen's update and to no other's.
func (t *tasks) background(work tea.Cmd) {
	t.queued = append(t.queued, func() (msg tea.Msg) {
		defer func() {
			if cause := recover(); cause != nil {
				msg = panicMsg(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
			}
		}()
		return t.reply(work())
	})
}

func (t *tasks) reply(body tea.Msg) tea.Msg {
	if body == nil {
		return nil
	}
	return replyMsg{to: t, body: body}
}

// after sends this screen a message once some time has passed.
func (t *tasks) after(delay time.Duration, msg tea.Msg) {
	t.background(tea.Tick(delay, func(time.Time) tea.Msg { return msg }))
}

func (t *tasks) flush() tea.Cmd {
	queued := t.queued
	t.queued = nil
	return tea.Batch(queued...)
}
