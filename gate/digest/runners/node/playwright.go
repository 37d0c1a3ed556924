package node

import (
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

const playwrightName = "playwright"

// Playwright is Playwright Test's list, line and dot reporters.
var Playwright = runners.Runner{
	Name:      playwrightName,
	NewParser: func(runners.Stream) runners.Parser { return &playwrightParser{} },
	IsCall:    runners.WithArgument("playwright", "test"),
}

type playwrightParser struct {
	result.Tally
	running     bool
	inSummary   bool
	inFlakyList bool // the tests being listed passed when tried again
	// crossed holds the tests whose first try is marked as failed. One that is meant to fail still passes.
	crossed result.Names
	current *result.Failure
}

var (
	playwrightStart = scan.Lazy(`^Running \d+ tests? using \d+ worker`)
	playwrightCount = scan.Lazy(`^\d+ (passed|failed|skipped|flaky|did not run|interrupted)(?: \(.*\))?$`)
)

func (p *playwrightParser) Read(l scan.Line) runners.Use {
	if scan.StartsWith(l.Full, "Running ") && playwrightStart.Match(l.Full) {
		p.Runner, p.running, p.inSummary = playwrightName, true, false
		return runners.Held
	}
	if !p.running {
		return runners.Unread
	}
	title, isNumbered := scan.CutNumber(l.Text, ") ")
	switch {
	case l.Indent == 2 && isNumbered && strings.Contains(title, " › "):
		p.current = p.AddFailedTest("", playwrightTestName(title))
	case l.Indent == 2 && scan.StartsWithDigit(l.Text) && playwrightCount.Match(l.Text):
		p.readCount(l.Text)
	case p.inSummary && l.AtMargin():
		p.running = false
		return runners.Unread
	case p.inFlakyList && l.Indent > 2:
		name := playwrightTestName(l.Text)
		p.Failures = slices.DeleteFunc(p.Failures, func(f *result.Failure) bool { return f.Name == name })
	case scan.StartsWith(l.Text, "Retry #", "attachment #", "Error Context: "):
		p.current = nil
	case p.current != nil:
		p.readDetail(l.Text)
	case !p.inSummary && l.Indent == 2:
		p.readListed(l.Text)
	}
	return runners.Held
}

func (p *playwrightParser) readDetail(text string) {
	// The call log counts its repeats, and the count varies from run to run.
	if !scan.IsNumbered(text, " × ") {
		p.current.Read(text)
	}
	if scan.StartsWith(text, "Error: browserType.launch") {
		p.current.Broken = true
	}
}

func (p *playwrightParser) readCount(text string) {
	p.inSummary, p.current = true, nil
	p.inFlakyList = strings.HasSuffix(text, "flaky")
	p.Passed.AtLeast(scan.CountBefore(text, "passed") + scan.CountBefore(text, "flaky"))
	p.Skipped.AtLeast(scan.CountBefore(text, "skipped"))
	p.EnsureFailure(scan.CountBefore(text, "failed"), text)
	if scan.Contains(text, "did not run", "interrupted") {
		p.CutShort = true
	}
}

func (p *playwrightParser) readListed(text string) {
	sign, rest, _ := strings.Cut(text, " ")
	title, found := scan.CutNumber(strings.TrimSpace(rest), " ")
	title = scan.TrimDuration(title)
	if !found || strings.Contains(title, " (retry #") {
		return
	}
	switch sign {
	case "✓", "ok":
		p.Passed.Add(playwrightTestName(title))
	case "-":
		p.Skipped.Add(playwrightTestName(title))
	case "✘", "x":
		p.crossed.Add(playwrightTestName(title))
	}
}

// playwrightTestName turns "[chromium] › a.spec.ts:4:5 › cart › adds ───" into a name with no line number.
func playwrightTestName(title string) string {
	parts := strings.Split(strings.TrimRight(title, "─ "), " › ")
	for i := range min(2, len(parts)) {
		if scan.IsPlace(parts[i]) {
			parts[i] = strings.TrimRight(parts[i], "0123456789:")
		}
	}
	return result.Join(parts...)
}

func (p *playwrightParser) End() *result.Tally {
	if p.running && !p.inSummary {
		p.AddUnfinished()
		return &p.Tally
	}
	p.dropStepsFromNames()
	if !p.CutShort && p.Dropped == 0 {
		p.passCrossedTests()
	}
	return &p.Tally
}

// dropStepsFromNames names a failure as the list did. Its heading may go on to name a step inside the test.
func (p *playwrightParser) dropStepsFromNames() {
	crossed := result.SetOf(p.crossed.List)
	for _, f := range p.Failures {
		for name := f.Name; name != ""; name = result.ParentOf(name) {
			if crossed[name] {
				f.Title, f.Name = f.Name, name
				break
			}
		}
	}
}

// passCrossedTests names the tests that were marked as failed and have no report. The summary has counted them as passed.
func (p *playwrightParser) passCrossedTests() {
	failed := p.FailedNames()
	for _, name := range p.crossed.List {
		if !failed[name] {
			p.Passed.List = append(p.Passed.List, name)
		}
	}
}
