package proc

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// spoolScript copies its input to its output and to a file. It goes on with either when the other fails,
// so it outlives this process, and a full disk costs only the file. Without tee it passes the output on all the same.
const spoolScript = `trap '' PIPE; umask 077; command -v tee >/dev/null && exec tee "$0"; exec cat`

// spoolGrace bounds the wait for the spooler's input to close, which only a process that could not be killed delays.
const spoolGrace = 2 * time.Second

// spool puts a process between the child's stdout and the pipe that this process reads, and returns the child's new end.
// Whatever this process has read but not yet written when it is killed would be lost, so it cannot keep the copy itself.
// If there is no file or the spooler cannot start, the child gets the pipe as it is.
func (s *streams) spool(file string, pipe io.Writer) io.Writer {
	if file == "" || pipe == nil {
		return pipe
	}
	input, childEnd, err := os.Pipe()
	if err != nil {
		return pipe
	}
	s.theirs = append(s.theirs, input, childEnd)
	spooler := exec.Command("/bin/sh", "-c", spoolScript, file)
	spooler.Dir, spooler.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	spooler.Stdin, spooler.Stdout, spooler.SysProcAttr = input, pipe, &syscall.SysProcAttr{Setsid: true}
	if spooler.Start() != nil {
		return pipe
	}
	s.spooler = spooler
	return childEnd
}

// awaitSpooler returns once the spooler has passed on all that the child and its descendants wrote.
func (s *streams) awaitSpooler() {
	if s.spooler == nil {
		return
	}
	timer := time.AfterFunc(spoolGrace, func() { _ = s.spooler.Process.Kill() })
	defer timer.Stop()
	_ = s.spooler.Wait() // it fails if the disk was full, and the output is whole all the same
}
