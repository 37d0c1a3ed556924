package digest

import (
	"strings"

	"loopgate/state"
)

// vitest reads Vitest's default, verbose and dot reporters.
type vitest struct {
	tally
	running bool
	printed bool // inside a block of a test's console output
	suites  bool // the failures that follow are of files and suites
	file    string
	sharing []*failure // tests that share the error that follows
	current *failure
}

func (v *vitest) read(l line) use {
	if startsWith(l.text, "RUN  v", "DEV  v") {
		v.runner, v.running = "vitest", true
		return held
	}
	if !v.running {
		return unread
	}
	switch {
	case startsWith(l.full, "stdout | ", "stderr | "):
		v.printed = true
	case v.printed:
		v.printed = l.text != ""
	case startsWith(l.text, "⎯"):
		v.rule(strings.Trim(l.text, "⎯ "))
	case startsWith(l.full, " FAIL  "):
		v.heading(l.text[len("FAIL  "):])
	case v.current != nil:
		v.detail(l.text)
	case startsWith(l.text, "No test files found"):
		v.noTests, v.running = true, false
	case startsWith(l.text, "Tests  "):
		v.passed.atLeast(countOf(l.text, "passed"))
		v.skipped.atLeast(countOf(l.text, "skipped") + countOf(l.text, "todo"))
		v.counted(countOf(l.text, "failed"), l.text)
		v.cutShort = v.cutShort || leavesSomeOut(l.text)
	case startsWith(l.text, "Test Files  "):
		v.cutShort = v.cutShort || leavesSomeOut(l.text)
	case startsWith(l.text, "Duration  "):
		v.running = false
		return taken
	default:
		v.listed(l)
	}
	return held
}

// leavesSomeOut reports a line of totals that do not add up, such as "1 failed | 1 passed (5)".
func leavesSomeOut(totals string) bool {
	left := number(totals[strings.LastIndexByte(totals, '(')+1:])
	for _, result := range []string{"failed", "passed", "expected fail", "skipped", "todo"} {
		left -= countOf(totals, result)
	}
	return left > 0
}

func (v *vitest) listed(l line) {
	sign, title, _ := strings.Cut(l.text, " ")
	if sign != "✓" && sign != "↓" && sign != "❯" {
		return
	}
	if last := strings.LastIndexByte(title, ' '); last > 0 && isDuration(title[last+1:]) {
		title = title[:last]
	}
	file := ""
	if l.indent > 1 {
		file = v.file
	} else if name, counts, found := strings.Cut(title, " ("); found && digits(counts) > 0 && !strings.Contains(name, state.NameSeparator) {
		v.file = join(name)
		return
	}
	switch sign {
	case "✓":
		v.passed.add(file, title)
	case "↓":
		v.skipped.add(file, title)
	}
}

func (v *vitest) rule(title string) {
	v.share()
	switch {
	case startsWith(title, "Failed "):
		v.suites = startsWith(title, "Failed Suites")
	case title == "Startup Error":
		v.current, v.running = v.breakage("vitest could not start"), true
	case startsWith(title, "Unhandled ", "Uncaught ") && title != "Unhandled Errors":
		v.current = v.add(&failure{name: join(title)})
	}
}

func (v *vitest) heading(title string) {
	if v.current != nil && len(v.current.details) > 0 {
		v.share()
	}
	if v.current != nil && len(v.sharing) < maxFailures {
		v.sharing = append(v.sharing, v.current)
	}
	if v.suites {
		file, _, _ := strings.Cut(title, " [ ")
		v.current = v.breakage(file)
	} else {
		v.current = v.fail("", title)
	}
}

func (v *vitest) detail(text string) {
	switch {
	case startsWith(text, "Error: No test suite found in file", "Error: No test found in suite") && v.current.broken && v.last == nil:
		v.failures, v.noTests, v.current = v.failures[:len(v.failures)-1], true, &failure{}
	case !startsWith(text, "This error originated in", "The latest test that might", "- The error was thrown", "- If the error occurred"):
		v.current.note(text)
	}
}

// share gives the error that was just read to each test that was named above it.
func (v *vitest) share() {
	for _, f := range v.sharing {
		f.absorb(v.current)
	}
	v.sharing, v.current = nil, nil
}

func (v *vitest) end() *tally {
	v.share()
	if v.running && len(v.failures) == 0 {
		v.unfinished()
	}
	v.unsummed = v.running
	return &v.tally
}
