package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"syscall"
	"time"

	"loopgate/adapters/sandbox"
)

// pipeCapacity is the most that a pipe can hold.
const pipeCapacity = 1 << 20

// streams copies a child's output. It owns the pipes, because os/exec would
// either wait for every process that holds one or drop what is still unread.
type streams struct {
	stdin        io.WriteCloser
	ours, theirs []*os.File
	copiers      sync.WaitGroup
	ended        chan struct{}
	flood        *flood
	spooler      *exec.Cmd
}

// start connects the spec's streams to cmd and starts it.
func start(cmd *exec.Cmd, spec Spec, started func(pid int)) (*streams, error) {
	s := &streams{ended: make(chan struct{}), flood: &flood{seen: make(chan struct{})}}
	err := s.connect(cmd, spec)
	if err == nil {
		err = sandbox.Start(cmd, spec.Sandbox, started)
	}
	for _, end := range s.theirs {
		_ = end.Close()
	}
	go func() {
		s.copiers.Wait()
		close(s.ended)
	}()
	return s, err
}

func (s *streams) connect(cmd *exec.Cmd, spec Spec) (err error) {
	if spec.Stdin != nil {
		if s.stdin, err = cmd.StdinPipe(); err != nil {
			return err
		}
	}
	if cmd.Stdout, err = s.pipe(spec.Stdout); err != nil {
		return err
	}
	cmd.Stdout = s.spool(spec.Spool, cmd.Stdout)
	merged := spec.Stderr != nil && reflect.ValueOf(spec.Stderr).Comparable() && spec.Stderr == spec.Stdout
	if merged {
		cmd.Stderr = cmd.Stdout
		return nil
	}
	cmd.Stderr, err = s.pipe(spec.Stderr)
	return err
}

// feed gives the child its input, which it need not read.
func (s *streams) feed(input io.Reader) {
	if input != nil {
		go func() {
			_, _ = io.Copy(s.stdin, input)
			_ = s.stdin.Close()
		}()
	}
}

// pipe returns the child's end of a pipe that is copied to the writer.
func (s *streams) pipe(to io.Writer) (io.Writer, error) {
	if to == nil {
		return nil, nil
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.ours, s.theirs = append(s.ours, ours), append(s.theirs, theirs)
	s.copiers.Go(func() { drain(ours, &limitWriter{to: to, flood: s.flood}) })
	return theirs, nil
}

// finish delivers what the pipes hold now, even if some process still has them open.
func (s *streams) finish() {
	s.awaitSpooler()
	for _, end := range s.ours {
		_ = end.SetReadDeadline(time.Now())
	}
	<-s.ended
}

// drain goes on reading when the writer fails, so that the child never blocks.
func drain(pipe *os.File, to io.Writer) {
	defer pipe.Close()
	buffer := make([]byte, 64<<10)
	var err error
	for err == nil {
		var n int
		n, err = pipe.Read(buffer)
		if n > 0 {
			_, _ = to.Write(buffer[:n])
		}
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		copyBuffered(pipe, to, buffer)
	}
}

// copyBuffered copies what a pipe holds now. It reads the descriptor itself, since the file's deadline has passed.
func copyBuffered(pipe *os.File, to io.Writer, buffer []byte) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		for left := pipeCapacity; left > 0; {
			n, _ := syscall.Read(int(fd), buffer) // the pipe is non-blocking
			if n <= 0 {
				return
			}
			_, _ = to.Write(buffer[:n])
			left -= n
		}
	})
}
