package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"loopgate/state"
	"loopgate/state/journal"
)

// recorder takes one row's time at the size being measured.
type recorder func(row string, took time.Duration)

// scale measures at a size and at ten times that, and prints both with their ratio.
func scale(title, unit string, small int, measure func(size int, record recorder)) {
	var rows []string
	figures := [2]map[string]figure{{}, {}}
	for i, size := range []int{small, 10 * small} {
		attempt(title, func() {
			measure(size, func(row string, took time.Duration) {
				figures[i][row] = duration(took)
				if i == 0 {
					rows = append(rows, row)
				}
			})
		})
	}
	heading(title, "", grouped(small)+" "+unit, grouped(10*small)+" "+unit)
	for _, name := range rows {
		row(name, figures[0][name].text, figures[1][name].against(figures[0][name]))
	}
}

// checkConfig gives `check` a command to run. Mutants would use any time that they are given.
var checkConfig = files{"loopgate.toml": "[[check]]\nname = 'test'\nrun = 'sh check.sh'\n[limits]\nstrength = '200ms'\n"}

// timeAuditAndCheck times both commands on a change that fixes the total.
func (p *project) timeAuditAndCheck(change files, detail string, record recorder) {
	p.write(files{"total.txt": "3\n"})
	p.write(change)
	record("`audit`"+detail, p.timeMedian("audit", "--json"))
	record("`check`"+detail, p.timeOnce("check", "--json"))
}

func scaleFiles(env *environment) {
	scale("A large repository", "files", 10_000, func(size int, record recorder) {
		p := env.project(script{StallAt: 1}, sources(size), checkConfig)
		defer p.remove()
		record("`doctor`", p.timeMedian("doctor"))
		s := p.onScreen(loopgate.screen...)
		defer s.kill()
		record("`run`, to the first frame", s.timeUntil(loopgate.frame))
		record("`run`, to the first turn", s.awaitRound(1)[0].Began.Sub(s.began))
		record("`stop`", p.timeOnce("stop"))
		s.kill()
		p.timeAuditAndCheck(nil, "", record)
		record("`clean`", p.timeOnce("clean"))
	})
}

func scaleDiff(env *environment) {
	scale("A large diff", "lines", 5_000, func(size int, record recorder) {
		for _, shape := range []struct {
			name  string
			files int
		}{{", 100 lines a file", size / 100}, {", all in one file", 1}} {
			before, after := files{}, files{}
			for n := range shape.files {
				name, lines := fmt.Sprintf("file%d.js", n), size/shape.files/2
				before[name], after[name] = module(n, lines, "before"), module(n, lines, "after")
			}
			p := env.project(script{}, before, checkConfig)
			defer p.remove()
			p.timeAuditAndCheck(after, shape.name, record)
		}
	})
	scale("The diff on screen", "lines", 2_000, env.viewDiff)
}

func (env *environment) viewDiff(size int, record recorder) {
	p := env.project(script{FixAt: 1, Reword: "big.js"}, files{"big.js": module(0, size/2, "before")}, checkConfig)
	defer p.remove()
	p.timeOnce(loopgate.json[1:]...)
	var scrolls []time.Duration
	// A fresh process has nothing cached.
	record("open it", median(5, func() time.Duration {
		s := p.onScreen("loopgate", "attach")
		defer s.kill()
		s.timeUntil("Summary")
		opened := s.timeKey("d", showing("value1("))
		for range 5 {
			before := s.Screen()
			scrolls = append(scrolls, s.timeKey("\x04", func(screen string) bool { return screen != before }))
		}
		return opened
	}))
	record("scroll half a page", percentile(50, scrolls))
}

func scaleRounds(env *environment) {
	scale("A long run", "rounds", 20, func(size int, record recorder) {
		p := env.project(script{StallAt: size, FixAt: size + 1}, noRoundLimit)
		defer p.remove()
		s := p.headless(loopgate.json...)
		defer s.kill()
		record("time between the last turns", timeBetweenTurns(s.awaitRound(size)[size-10:]))
		record("`status`", p.timeMedian("status"))
		record("`attach`", p.timeUntilShown([]string{"loopgate", "attach"}, stallText))
		record("`stop`", p.timeOnce("stop"))
		s.awaitExit()
		resumed := p.headless("loopgate", "resume", "--yes", "--json")
		defer resumed.kill()
		record("`resume`, to the next turn", resumed.awaitRound(size + 1)[size].Began.Sub(resumed.began))
		resumed.awaitExit()
		record("`attach`, once it has ended", p.timeUntilShown([]string{"loopgate", "attach"}, "Summary"))
		record("`report`", p.timeOnce("report", "--out", filepath.Join(p.home, "report")))
		record("`apply`", p.timeOnce("apply"))
	})
}

func scaleRuns(env *environment) {
	scale("A long history", "runs", 100, func(size int, record recorder) {
		p := env.project(script{FixAt: 2})
		defer p.remove()
		p.timeOnce(plannedRun[1:]...)
		p.repeatRun(size - 1)
		record("`list`", p.timeMedian("list"))
		record("`stats`", p.timeMedian("stats"))
		record("`status`", p.timeMedian("status"))
		record("the home screen, first frame", p.timeUntilShown([]string{"loopgate"}, "quit"))
		record("the home screen, with its runs", p.timeUntilShown([]string{"loopgate"}, "PASS"))
	})
	scale("A long test log", "lines", 100_000, func(size int, record recorder) {
		p := env.project(script{}, files{"test.log": strings.Repeat("=== RUN   TestTotal\n--- PASS: TestTotal (0.00s)\n", size/2)})
		defer p.remove()
		record("`digest`", p.timeMedian("digest", "--", "cat", "test.log"))
	})
}

// repeatRun copies the journal of the project's one run under further IDs.
func (p *project) repeatRun(copies int) {
	store := journal.Runs(filepath.Join(p.dir, ".git"))
	entries := mustGet(store.Read(mustGet(store.Find(""))))
	for n := range copies {
		id := fmt.Sprintf("200101-000000-%04x", n)
		for _, entry := range entries {
			switch event := entry.Event.(type) {
			case *state.Started:
				event.ID = id
			case *state.Result:
				event.Run = id
			}
		}
		must(os.Mkdir(store.Dir(id), 0o700))
		writer, _, err := store.Open(id)
		must(err)
		must(writer.Append(entries...))
		must(writer.Close())
	}
}
