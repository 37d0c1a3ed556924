package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"loopgate/adapters/testenv"
	"loopgate/ui/terminal"
)

// These measure the real program through a terminal emulator, whose own time is included.

var usual = terminal.Look{Width: 120, Height: 40}

// stopwatch reports the median and the 95th percentile.
type stopwatch []time.Duration

func (s *stopwatch) time(work func()) {
	start := time.Now()
	work()
	*s = append(*s, time.Since(start))
}

func (s stopwatch) report(b *testing.B) {
	slices.Sort(s)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(s[len(s)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(s[len(s)*95/100].Seconds()*1000, "p95-ms")
}

func BenchmarkFirstFrame(b *testing.B) {
	for name, args := range map[string][]string{"home": nil, "run": gated} {
		b.Run(name, func(b *testing.B) {
			var watch stopwatch
			binary := testenv.Binary(b)
			for b.Loop() {
				u := newUser(b, staller, "", nil)
				watch.time(func() {
					u.exec(usual, binary, args...)
					u.see("loopgate", "quit")
				})
				u.Close()
			}
			watch.report(b)
		})
	}
}

func BenchmarkKeyInAFlood(b *testing.B) {
	u := newUser(b, "#!/bin/sh\ncat >/dev/null\ni=0\nwhile :; do i=$((i+1)); echo \"line $i of an agent that says far too much, as fast as it can\"; done\n", "", nil)
	u.start(usual, gated...)
	u.see("far too much")
	var watch stopwatch
	for b.Loop() {
		time.Sleep(pace + time.Duration(len(watch)%33)*time.Millisecond)
		watch.time(func() {
			u.Type("n")
			u.see("A note for the next turn")
		})
		u.Type("x" + enter)
		u.see("gets your note")
	}
	watch.report(b)
}

// cpuTime sums the time that the program's threads have run.
func (u *user) cpuTime() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", u.Cmd.Process.Pid))
	if len(threads) == 0 {
		u.t.Skip("needs Linux's /proc")
	}
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread)
		first, _, _ := strings.Cut(string(stat), " ")
		nanoseconds, _ := strconv.Atoi(first)
		total += time.Duration(nanoseconds)
	}
	return total
}

func BenchmarkIdle(b *testing.B) {
	for name, c := range map[string]struct{ agent, until string }{"decision": {fixer, armed}, "quiet-agent": {staller, "quiet for"}} {
		b.Run(name, func(b *testing.B) {
			u := newUser(b, c.agent, "", nil)
			u.start(usual, gated...)
			u.see(c.until)
			time.Sleep(time.Second)
			before, start := u.cpuTime(), time.Now()
			for b.Loop() {
				time.Sleep(500 * time.Millisecond)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*float64(u.cpuTime()-before)/float64(time.Since(start)), "cpu-%")
		})
	}
}

// atDiff starts a run whose maker changes every line of a Go file, so that the diff has twice as many.
func atDiff(b *testing.B, lines int) *user {
	var source strings.Builder
	for n := range lines / 2 {
		fmt.Fprintf(&source, "var value%d = compute(%d, \"before\") // entry\n", n, n)
	}
	agent := "#!/bin/sh\ncat >/dev/null\nsed s/before/after/ big.go >next; mv next big.go; : >fixed\necho '{\"approved\":true}'\n"
	u := newUser(b, agent, "[limits]\nstrength = '1s'\n", map[string]string{"big.go": source.String()})
	u.start(usual, gated...)
	u.see("Verdict", armed, "value1 ")
	return u
}

func BenchmarkDiff(b *testing.B) {
	for _, lines := range []int{400, 20_000} {
		b.Run(fmt.Sprintf("open-%d", lines), func(b *testing.B) {
			u := atDiff(b, lines)
			u.press("a")
			u.see("Summary")
			var watch stopwatch
			for b.Loop() {
				// A fresh process has nothing cached.
				u.Close()
				u.start(usual, "resume")
				u.see("Summary")
				time.Sleep(pace)
				watch.time(func() {
					u.Type("d")
					u.see("value1 ")
				})
			}
			watch.report(b)
		})
		b.Run(fmt.Sprintf("scroll-%d", lines), func(b *testing.B) {
			u := atDiff(b, lines)
			var watch stopwatch
			for b.Loop() {
				time.Sleep(pace)
				key := "\x04"
				if len(watch)/15%2 == 1 {
					key = "\x15"
				}
				before := u.Screen()
				watch.time(func() {
					u.Type(key)
					u.must(u.Until(func(screen string) bool { return screen != before }))
				})
			}
			watch.report(b)
		})
	}
}
