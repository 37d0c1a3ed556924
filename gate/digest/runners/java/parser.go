package java

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

type parser struct {
	result.Tally
	current *result.Failure

	// The console launcher draws a tree, and then lists the failures.
	tree           result.Outline
	inTree         bool
	passedNode     string // the last node, if it passed. It is a test unless more hang below it.
	passedDepth    int
	inLauncherList bool

	inJUnit4List bool
	// inMavenRecap is set where Maven repeats the failures, in a form that would pass for a linter's findings.
	inMavenRecap bool
	mavenClass   string
}

func (p *parser) Read(l scan.Line) runners.Use {
	text, _ := scan.CutPrefix(l.Text, "[ERROR] ", "[INFO] ", "[WARNING] ")
	if p.Runner != "" && mavenStopped(l.Text) {
		p.CutShort = true
	}
	switch {
	case l.Full == "╷", l.Full == "." && p.Runner == "": // the root of the tree, in Unicode or ASCII
		p.inTree = true
		return runners.Unread
	case p.inTree && p.readTreeNode(l.Full):
	case p.readTotals(text):
		p.Runner, p.current = runnerName, nil
		p.inLauncherList, p.inMavenRecap = false, false
		return runners.Taken
	case p.inMavenRecap, l.Text == "[INFO] Results:":
		p.inMavenRecap, p.current = true, nil
	case p.readHeading(l, text):
		p.Runner = runnerName
	case p.current == nil:
		return runners.Unread
	case scan.StartsWith(l.Text, "[INFO]", "[ERROR]", "Test run finished", "FAILURES!!!", "> Task "), l.Text == "Results :":
		p.current = nil
		return runners.Unread
	default:
		p.readDetail(l.Text)
	}
	return runners.Held
}

// mavenStopped reports whether Maven says that it left out a module, or that a JVM crashed.
func mavenStopped(text string) bool {
	if scan.StartsWith(text, "[INFO] ") {
		return strings.HasSuffix(text, " SKIPPED")
	}
	return scan.StartsWith(text, "[ERROR] ") &&
		scan.Contains(text, "The forked VM terminated", "There was a timeout", "error in the forked process")
}

// treeSigns follow a node's title, in Unicode or ASCII.
var treeSigns = []struct {
	text   string
	status scan.Status
}{
	{" ✔", scan.Passed}, {" [OK]", scan.Passed},
	{" ✘", scan.Failed}, {" [X]", scan.Failed},
	{" ↷", scan.Skipped}, {" [S]", scan.Skipped}, {" ■", scan.Skipped}, {" [A]", scan.Skipped},
}

// readTreeNode reads a line of the console launcher's tree, and reports whether text is one.
func (p *parser) readTreeNode(text string) bool {
	const engineDepth = 3 // the top of the tree names test engines
	node := strings.TrimLeft(text, " │├└─|+-'")
	branches := text[:len(text)-len(node)]
	depth := utf8.RuneCountInString(branches)
	if p.passedNode != "" && depth <= p.passedDepth {
		p.Passed.Add(p.passedNode)
	}
	p.passedNode = ""
	if !scan.Contains(branches, "─ ", "-- ") {
		p.inTree = false
		return false
	}
	for _, sign := range treeSigns {
		if title, _, found := strings.Cut(node, sign.text); found && depth > engineDepth {
			p.addTreeNode(methodName(title), depth, sign.status)
			break
		}
	}
	return true
}

func (p *parser) addTreeNode(title string, depth int, status scan.Status) {
	name := result.Join(p.tree.SuiteAt(depth), title)
	switch status {
	case scan.Passed:
		p.passedNode, p.passedDepth = name, depth
	case scan.Skipped:
		p.Skipped.Add(name)
	}
	p.tree.Enter(depth, title)
}

var junit4Heading = scan.Lazy(`^\d+\) ([^\s(]+)\(([\w.$]+)\)$`)

