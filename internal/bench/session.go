package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"loopgate/internal/terminal"
)

const (
	// keyInterval is a person's time between two keys. The screen takes faster ones for a paste.
	keyInterval = 60 * time.Millisecond
	timeLimit   = 5 * time.Minute
)

// session is a program running in a terminal emulator, whose own time is part of every figure.
type session struct {
	*terminal.Terminal
	project *project
	began   time.Time
}

func (p *project) onScreen(argv ...string) *session { return p.start(nil, argv) }

// headless sends the program's output to a file.
func (p *project) headless(argv ...string) *session {
	output := mustGet(os.Create(p.output()))
	defer output.Close()
	return p.start(output, argv)
}

func (p *project) output() string { return filepath.Join(p.home, "output") }

func (p *project) start(output *os.File, argv []string) *session {
	cmd := p.command(argv...)
	began := time.Now()
	if output != nil {
		cmd.Stdin, cmd.Stdout = nil, output
	}
	return &session{mustGet(terminal.Start(cmd, terminal.Look{Width: 120, Height: 40})), p, began}
}

// timeUntil waits for the texts, and returns how long the program has then run.
func (s *session) timeUntil(texts ...string) time.Duration {
	must(s.Await(texts...))
	return time.Since(s.began)
}

// timeKey times a key, until the screen satisfies the condition.
func (s *session) timeKey(key string, holds func(screen string) bool) time.Duration {
	// The wait varies, so that keys do not always come at the same point of a frame.
	time.Sleep(keyInterval + time.Since(s.began)%(33*time.Millisecond))
	return timed(func() {
		s.Type(key)
		must(s.Until(holds))
	})
}

func showing(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

// awaitRound waits until the maker has begun a round, and returns its rounds so far.
func (s *session) awaitRound(round int) []turn {
	for {
		exited := s.exited()
		if played := rounds(s.project.turns()); len(played) >= round {
			return played
		}
		if exited {
			output, _ := os.ReadFile(s.project.output())
			must(fmt.Errorf("%s ended before round %d:\n%s\n%s", s.Cmd, round, output[max(0, len(output)-2000):], strings.TrimSpace(s.Screen())))
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// awaitExit waits for the program to end by itself.
func (s *session) awaitExit() {
	for !s.exited() {
		time.Sleep(25 * time.Millisecond)
	}
}

func (s *session) exited() bool {
	if time.Since(s.began) > timeLimit {
		must(fmt.Errorf("%s took over %s, showing:\n%s", s.Cmd, timeLimit, s.Screen()))
	}
	return syscall.Kill(s.Cmd.Process.Pid, 0) != nil
}

// kill kills the program and all that it started. A peer need not know how to stop.
func (s *session) kill() {
	for _, member := range s.processTree() {
		_ = syscall.Kill(member.id, syscall.SIGKILL)
	}
	s.Close()
}

// timeUntilShown is the median time from a program's start until it shows the texts.
func (p *project) timeUntilShown(argv []string, texts ...string) time.Duration {
	return median(5, func() time.Duration {
		s := p.onScreen(argv...)
		defer s.kill()
		return s.timeUntil(texts...)
	})
}
