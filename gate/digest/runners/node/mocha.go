package node

import (
	"cmp"
	"encoding/json"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

const mochaName = "mocha"

// Mocha is Mocha's spec and JSON reporters, and the failures that its other reporters end with.
var Mocha = runners.Runner{
	Name:      mochaName,
	NewParser: func(runners.Stream) runners.Parser { return &mochaParser{} },
	Printed:   []runners.PrintedReport{{Prefix: "{", Opens: `  "stats": {`, Closes: "}", Decode: decodeMocha}},
	IsCall:    runners.Named("mocha"),
	Narrow:    selector(selectMocha).narrow,
}

func decodeMocha(text, root string, found *result.Tally) error {
	var report struct {
		Passes, Pending, Failures []struct {
			FullTitle string
			Err       struct{ Stack, Message string }
		}
	}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&report); err != nil {
		return err
	}
	for _, test := range report.Passes {
		found.Passed.Add(test.FullTitle)
	}
	for _, test := range report.Pending {
		found.Skipped.Add(test.FullTitle)
	}
	for _, test := range report.Failures {
		f := found.AddFailedTest("", test.FullTitle)
		f.Broken = strings.Contains(test.FullTitle, `" hook`)
		f.Test = !f.Broken
		f.ReadAll(cmp.Or(test.Err.Stack, test.Err.Message), root)
	}
	return nil
}

// mochaParser leaves the list of tests unread, since other tools print such lines too.
type mochaParser struct {
	result.Tally
	list       mochaList
	inValue    bool     // a test is printing an object over several lines
	inEpilogue bool     // the counts and the failures, after the list
	title      []string // of the failure whose heading is being read
	current    *result.Failure
}

// mochaList is the tests listed so far, which count once a summary shows that they were Mocha's.
type mochaList struct {
	result.Tally
	suites     result.Outline
	sawFailure bool
	wentOn     bool // a test came after a failure, so the run does not bail out
}

func (m *mochaParser) Read(l scan.Line) runners.Use {
	switch {
	case m.inEpilogue:
		return m.readEpilogue(l)
	case l.Indent == 0:
		m.inValue = scan.EndsWith(l.Text, "{", "[")
	case l.Indent == 2 && scan.IsNumbered(l.Text, " passing ("):
		m.Runner, m.inEpilogue = mochaName, true
		m.list.Passed.AtLeast(scan.Number(l.Text))
		m.list.NoSummary = !m.list.wentOn
		m.Merge(&m.list.Tally, "")
		m.list = mochaList{}
		return runners.Held
	case l.Indent%2 == 0 && l.Indent/2 <= m.list.suites.Depth()+1: // each level is indented by two
		m.readListed(l)
	}
	return runners.Unread
}

func (m *mochaParser) readListed(l scan.Line) {
	list := &m.list
	if title, found := scan.CutPrefix(l.Text, "✔ ", "✓ ", "√ "); found {
		list.Passed.Add(list.suites.SuiteAt(l.Indent), scan.TrimDuration(title))
		list.wentOn = list.sawFailure
		return
	}
	switch {
	case scan.StartsWith(l.Text, "- "):
		list.Skipped.Add(list.suites.SuiteAt(l.Indent), l.Text[len("- "):])
	case scan.IsNumbered(l.Text, ") "):
		list.wentOn = list.sawFailure
		list.sawFailure = true
	case !m.inValue && !scan.IsFrame(l.Text):
		list.suites.Enter(l.Indent, l.Text)
	}
}

func (m *mochaParser) readEpilogue(l scan.Line) runners.Use {
	firstPart, isNumbered := scan.CutNumber(l.Text, ") ")
	switch {
	case isNumbered && l.Indent == 2:
		m.current, m.title = nil, nil
		m.readHeading(firstPart)
	case m.title != nil:
		m.readHeading(l.Text)
	case m.continuesFailure(l):
		m.current.Read(l.Text)
	case strings.HasSuffix(l.Text, " pending"):
		m.Skipped.AtLeast(scan.Number(l.Text))
	case l.Text != "" && !strings.HasSuffix(l.Text, " failing"):
		m.inEpilogue, m.current = false, nil
		return runners.Unread
	}
	return runners.Held
}

// continuesFailure reports whether l is part of the current report. Before the stack trace, a message may lack indentation.
func (m *mochaParser) continuesFailure(l scan.Line) bool {
	if m.current == nil {
		return false
	}
	return l.Indent > 0 || len(m.current.Places) == 0
}

// readHeading reads a failure's suites and test, a line each. The last ends in a colon.
func (m *mochaParser) readHeading(text string) {
	part, isLast := strings.CutSuffix(text, ":")
	m.title = append(m.title, strings.Clone(part))
	if !isLast && len(m.title) < result.MaxDepth {
		return
	}
	m.current = m.AddFailedTest("", m.title...)
	m.title = nil
	if scan.StartsWith(part, `"before `, `"after `) { // a failed hook ends its suite
		m.current.Test, m.current.Broken = false, true
		m.CutShort = true
	}
}

func (m *mochaParser) End() *result.Tally { return &m.Tally }
