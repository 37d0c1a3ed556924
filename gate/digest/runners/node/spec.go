package node

import (
	"strings"
	"unicode/utf8"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// Spec is the spec format of node --test, the default from Node 23.
var Spec = runners.Runner{
	Name:      builtInName,
	Narrow:    selector(selectBuiltIn).narrow,
	NewParser: func(stream runners.Stream) runners.Parser { return &specParser{history: stream.History} },
	IsCall:    runners.WithArgument("node", "--test"),
}

// specParser leaves the list of tests unread, since other tools print such lines too.
// They count only if the summary shows that they were Node's.
type specParser struct {
	result.Tally
	history    *scan.History
	lastResult int // the history's count at the last result
	suites     result.Outline
	// groups holds the suites and the parent tests that passed. Only the summary tells which they were.
	groups result.Names
	// awaiting holds, by title, the failures whose details come in the closing list.
	awaiting      map[string][]*result.Failure
	inClosingList bool
	current       *result.Failure
}

func (p *specParser) Read(l scan.Line) runners.Use {
	if p.inClosingList {
		return p.readClosingList(l)
	}
	if l.Text == "" || l.Text[0] < utf8.RuneSelf { // each of its lines starts with a symbol
		return runners.Unread
	}
	sign, title, _ := strings.Cut(l.Text, " ")
	switch {
	case sign == "ℹ" && l.Indent == 0:
		return p.readSummary(title)
	case l.Full == "✖ failing tests:":
		p.inClosingList = true
		return runners.Held
	case sign == "▶" && scan.TrimDuration(title) == title:
		p.suites.Enter(l.Indent, title)
	case sign == "✔", sign == "✖", sign == "﹣", sign == "⚠":
		p.readResult(l.Indent, sign, title)
	}
	return runners.Unread
}

func (p *specParser) readSummary(text string) runners.Use {
	switch {
	case text == "suites 0":
		p.Passed.Merge(p.groups, "")
	case scan.StartsWith(text, "duration_ms "):
		p.Runner, p.groups = builtInName, result.Names{}
	case !isCountLine(text):
		return runners.Unread
	}
	return runners.Taken
}

// readResult reads what follows the sign in "✔ adds (1.2ms) # SKIP".
func (p *specParser) readResult(indent int, sign, text string) {
	end := strings.LastIndex(text, "ms)")
	if end < 0 {
		return
	}
	end += len("ms)")
	title, directive := scan.TrimDuration(text[:end]), text[end:]
	// A group's result repeats the title that opened it.
	innermost := p.suites.SuiteAt(indent + 1)
	suite := p.suites.SuiteAt(indent)
	isGroup := innermost != suite && innermost == result.Join(suite, title)
	isFile := indent == 0 && !isGroup && isTestFile(title)
	linesPrinted := p.history.Count() - p.lastResult
	p.lastResult = p.history.Count() + 1
	switch {
	case isFile && sign == "✖":
		crash := &result.Failure{}
		for _, printed := range p.history.Last(linesPrinted) {
			crash.ReadCrash(printed)
		}
		addFailedFile(&p.Tally, title, crash)
	case isFile:
	case directive != "", sign == "﹣":
		p.Skipped.Add(suite, title)
	case sign == "✖":
		p.await(title, suite, isGroup)
	case isGroup:
		p.groups.Add(suite, title)
	default:
		p.Passed.Add(suite, title)
	}
}

// await records a failure whose details come in the closing list.
// A group counts only if it is listed there, as it is when it failed for a reason of its own.
func (p *specParser) await(title, suite string, isGroup bool) {
	f := &result.Failure{Name: result.Join(suite, title), Test: !isGroup, Broken: isGroup}
	if !isGroup {
		p.Add(f)
	}
	if p.awaiting == nil {
		p.awaiting = map[string][]*result.Failure{}
	}
	if len(p.awaiting) < result.MaxFailures && len(p.awaiting[title]) < result.MaxFullFailures {
		title = strings.Clone(title)
		p.awaiting[title] = append(p.awaiting[title], f)
	}
}

func (p *specParser) readClosingList(l scan.Line) runners.Use {
	title, isHeading := strings.CutPrefix(l.Full, "✖ ")
	switch {
	case isHeading:
		p.current = p.nextAwaiting(scan.TrimDuration(title))
	case scan.StartsWith(l.Full, "test at ", "⚠ "):
		p.current = nil
	case l.AtMargin():
		p.inClosingList = false
		return runners.Unread
	case p.current != nil && !result.IsErrorProperty(l.Text):
		p.current.Read(l.Text)
	}
	return runners.Held
}

// nextAwaiting returns the first failure with the title that has no details yet, or nil.
func (p *specParser) nextAwaiting(title string) *result.Failure {
	queue := p.awaiting[title]
	if len(queue) == 0 {
		return nil
	}
	p.awaiting[title] = queue[1:]
	if !queue[0].Test {
		p.Add(queue[0])
	}
	return queue[0]
}

func (p *specParser) End() *result.Tally { return &p.Tally }
