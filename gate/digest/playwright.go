package digest

import (
	"slices"
	"strings"
)

// playwright reads Playwright Test's list, line and dot reporters.
type playwright struct {
	tally
	running bool
	summed  bool
	flaky   bool  // the tests being listed passed when tried again
	crossed names // first tries that failed, as some are meant to
	current *failure
}

var (
	playwrightStart = lazy(`^Running \d+ tests? using \d+ worker`)
	playwrightCount = lazy(`^\d+ (passed|failed|skipped|flaky|did not run|interrupted)(?: \(.*\))?$`)
)

func (p *playwright) read(l line) use {
	if startsWith(l.full, "Running ") && playwrightStart.has(l.full) {
		p.runner, p.running, p.summed = "playwright", true, false
		return held
	}
	if !p.running {
		return unread
	}
	title, isHeading := numbered(l.text, ") ")
	switch {
	case isHeading && l.indent == 2 && strings.Contains(title, " › "):
		p.current = p.fail("", playwrightName(title))
	case l.indent == 2 && digits(l.text) > 0 && playwrightCount.has(l.text):
		p.count(l.text)
	case p.summed && l.indent == 0 && l.text != "":
		p.running = false
		return unread
	case p.flaky && l.indent > 2:
		name := playwrightName(l.text)
		p.failures = slices.DeleteFunc(p.failures, func(f *failure) bool { return f.name == name })
	case startsWith(l.text, "Retry #", "attachment #", "Error Context: "):
		p.current = nil
	case p.current != nil:
		p.detail(l.text)
	case !p.summed && l.indent == 2:
		p.listed(l.text)
	}
	return held
}

func (p *playwright) detail(text string) {
	// The call log repeats itself a varying number of times.
	if _, repeated := numbered(text, " × "); !repeated {
		p.current.note(text)
	}
	p.current.broken = p.current.broken || startsWith(text, "Error: browserType.launch")
}

func (p *playwright) count(text string) {
	p.summed, p.current, p.flaky = true, nil, strings.HasSuffix(text, "flaky")
	p.passed.atLeast(countOf(text, "passed") + countOf(text, "flaky"))
	p.skipped.atLeast(countOf(text, "skipped"))
	p.counted(countOf(text, "failed"), text)
	p.cutShort = p.cutShort || containsAny(text, "did not run", "interrupted")
}

func (p *playwright) listed(text string) {
	sign, rest, _ := strings.Cut(text, " ")
	title, found := numbered(strings.TrimSpace(rest), " ")
	if title = untimed(title); !found || strings.Contains(title, " (retry #") {
		return
	}
	switch sign {
	case "✓", "ok":
		p.passed.add(playwrightName(title))
	case "-":
		p.skipped.add(playwrightName(title))
	case "✘", "x":
		p.crossed.add(playwrightName(title))
	}
}

// playwrightName turns "[chromium] › a.spec.ts:4:5 › cart › adds ───" into a name with no line number.
func playwrightName(title string) string {
	parts := strings.Split(strings.TrimRight(title, "─ "), " › ")
	for i := range min(2, len(parts)) {
		if isPlace(parts[i]) {
			parts[i] = strings.TrimRight(parts[i], "0123456789:")
		}
	}
	return join(parts...)
}

func (p *playwright) end() *tally {
	if p.running && !p.summed {
		p.unfinished()
		return &p.tally
	}
	// A failure's heading may go on to name a step inside the test.
	crossed := map[string]bool{}
	for _, name := range p.crossed.list {
		crossed[name] = true
	}
	failed := map[string]bool{}
	for _, f := range p.failures {
		for name := f.name; name != ""; name = parentOf(name) {
			if crossed[name] {
				f.title, f.name = f.name, name
				break
			}
		}
		failed[f.name] = true
	}
	for _, name := range p.crossed.list {
		if !failed[name] && !p.cutShort && p.dropped == 0 {
			p.passed.list = append(p.passed.list, name)
		}
	}
	return &p.tally
}
