package ui

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"

	tea "charm.land/bubbletea/v2"

	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/diffview"
	"loopgate/ui/stream"
)

// connection is a session that is being driven. Its methods that return a tea.Cmd are all the I/O that a screen does with a run.
type connection struct {
	session Session
	inbox   *inbox
	// stop cancels Drive, and result then brings its error.
	stop   context.CancelFunc
	result chan error
	// lastSend closes when the latest command has been taken or refused.
	lastSend chan struct{}
}

// The replies to a connection's tasks.
type (
	sentMsg     struct{ then action.Action }
	diffReadMsg struct {
		request action.ReadDiff
		files   []*diffview.File
		err     error
	}
	fileReadMsg struct {
		path    string
		content []byte
	}
	logReadMsg struct {
		title string
		feed  *stream.Feed
	}
)

// connect starts to drive a session. That goes on, with or without a screen, until the run ends or is stopped.
// A connection serves one screen, which gets the run's events from the first.
func connect(ctx context.Context, session Session) *connection {
	ctx, stop := context.WithCancel(ctx)
	c := &connection{session: session, inbox: newInbox(), stop: stop, result: make(chan error, 1), lastSend: make(chan struct{})}
	close(c.lastSend)
	go func() {
		c.result <- c.drive(ctx)
		c.inbox.close()
	}()
	return c
}

// drive turns a panic into an error, because a panic here would leave the terminal raw.
func (c *connection) drive(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the run crashed: %v\n%s", cause, debug.Stack())
		}
	}()
	return c.session.Drive(ctx, c.inbox.watcher())
}

func (c *connection) nextUpdates(ctx context.Context) tea.Cmd {
	return func() tea.Msg { return c.inbox.take(ctx) }
}

// send delivers commands in the order of the calls.
func (c *connection) send(request action.Send) tea.Cmd {
	earlier, done := c.lastSend, make(chan struct{})
	c.lastSend = done
	return func() tea.Msg {
		defer close(done)
		<-earlier
		err := c.session.Send(request.Command)
		switch {
		case err == nil:
			return sentMsg{request.Taken}
		case request.Refused == nil:
			return sentMsg{action.ShowError{Err: err}}
		default:
			return sentMsg{request.Refused(err)}
		}
	}
}

func (c *connection) readDiff(ctx context.Context, request action.ReadDiff) tea.Cmd {
	return func() tea.Msg {
		changes, err := c.session.Changes(ctx, request.From, request.To)
		return diffReadMsg{request, diffview.Prepare(changes, request.Locked...), err}
	}
}

func (c *connection) readFile(ctx context.Context, request action.ReadFile) tea.Cmd {
	return func() tea.Msg {
		content, _ := c.session.ReadFile(ctx, request.Tree, request.Path) // a file that cannot be read is simply not quoted
		return fileReadMsg{request.Path, content}
	}
}

func (c *connection) readLog(log detail.Log) tea.Cmd {
	return func() tea.Msg {
		feed, err := stream.Read(c.session.Dir(), log)
		if err != nil {
			return action.ShowError{Err: err}
		}
		return logReadMsg{log.Title, feed}
	}
}

// openPicture hands a screenshot to the desktop. Where there is none, as over SSH, its path is copied.
func (c *connection) openPicture(picture action.OpenPicture) (path string, open tea.Cmd) {
	path = filepath.Join(c.session.Dir(), string(picture))
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	return path, func() tea.Msg {
		if exec.Command(opener, path).Run() == nil {
			return nil
		}
		return action.Batch{action.Copy(path), action.Tell("No viewer opened it, so its path is copied: " + path)}
	}
}
