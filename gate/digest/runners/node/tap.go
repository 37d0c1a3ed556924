package node

import (
	"cmp"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// TAP is the Test Anything Protocol, as node --test, tap, tape and bats print it.
// Its tally takes the name of Node's runner once the summary shows that it was that.
var TAP = runners.Runner{
	Name:           result.Unlisted,
	NewParser:      func(runners.Stream) runners.Parser { return &tapParser{} },
	StopsAtFailure: func(s runners.Settings) bool { return s.MentionFailFast("") },
}

type tapParser struct {
	result.Tally
	begun         bool
	awaitsPlan    bool // the stream gave its version, so a plan such as "1..3" must come
	planned, seen int
	suites        result.Outline
	lastIndent    int       // of the last result
	point         *tapPoint // the last result, which waits for its YAML block
	yaml          tapYAML
	comments      *result.Failure // what a test file printed since the last result
	lastComment   string          // with which tape names a test
}

// tapPoint is one "ok" or "not ok".
type tapPoint struct {
	indent      int
	suite, name string
	heading     string
	skipped     bool
	hasChildren bool
	isSuite     bool            // it is not a test itself, as its YAML block may say
	failure     *result.Failure // nil if it is ok
}

func (t *tapParser) Read(l scan.Line) runners.Use {
	isVersion := scan.StartsWith(l.Full, "TAP version ")
	if isVersion || !t.begun {
		if !isVersion && !beginsBareTAP(l.Full) {
			return runners.Unread
		}
		t.endStream()
		t.begun, t.awaitsPlan = true, isVersion
		t.Runner = cmp.Or(t.Runner, result.Unlisted)
	}
	switch {
	case t.yaml.open:
		t.yaml.read(l, t.point)
	case t.point != nil && l.Text == "---":
		t.yaml = tapYAML{open: true, indent: l.Indent}
	case scan.StartsWith(l.Text, "ok ", "not ok "):
		t.readResult(l)
	case scan.StartsWith(l.Text, "#"):
		t.readComment(l)
	case isPlan(l.Text):
		t.readPlan(l)
	case isVersion:
	case scan.StartsWith(l.Text, "Bail out!"):
		t.recordPoint()
		t.CutShort = true
		t.AddFinding(scan.Place{}, l.Text)
	case l.Indent > 0 && t.pointFailed():
		t.point.failure.Read(l.Text)
	case l.Text != "":
		t.begun = t.planned == 0 || t.seen < t.planned
		return runners.Unread
	}
	return runners.Held
}

func (t *tapParser) pointFailed() bool { return t.point != nil && t.point.failure != nil }

// beginsBareTAP reports whether text can start a stream that does not give its version.
func beginsBareTAP(text string) bool {
	return scan.StartsWith(text, "ok 1 ", "not ok 1 ", "# Subtest: ") || isPlan(text)
}

func isPlan(text string) bool {
	count, found := strings.CutPrefix(text, "1..")
	return found && scan.StartsWithDigit(count)
}

func (t *tapParser) readPlan(l scan.Line) {
	if l.Indent > 0 { // a subtest's
		return
	}
	t.planned, t.awaitsPlan = scan.Number(l.Text[len("1.."):]), false
	if t.planned == 0 {
		t.NoTests = true
	}
}

func (t *tapParser) readComment(l scan.Line) {
	text := strings.TrimSpace(l.Text[1:])
	name, isSubtest := strings.CutPrefix(text, "Subtest: ")
	switch {
	case isSubtest:
		t.recordPoint()
		t.lastComment = ""
		t.suites.Enter(l.Indent, unescapeTAP(name))
	case scan.StartsWith(text, "duration_ms "):
		t.Runner = builtInName
	case !t.awaitsPlan && isCountLine(text):
	case t.pointFailed() && !t.yaml.ended:
		t.point.failure.Read(text)
	default:
		if t.yaml.ended {
			t.recordPoint() // that result is complete, so this is what the next file printed
		}
		if t.comments == nil {
			t.comments = &result.Failure{}
		}
		t.lastComment = text
		t.comments.ReadCrash(unescapeTAP(text))
	}
}

func (t *tapParser) readResult(l scan.Line) {
	t.recordPoint()
	rest, failed := strings.CutPrefix(l.Text, "not ")
	rest = rest[len("ok "):]
	name, directive, _ := strings.Cut(strings.TrimPrefix(rest[scan.Digits(rest):], " -"), " # ")
	point := &tapPoint{
		indent:      l.Indent,
		heading:     t.lastComment,
		suite:       t.suites.SuiteAt(l.Indent),
		name:        unescapeTAP(scan.TrimDuration(strings.TrimSpace(name))),
		skipped:     scan.StartsWith(strings.ToUpper(directive), "SKIP", "TODO"),
		hasChildren: t.lastIndent > l.Indent,
	}
	if failed && !point.skipped {
		point.failure = &result.Failure{}
	}
	t.point, t.lastIndent, t.yaml = point, l.Indent, tapYAML{}
	if l.Indent == 0 {
		t.seen++
	}
}

func unescapeTAP(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, `\#`, "#"), `\\`, `\`)
}

// recordPoint records the result that was waiting for its diagnostics, if there is one.
func (t *tapParser) recordPoint() {
	point, printed := t.point, t.comments
	if point == nil {
		return
	}
	t.point, t.comments = nil, nil
	isFile := t.yaml.fromNode && point.mayBeFile()
	failedItself := point.failure != nil && !point.failure.Parent
	switch {
	case isFile && point.failure != nil:
		// The block says only that the file failed. What the file printed says why.
		if printed == nil || !printed.HasMessage() {
			printed = point.failure
		}
		addFailedFile(&t.Tally, point.name, printed)
	case isFile:
	case point.isSuite && !failedItself:
	case point.skipped:
		t.Skipped.Add(point.suite, point.name)
	case point.failure == nil:
		t.Passed.Add(point.suite, point.name)
	default:
		t.recordFailure(point)
	}
}

func (p *tapPoint) mayBeFile() bool { return p.indent == 0 && !p.hasChildren && isTestFile(p.name) }

func (t *tapParser) recordFailure(point *tapPoint) {
	f := t.AddFailedTest("", point.suite, point.name)
	f.Merge(point.failure)
	// Tape, which indents its keys, gives a point the assertion's name and puts the test's in a comment above.
	if point.heading != "" && t.yaml.keyIndent > t.yaml.indent {
		f.Title = result.Join(point.heading, point.name)
	}
	ranNothing := point.isSuite && !point.hasChildren
	onlyChildrenFailed := point.hasChildren && !f.HasMessage()
	f.Test = !point.isSuite
	f.Broken = point.failure.Broken || ranNothing
	f.Parent = point.failure.Parent || onlyChildrenFailed
}

// endStream ends a stream, which must have run as many tests as it planned.
func (t *tapParser) endStream() {
	t.recordPoint()
	if t.awaitsPlan || t.seen < t.planned {
		t.AddUnfinished()
	}
	if t.seen > 0 && t.planned == 0 {
		t.NoSummary = true
	}
	t.awaitsPlan = false
	t.seen, t.planned, t.lastIndent = 0, 0, 0
	t.suites, t.yaml = result.Outline{}, tapYAML{}
}

func (t *tapParser) End() *result.Tally {
	t.endStream()
	return &t.Tally
}
