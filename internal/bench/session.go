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
	// pace is a person's time between two keys. The screen takes faster ones for a paste.
	pace     = 60 * time.Millisecond
	patience = 5 * time.Minute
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
	output := get(os.Create(p.output()))
	defer output.Close()
	return p.start(output, argv)
}

func (p *project) output() string { return filepath.Join(p.home, "output") }

func (p *project) start(output *os.File, argv []string) *session {
	cmd, began := p.command(argv...), time.Now()
	if output != nil {
		cmd.Stdin, cmd.Stdout = nil, output
	}
	return &session{get(terminal.Start(cmd, terminal.Look{Width: 120, Height: 40})), p, began}
}

// see waits for the texts, and returns how long the program has then run.
func (s *session) see(texts ...string) time.Duration {
	must(s.Await(texts...))
	return time.Since(s.began)
}

// answer times a key, until the screen satisfies the condition.
func (s *session) answer(key string, holds func(screen string) bool) time.Duration {
	// Keys must not fall into step with the frames.
	time.Sleep(pace + time.Since(s.began)%(33*time.Millisecond))
	return timed(func() {
		s.Type(key)
		must(s.Until(holds))
	})
}

func showing(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

// reach waits until the maker has begun a round, and returns its rounds so far.
func (s *session) reach(round int) []turn {
	for {
		gone := s.gone()
		if played := rounds(s.project.turns()); len(played) >= round {
			return played
		}
		if gone {
			output, _ := os.ReadFile(s.project.output())
			must(fmt.Errorf("%s ended before round %d:\n%s\n%s", s.Cmd, round, output[max(0, len(output)-2000):], strings.TrimSpace(s.Screen())))
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// finish waits for the program to end by itself.
func (s *session) finish() {
	for !s.gone() {
		time.Sleep(25 * time.Millisecond)
	}
}

func (s *session) gone() bool {
	if time.Since(s.began) > patience {
		must(fmt.Errorf("%s took over %s, showing:\n%s", s.Cmd, patience, s.Screen()))
	}
	return syscall.Kill(s.Cmd.Process.Pid, 0) != nil
}

// end kills the program and all that it started. A peer need not know how to stop.
func (s *session) end() {
	for _, member := range s.family() {
		_ = syscall.Kill(member.id, syscall.SIGKILL)
	}
	s.Close()
}

// firstSight is the median time from a program's start until it shows the texts.
func (p *project) firstSight(argv []string, texts ...string) time.Duration {
	return median(5, func() time.Duration {
		s := p.onScreen(argv...)
		defer s.end()
		return s.see(texts...)
	})
}
