package digest

import "strings"

// tap reads the Test Anything Protocol, as node --test, tap, tape and bats print it.
type tap struct {
	tally
	begun    bool
	suites   outline
	point    *tapPoint // waits for its YAML block, which may say that it is a suite
	yaml     tapYAML
	comments *failure // what a test file printed since the last result
	heading  string   // the last comment, with which tape names a test
	childAt  int      // the indentation of the last result
	planned  int
	seen     int
	open     bool // no plan has been seen yet
}

type tapPoint struct {
	indent      int
	suite, name string
	heading     string
	skipped     bool
	group       bool     // tests ran inside it
	isSuite     bool     // and it is not a test itself
	failure     *failure // nil if it is ok
}

func (t *tap) read(l line) use {
	if !t.begun || startsWith(l.full, "TAP version ") {
		if !t.begin(l) {
			return unread
		}
	}
	switch {
	case t.yaml.open:
		t.yaml.read(l, t.point)
	case t.point != nil && l.text == "---":
		t.yaml = tapYAML{open: true, indent: l.indent}
	case startsWith(l.text, "ok ", "not ok "):
		t.result(l)
	case startsWith(l.text, "#"):
		t.comment(l)
	case isPlan(l.text):
		t.plan(l)
	case startsWith(l.full, "TAP version "):
	case startsWith(l.text, "Bail out!"):
		t.settle()
		t.cutShort = true
		t.finding(place{}, l.text)
	case l.indent > 0 && t.point != nil && t.point.failure != nil:
		t.point.failure.note(l.text)
	case l.text != "":
		t.begun = t.planned == 0 || t.seen < t.planned
		return unread
	}
	return held
}

func isPlan(text string) bool { return startsWith(text, "1..") && digits(text[3:]) > 0 }

func (t *tap) begin(l line) bool {
	if !startsWith(l.full, "TAP version ", "ok 1 ", "not ok 1 ", "# Subtest: ") && !isPlan(l.full) {
		return false
	}
	t.close()
	t.begun, t.open = true, l.full[0] == 'T'
	if t.runner == "" {
		t.runner = unlisted
	}
	return true
}

func (t *tap) plan(l line) {
	if l.indent == 0 {
		t.planned, t.open = number(l.text[3:]), false
		t.noTests = t.noTests || t.planned == 0
	}
}

func (t *tap) comment(l line) {
	text := strings.TrimSpace(l.text[1:])
	switch name, isSubtest := strings.CutPrefix(text, "Subtest: "); {
	case isSubtest:
		t.settle()
		t.heading = ""
		t.suites.enter(l.indent, unescapeTAP(name))
	case startsWith(text, "duration_ms "):
		t.runner = nodeRunner
	case !t.open && isTAPCount(text):
	case t.point != nil && t.point.failure != nil && !t.yaml.seen:
		t.point.failure.note(text)
	default:
		if t.yaml.seen {
			t.settle() // that result is complete, so this is what the next file printed
		}
		if t.comments == nil {
			t.comments = &failure{}
		}
		t.heading = text
		noteCrash(t.comments, unescapeTAP(text))
	}
}

func isTAPCount(text string) bool {
	rest, found := cutAny(text, "tests ", "suites ", "pass ", "fail ", "cancelled ", "skipped ", "todo ")
	return found && digits(strings.TrimSpace(rest)) > 0
}

func (t *tap) result(l line) {
	t.settle()
	rest, failed := strings.CutPrefix(l.text, "not ")
	rest = rest[len("ok "):]
	name, directive, _ := strings.Cut(strings.TrimPrefix(rest[digits(rest):], " -"), " # ")
	directive = strings.ToUpper(directive)
	p := &tapPoint{
		indent:  l.indent,
		heading: t.heading,
		suite:   t.suites.within(l.indent),
		name:    unescapeTAP(untimed(strings.TrimSpace(name))),
		skipped: startsWith(directive, "SKIP", "TODO"),
		group:   t.childAt > l.indent,
	}
	if failed && !p.skipped {
		p.failure = &failure{}
	}
	t.point, t.childAt, t.yaml = p, l.indent, tapYAML{}
	if l.indent == 0 {
		t.seen++
	}
}

func unescapeTAP(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, `\#`, "#"), `\\`, `\`)
}

// settle records the result that was waiting for its diagnostics.
func (t *tap) settle() {
	p := t.point
	if p == nil {
		return
	}
	printed := t.comments
	t.point, t.comments = nil, nil
	standIn := t.yaml.timed && p.indent == 0 && !p.group && isTestFile(p.name)
	switch {
	case standIn && p.failure != nil:
		t.failedFile(p.name, p.failure, printed)
	case standIn, p.isSuite && (p.failure == nil || p.failure.parent):
	case p.skipped:
		t.skipped.add(p.suite, p.name)
	case p.failure == nil:
		t.passed.add(p.suite, p.name)
	default:
		f := t.fail("", p.suite, p.name)
		f.absorb(p.failure)
		if p.heading != "" && t.yaml.margin > t.yaml.indent {
			f.title = join(p.heading, p.name)
		}
		f.test, f.broken = !p.isSuite, p.failure.broken || p.isSuite && !p.group
		f.parent = p.failure.parent || p.group && len(f.details) == 0
	}
}

// close ends a stream, which must have run as many tests as it planned.
func (t *tap) close() {
	t.settle()
	if t.open || t.seen < t.planned {
		t.unfinished()
	}
	t.unsummed = t.unsummed || t.seen > 0 && t.planned == 0
	t.open, t.seen, t.planned, t.childAt = false, 0, 0, 0
	t.suites, t.yaml = outline{}, tapYAML{}
}

func (t *tap) end() *tally {
	t.close()
	return &t.tally
}
