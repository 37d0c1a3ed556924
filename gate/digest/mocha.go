package digest

import "strings"

// mocha reads Mocha's spec reporter, and the failures that its other reporters end with.
type mocha struct {
	tally
	run     tally // what is listed so far, which counts once the summary comes
	suites  outline
	inValue bool // a test is printing an object over several lines
	closing bool
	failed  bool     // a test has been listed as failing
	wentOn  bool     // and another after it, so the run does not bail out
	title   []string // of the failure whose heading is being read
	current *failure
}

func (m *mocha) read(l line) use {
	if m.closing {
		return m.epilogue(l)
	}
	if l.indent == 0 {
		m.inValue = strings.HasSuffix(l.text, "{") || strings.HasSuffix(l.text, "[")
		return unread
	}
	if _, found := numbered(l.text, " passing ("); found && l.indent == 2 {
		m.runner, m.closing = "mocha", true
		m.run.passed.atLeast(number(l.text))
		m.run.unsummed = !m.wentOn
		m.take(&m.run, "")
		m.run, m.suites, m.failed, m.wentOn = tally{}, outline{}, false, false
		return held
	}
	if l.indent%2 == 0 && l.indent <= 2*(len(m.suites.indents)+1) {
		m.listed(l)
	}
	return unread
}

func (m *mocha) listed(l line) {
	if title, found := cutAny(l.text, "✔ ", "✓ ", "√ "); found {
		m.run.passed.add(m.suites.within(l.indent), untimed(title))
		m.wentOn = m.failed
	} else if title, found := strings.CutPrefix(l.text, "- "); found {
		m.run.skipped.add(m.suites.within(l.indent), title)
	} else if _, failed := numbered(l.text, ") "); failed {
		m.failed, m.wentOn = true, m.failed
	} else if !m.inValue && !isFrame(l.text) {
		m.suites.enter(l.indent, l.text)
	}
}

func (m *mocha) epilogue(l line) use {
	first, isHeading := numbered(l.text, ") ")
	switch {
	case isHeading && l.indent == 2:
		m.current, m.title = nil, []string{}
		m.heading(first)
	case m.title != nil:
		m.heading(l.text)
	case m.current != nil && (l.indent > 0 || len(m.current.places) == 0):
		m.current.note(l.text)
	case strings.HasSuffix(l.text, " pending"):
		m.skipped.atLeast(number(l.text))
	case l.text != "" && !strings.HasSuffix(l.text, " failing"):
		m.closing, m.current = false, nil
		return unread
	}
	return held
}

// heading reads a failure's suites and test, a line each. The last ends in a colon.
func (m *mocha) heading(text string) {
	part, last := strings.CutSuffix(text, ":")
	if m.title = append(m.title, strings.Clone(part)); !last && len(m.title) < maxDepth {
		return
	}
	m.current = m.fail("", m.title...)
	if startsWith(part, `"before `, `"after `) {
		m.current.test, m.current.broken, m.cutShort = false, true, true
	}
	m.title = nil
}