// readHeading reads the heading of a failure or of a list of them, and reports whether it can only be JUnit's.
// Text is the line without Maven's level.
func (p *parser) readHeading(l scan.Line, text string) bool {
	switch {
	case scan.StartsWith(l.Full, "Failures (") && strings.HasSuffix(l.Full, "):"):
		p.inLauncherList = true
	case p.inLauncherList && l.Indent == 2:
		_, test, _ := strings.Cut(text, ":")
		p.current = p.AddFailedTest("", result.Separate(methodName(test), ":"))
	case scan.StartsWith(l.Full, "There was 1 failure:", "There were "):
		p.inJUnit4List = true
		return false // PHPUnit says so too
	case p.inJUnit4List && scan.StartsWithDigit(text) && junit4Heading.Match(text):
		groups := junit4Heading.Groups(text)
		method, class := groups[1], groups[2]
		p.current = p.AddFailedTest("", className(class), method)
		p.current.Broken = method == "initializationError"
	case strings.HasSuffix(text, "!") && strings.Contains(text, "<<< "):
		p.readMavenHeading(text)
	case l.Indent == 0 && isGradleHeading(l.Full, text):
		p.current = p.AddFailedTest("", methodName(strings.TrimSuffix(text, " FAILED")))
	default:
		return false
	}
	return true
}

// isGradleHeading tells "CartTest > adds() FAILED" from "> Task :test FAILED".
func isGradleHeading(line, text string) bool {
	return strings.HasSuffix(line, " FAILED") && strings.Contains(text, " > ") && !scan.StartsWith(text, "> ")
}

// readMavenHeading reads Surefire's heading of a failure: "Class.test", "test(Class)" or "test".
func (p *parser) readMavenHeading(text string) {
	test := strings.TrimRight(scan.Before(text, "Time elapsed"), " -")
	method, class, _ := strings.Cut(strings.TrimSuffix(test, ")"), "(")
	if rest, found := strings.CutPrefix(test, p.mavenClass+"."); found || !strings.Contains(class, ".") {
		method, class = rest, ""
	}
	p.current = p.AddFailedTest("", className(cmp.Or(class, p.mavenClass)), methodName(method))
}

func (p *parser) readDetail(text string) {
	switch {
	case scan.StartsWith(text, "MethodSource [", "ClassSource [", "[...]"):
	case isBareFrame(text):
		p.current.AddFrame(text)
	default:
		p.current.Read(strings.TrimPrefix(text, "=> "))
	}
}

// isBareFrame reports whether text is a frame with no "at", such as "shop.Cart.add(Cart.java:9)".
func isBareFrame(text string) bool {
	return strings.HasSuffix(text, ")") && strings.Contains(text, ".") && !strings.Contains(scan.Before(text, "("), " ")
}

// readTotals reads a line of counts, and reports whether text is one.
func (p *parser) readTotals(text string) bool {
	switch {
	case scan.StartsWith(text, "Tests run: "):
		p.readMavenTotals(text)
	case isLauncherCount(text):
		p.Passed.AtLeast(scan.CountBefore(text, "tests successful"))
		p.EnsureFailure(scan.CountBefore(text, "tests failed")+scan.CountBefore(text, "containers failed"), text)
		if strings.Contains(text, " 0 tests found") {
			p.NoTests = true
		}
	case text == "No tests to run.", text == "Tests are skipped.":
	case p.current != nil && strings.Contains(text, " completed, "): // Gradle's
	default:
		return false
	}
	return true
}

// isLauncherCount reports whether text is a row such as "[   3 tests found   ]".
func isLauncherCount(text string) bool {
	return scan.StartsWith(text, "[ ") && strings.HasSuffix(text, " ]") && scan.Contains(text, " tests ", " containers ")
}

func (p *parser) readMavenTotals(text string) {
	if _, class, found := strings.Cut(text, " in "); found {
		p.mavenClass = result.Join(class)
	}
	failed := scan.CountAfter(text, "Failures:") + scan.CountAfter(text, "Errors:")
	skipped := scan.CountAfter(text, "Skipped:")
	p.Passed.AtLeast(scan.CountAfter(text, "Tests run:") - failed - skipped)
	p.Skipped.AtLeast(skipped)
	if !strings.Contains(text, "Time elapsed") { // else the counts are one class's, whose failures follow
		p.EnsureFailure(failed, text)
	}
}

func (p *parser) End() *result.Tally {
	// The console launcher names a class, not a test, when its set-up fails.
	for _, f := range p.Failures {
		if f.Test && result.ParentOf(f.Name) == "" {
			f.Test, f.Broken = false, true
		}
	}
	return &p.Tally
}
