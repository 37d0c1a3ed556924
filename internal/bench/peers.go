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

var targets = []struct{ row, limit string }{
	{cpuOf + "plain", "jq's"}, {cpuOf + "JSON", "jq's"}, {cpuOf + "screen", "1.4 × jq's"}, {dropped, "0"},
	{memoryOf + "plain", "50 MiB"}, {memoryOf + "JSON", "50 MiB"}, {memoryOf + "screen", "50 MiB"},
	{tenfoldOf + "plain", "50 MiB"}, {tenfoldOf + "JSON", "50 MiB"}, {tenfoldOf + "screen", "50 MiB"},
	{firstFrame, "50 ms"}, {keyMedian, "25 ms"}, {keySlow, ""}, {gapSmall, "50 ms"}, {gapLarge, "300 ms"}, {stuckTurns, "2"},
}

// column is one candidate's figures, by row.
type column struct {
	*environment
	candidate
	figures map[string]figure
}

func comparePeers(env *environment) {
	names := []string{"", "target"}
	var columns []column
	for _, program := range append([]candidate{loopgate, jq, shellLoop}, env.peers...) {
		c := column{env, program, map[string]figure{}}
		for _, measure := range []func(){c.floods, c.firstFrame, c.keys, c.gaps, c.stuck} {
			attempt(c.name, measure)
		}
		names = append(names, c.name)
		columns = append(columns, c)
	}
	// All three of loopgate's outputs are compared with jq's one.
	ofJQ := columns[1].figures
	ofJQ[cpuOf+"JSON"] = ofJQ[cpuOf+"plain"]
	ofJQ[cpuOf+"screen"] = ofJQ[cpuOf+"plain"]
	heading("Beside others", names...)
	for _, target := range targets {
		ours := columns[0].figures[target.row]
		cells := []string{target.row, target.limit, ours.against(figure{})}
		for _, c := range columns[1:] {
			cells = append(cells, c.figures[target.row].against(ours))
		}
		row(cells...)
	}
}

// launch sets the candidate going in the project.
func (c column) launch(p *project, mode string) *session {
	if mode != "screen" {
		return p.headless(c.modes()[mode]...)
	}
	s := p.onScreen(c.screen...)
	if c.start != "" && s.Await(c.frame) == nil {
		time.Sleep(5 * keyInterval)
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
		c.figures[cpuOf+mode] = duration(median(3, func() time.Duration {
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
	defer s.kill()
	s.awaitRound(2)
	cpu, peak = s.usage()
	if c.log != "" {
		missing := printed - logged(filepath.Join(p.dir, c.log), printed)
		c.figures[dropped] = count(max(int(c.figures[dropped].value), missing)) // the worst run counts
	}
	return cpu, peak
}

// logged counts the distinct events in the files.
func logged(pattern string, printed int) (distinct int) {
	seen := make([]bool, printed)
	event := regexp.MustCompile(`^\d{9}`)
	for _, path := range mustGet(filepath.Glob(pattern)) {
		for piece := range strings.SplitSeq(string(mustGet(os.ReadFile(path))), eventWord) {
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
	c.figures[firstFrame] = duration(median(9, func() time.Duration {
		p := c.project(script{StallAt: 1}, c.files)
		defer p.remove()
		s := p.onScreen(c.screen...)
		defer s.kill()
		return s.timeUntil(c.frame)
	}))
}

func (c column) keys() {
	if c.screen == nil {
		return
	}
	waits := slices.Concat(c.keysInFlood(), c.keysInFlood(), c.keysInFlood())
	c.figures[keyMedian] = duration(percentile(50, waits))
	c.figures[keySlow] = duration(percentile(95, waits))
}

// keysInFlood opens and closes the help for as long as the flood lasts. An endless one would exhaust a peer's memory.
func (c column) keysInFlood() (waits []time.Duration) {
	p := c.project(script{Events: 5 * events, StallAt: 2}, c.files)
	defer p.remove()
	s := c.launch(p, "screen")
	defer s.kill()
	s.timeUntil("far too much")
	for flooding := true; flooding; flooding = p.turns()[0].Ended.IsZero() {
		waits = append(waits, s.timeKey("?", showing(c.help)))
		s.timeKey("?", func(screen string) bool { return !strings.Contains(screen, c.help) })
	}
	return waits
}

func (c column) gaps() {
	if c.name == jq.name {
		return
	}
	const played = 8
	for name, size := range map[string]int{gapSmall: 10, gapLarge: 15_000} {
		p := c.project(script{StallAt: played}, sources(size), noRoundLimit, c.files)
		defer p.remove()
		s := c.launch(p, "plain")
		defer s.kill()
		c.figures[name] = duration(timeBetweenTurns(s.awaitRound(played)))
	}
}

// timeBetweenTurns is the median time from one turn's end to the next one's beginning.
func timeBetweenTurns(turns []turn) time.Duration {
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
	defer s.kill()
	s.awaitRound(1)
	s.awaitExit()
	c.figures[stuckTurns] = count(len(p.turns()))
}
