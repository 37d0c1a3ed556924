package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const events = 200_000

// The rows of the comparison.
const (
	cpuOf, memoryOf = "CPU for 200,000 events, ", "peak memory for them, "
	tenfoldOf       = "peak memory for 2,000,000, "
	dropped         = "events missing from the log"
	firstFrame      = "first frame"
	keyMedian       = "key to screen in a flood"
	keySlow         = "the same, 95th percentile"
	gapSmall        = "time between turns"
	gapLarge        = "the same, with 15,000 files"
	stuckTurns      = "turns spent on a stuck maker"
)

var targets = [][2]string{
	{cpuOf + "plain", "jq's"}, {cpuOf + "JSON", "jq's"}, {cpuOf + "screen", "1.4 × jq's"}, {dropped, "0"},
	{memoryOf + "plain", "50 MiB"}, {memoryOf + "JSON", "50 MiB"}, {memoryOf + "screen", "50 MiB"},
	{tenfoldOf + "plain", "50 MiB"}, {tenfoldOf + "JSON", "50 MiB"}, {tenfoldOf + "screen", "50 MiB"},
	{firstFrame, "50 ms"}, {keyMedian, "25 ms"}, {keySlow, ""}, {gapSmall, "50 ms"}, {gapLarge, "300 ms"}, {stuckTurns, "2"},
}

// column is one contender's figures, by row.
type column struct {
	*world
	contender
	figures map[string]figure
}

func comparePeers(w *world) {
	names := []string{"", "target"}
	var columns []column
	for _, entrant := range append([]contender{loopgate, jq, shellLoop}, w.peers...) {
		c := column{w, entrant, map[string]figure{}}
		for _, measure := range []func(){c.floods, c.firstFrame, c.keys, c.gaps, c.stuck} {
			attempt(c.name, measure)
		}
		names, columns = append(names, c.name), append(columns, c)
	}
	// All three of loopgate's outputs are held against jq's one.
	reading := columns[1].figures
	reading[cpuOf+"JSON"], reading[cpuOf+"screen"] = reading[cpuOf+"plain"], reading[cpuOf+"plain"]
	heading("Beside others", names...)
	for _, target := range targets {
		ours := columns[0].figures[target[0]]
		cells := []string{target[0], target[1], ours.against(figure{})}
		for _, c := range columns[1:] {
			cells = append(cells, c.figures[target[0]].against(ours))
		}
		row(cells...)
	}
}

// launch sets the contender going in the project.
func (c column) launch(p *project, mode string) *session {
	if mode != "screen" {
		return p.headless(c.modes()[mode]...)
	}
	s := p.onScreen(c.screen...)
	if c.start != "" && s.Await(c.frame) == nil {
		time.Sleep(5 * pace)
		s.Type(c.start)
	}
	return s
}

func (c column) modes() map[string][]string {
	return map[string][]string{"plain": c.plain, "JSON": c.json, "screen": c.screen}
}

func (c column) floods() {
	for mode, argv := range c.modes() {
		if argv == nil {
			continue
		}
		var peaks []int
		c.figures[cpuOf+mode] = span(median(3, func() time.Duration {
			cpu, peak := c.flood(mode, events)
			peaks = append(peaks, peak)
			return cpu
		}))
		c.figures[memoryOf+mode] = memory(percentile(50, peaks))
		// A peer whose memory grows with the events could exhaust the machine's.
		if c.name == loopgate.name {
			_, peak := c.flood(mode, 10*events)
			c.figures[tenfoldOf+mode] = memory(peak)
		}
	}
}

// flood measures from the start until the second turn begins, by when the first has been read to its end.
func (c column) flood(mode string, printed int) (cpu time.Duration, peak int) {
	p := c.project(script{Events: printed, StallAt: 2}, c.files)
	defer p.remove()
	s := c.launch(p, mode)
	defer s.end()
	s.reach(2)
	cpu, peak = s.usage()
	if c.log != "" {
		c.figures[dropped] = count(max(int(c.figures[dropped].value), printed-logged(filepath.Join(p.dir, c.log), printed)))
	}
	return cpu, peak
}

// logged counts the distinct events in the files.
func logged(pattern string, printed int) (distinct int) {
	seen, event := make([]bool, printed), regexp.MustCompile(`^\d{9}`)
	for _, path := range get(filepath.Glob(pattern)) {
		for piece := range strings.SplitSeq(string(get(os.ReadFile(path))), eventWord) {
			if digits := event.FindString(piece); digits != "" && !seen[number(digits)] {
				seen[number(digits)] = true
				distinct++
			}
		}
	}
	return distinct
}

func (c column) firstFrame() {
	if c.screen == nil {
		return
	}
	c.figures[firstFrame] = span(median(9, func() time.Duration {
		p := c.project(script{StallAt: 1}, c.files)
		defer p.remove()
		s := p.onScreen(c.screen...)
		defer s.end()
		return s.see(c.frame)
	}))
}

func (c column) keys() {
	if c.screen == nil {
		return
	}
	waits := slices.Concat(c.keysInFlood(), c.keysInFlood(), c.keysInFlood())
	c.figures[keyMedian], c.figures[keySlow] = span(percentile(50, waits)), span(percentile(95, waits))
}

// keysInFlood opens and closes the help for as long as the flood lasts. An endless one would exhaust a peer's memory.
func (c column) keysInFlood() (waits []time.Duration) {
	p := c.project(script{Events: 5 * events, StallAt: 2}, c.files)
	defer p.remove()
	s := c.launch(p, "screen")
	defer s.end()
	s.see("far too much")
	for flooding := true; flooding; flooding = p.turns()[0].Ended.IsZero() {
		waits = append(waits, s.answer("?", showing(c.help)))
		s.answer("?", func(screen string) bool { return !strings.Contains(screen, c.help) })
	}
	return waits
}

func (c column) gaps() {
	if c.name == jq.name {
		return
	}
	const played = 8
	for name, size := range map[string]int{gapSmall: 10, gapLarge: 15_000} {
		p := c.project(script{StallAt: played}, sources(size), patient, c.files)
		defer p.remove()
		s := c.launch(p, "plain")
		defer s.end()
		c.figures[name] = span(gap(s.reach(played)))
	}
}

// gap is the median time from one turn's end to the next one's beginning.
func gap(turns []turn) time.Duration {
	var gaps []time.Duration
	for i, next := range turns[1:] {
		gaps = append(gaps, next.Began.Sub(turns[i].Ended))
	}
	return percentile(50, gaps)
}

func (c column) stuck() {
	if c.endless {
		return
	}
	p := c.project(script{Stuck: true}, c.files)
	defer p.remove()
	s := c.launch(p, "plain")
	defer s.end()
	s.reach(1)
	s.finish()
	c.figures[stuckTurns] = count(len(p.turns()))
}
