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

// note records one row's time at the size under way.
type note func(row string, took time.Duration)

// scale measures at a size and at ten times that, and prints both with their ratio.
func scale(title, unit string, small int, measure func(size int, note note)) {
	var rows []string
	figures := [2]map[string]figure{{}, {}}
	for i, size := range []int{small, 10 * small} {
		attempt(title, func() {
			measure(size, func(row string, took time.Duration) {
				if figures[i][row] = span(took); i == 0 {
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

// checked gives `check` a command to run. Mutants would use any time that they are given.
var checked = files{"loopgate.toml": "[[check]]\nname = 'test'\nrun = 'sh check.sh'\n[limits]\nstrength = '200ms'\n"}

// judge times the verdicts on a change that mends the total.
func (p *project) judge(change files, detail string, note note) {
	p.write(files{"total.txt": "3\n"})
	p.write(change)
	note("`audit`"+detail, p.usually("audit", "--json"))
	note("`check`"+detail, p.took("check", "--json"))
}

func scaleFiles(w *world) {
	scale("A large repository", "files", 10_000, func(size int, note note) {
		p := w.project(script{StallAt: 1}, sources(size), checked)
		defer p.remove()
		note("`doctor`", p.usually("doctor"))
		s := p.onScreen(loopgate.screen...)
		defer s.end()
		note("`run`, to the first frame", s.see(loopgate.frame))
		note("`run`, to the first turn", s.reach(1)[0].Began.Sub(s.began))
		note("`stop`", p.took("stop"))
		s.end()
		p.judge(nil, "", note)
		note("`clean`", p.took("clean"))
	})
}

func scaleDiff(w *world) {
	scale("A large diff", "lines", 5_000, func(size int, note note) {
		for _, shape := range []struct {
			name  string
			files int
		}{{", 100 lines a file", size / 100}, {", all in one file", 1}} {
			before, after := files{}, files{}
			for n := range shape.files {
				name, lines := fmt.Sprintf("file%d.js", n), size/shape.files/2
				before[name], after[name] = module(n, lines, "before"), module(n, lines, "after")
			}
			p := w.project(script{}, before, checked)
			defer p.remove()
			p.judge(after, shape.name, note)
		}
	})
	scale("The diff on screen", "lines", 2_000, w.viewDiff)
}

func (w *world) viewDiff(size int, note note) {
	p := w.project(script{FixAt: 1, Reword: "big.js"}, files{"big.js": module(0, size/2, "before")}, checked)
	defer p.remove()
	p.took(loopgate.json[1:]...)
	var scrolls []time.Duration
	// A fresh process has nothing cached.
	note("open it", median(5, func() time.Duration {
		s := p.onScreen("loopgate", "attach")
		defer s.end()
		s.see("Summary")
		opened := s.answer("d", showing("value1("))
		for range 5 {
			before := s.Screen()
			scrolls = append(scrolls, s.answer("\x04", func(screen string) bool { return screen != before }))
		}
		return opened
	}))
	note("scroll half a page", percentile(50, scrolls))
}

func scaleRounds(w *world) {
	scale("A long run", "rounds", 20, func(size int, note note) {
		p := w.project(script{StallAt: size, FixAt: size + 1}, patient)
		defer p.remove()
		s := p.headless(loopgate.json...)
		defer s.end()
		note("time between the last turns", gap(s.reach(size)[size-10:]))
		note("`status`", p.usually("status"))
		note("`attach`", p.firstSight([]string{"loopgate", "attach"}, stalling))
		note("`stop`", p.took("stop"))
		s.finish()
		resumed := p.headless("loopgate", "resume", "--yes", "--json")
		defer resumed.end()
		note("`resume`, to the next turn", resumed.reach(size + 1)[size].Began.Sub(resumed.began))
		resumed.finish()
		note("`attach`, once it has ended", p.firstSight([]string{"loopgate", "attach"}, "Summary"))
		note("`report`", p.took("report", "--out", filepath.Join(p.home, "report")))
		note("`apply`", p.took("apply"))
	})
}

func scaleRuns(w *world) {
	scale("A long history", "runs", 100, func(size int, note note) {
		p := w.project(script{FixAt: 2})
		defer p.remove()
		p.took(planned[1:]...)
		p.repeatRun(size - 1)
		note("`list`", p.usually("list"))
		note("`stats`", p.usually("stats"))
		note("`status`", p.usually("status"))
		note("the home screen, first frame", p.firstSight([]string{"loopgate"}, "quit"))
		note("the home screen, with its runs", p.firstSight([]string{"loopgate"}, "PASS"))
	})
	scale("A long test log", "lines", 100_000, func(size int, note note) {
		p := w.project(script{}, files{"test.log": strings.Repeat("=== RUN   TestTotal\n--- PASS: TestTotal (0.00s)\n", size/2)})
		defer p.remove()
		note("`digest`", p.usually("digest", "--", "cat", "test.log"))
	})
}

// repeatRun copies the journal of the project's one run under further IDs.
func (p *project) repeatRun(copies int) {
	store := journal.Runs(filepath.Join(p.dir, ".git"))
	entries := get(store.Read(get(store.Find(""))))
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
