package digest

import "strings"

// jest reads Jest's default reporter, with and without --verbose.
type jest struct {
	tally
	file      string
	suites    outline
	tree      bool // directly below a file's heading, where tests are listed
	current   *failure
	preamble  bool // inside the advice that comes before a syntax error
	repeating bool // failures are being listed a second time
	ran       struct{ passed, skipped int }
}

func (j *jest) read(l line) use {
	if rest, found := cutAny(l.text, "PASS ", "FAIL "); found && l.indent <= 1 && j.heading(rest) {
		return unread
	}
	if title, found := strings.CutPrefix(l.text, "● "); found && l.indent == 2 && j.section(title) {
		return held
	}
	if l.indent == 0 && l.text != "" {
		j.current, j.tree = nil, false
		return j.summary(l.text)
	}
	if j.current != nil {
		j.detail(l.text)
		return held
	}
	if j.tree {
		j.listed(l)
	}
	return unread
}

func (j *jest) heading(rest string) bool {
	file, _, _ := strings.Cut(strings.TrimSpace(rest), " (")
	if !isSourceFile(file) {
		return false
	}
	j.file, j.suites, j.tree, j.current = join(portable(file)), outline{}, true, nil
	return true
}

func (j *jest) listed(l line) {
	switch sign, title, _ := strings.Cut(l.text, " "); sign {
	case "✓", "√":
		j.passed.add(j.file, j.suites.within(l.indent), untimed(title))
	case "○", "✎":
		title, _ = cutAny(title, "skipped ", "todo ")
		j.skipped.add(j.file, j.suites.within(l.indent), title)
	case "✕", "×":
	case "console.log", "console.error", "console.warn", "console.info", "console.debug":
		j.tree = false
	default:
		j.suites.enter(l.indent, l.text)
	}
}

func (j *jest) section(title string) bool {
	switch {
	case startsWith(title, " process.exit called"):
		j.runner, j.cutShort = "jest", true
		j.current = j.add(&failure{name: join(strings.TrimSpace(title))})
	case j.file == "":
		return false
	case title == "Console", j.repeating, startsWith(title, " "):
		j.current = &failure{}
	case title == "Test suite failed to run":
		j.runner, j.current = "jest", j.breakage(j.file)
	case j.current == nil || j.current.title != title: // else a second error of the same test
		j.runner, j.current = "jest", j.fail(title, j.file, split(title, " › "))
	}
	j.tree, j.preamble = false, false
	return true
}

func (j *jest) detail(text string) {
	if containsAny(text, "Jest worker encountered", "A jest worker process") {
		j.cutShort = true
	}
	switch {
	case text == "Jest encountered an unexpected token":
		j.preamble = true
	case j.preamble:
		j.preamble = text != "Details:"
	case text == "Your test suite must contain at least one test." && j.current.broken && j.last == nil:
		j.failures, j.noTests, j.current = j.failures[:len(j.failures)-1], true, &failure{}
	default:
		j.current.note(text)
	}
}

// jestPartial finds the count of files in a run that bailed out.
var jestPartial = lazy(`\d+ of \d+ total`)

func (j *jest) end() *tally {
	j.cutShort = j.cutShort || j.file != "" && len(j.failures) > 0 // the summary never came
	return &j.tally
}

func (j *jest) summary(text string) use {
	switch {
	case text == "Summary of all failing tests":
		j.repeating = true
	case startsWith(text, "No tests found, exiting with code"):
		j.runner, j.noTests = "jest", true
	case startsWith(text, "Test Suites: "):
		j.runner, j.repeating, j.file = "jest", false, ""
		j.cutShort = j.cutShort || jestPartial.has(text) && !strings.Contains(text, "skipped")
	case j.runner != "" && startsWith(text, "Tests: "):
		j.ran.passed += countOf(text, "passed")
		j.ran.skipped += countOf(text, "skipped") + countOf(text, "todo")
		j.passed.atLeast(j.ran.passed)
		j.skipped.atLeast(j.ran.skipped)
		j.counted(countOf(text, "failed"), text)
	case j.runner == "" || !startsWith(text, "Snapshots: ", "Time: ", "Ran all test suites", "Test results written"):
		return unread
	}
	return taken
}
