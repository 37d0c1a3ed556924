package digest

import (
	"cmp"
	"strings"
)

const junitRunner = "junit"

// junit reads the text of JUnit's console launcher, JUnit 4, Maven and Gradle.
type junit struct {
	tally
	tree    outline
	inTree  bool
	leaf    string // a line of the tree that passed, and is a test unless more hang below it
	leafAt  int
	listing bool // inside the console launcher's list of failures
	numbers bool // inside JUnit 4's
	recap   bool // inside Maven's, which repeats the failures in the form of a linter's findings
	class   string
	current *failure
}

var junitFourHeading = lazy(`^\d+\) ([^\s(]+)\(([\w.$]+)\)$`)

func (j *junit) read(l line) use {
	text, _ := cutAny(l.text, "[ERROR] ", "[INFO] ", "[WARNING] ")
	if j.runner != "" && mavenStopped(l.text) {
		j.cutShort = true
	}
	switch {
	case l.full == "╷", l.full == "." && j.runner == "":
		j.inTree = true
		return unread
	case j.inTree && j.branch(l.full):
	case j.totals(text):
		j.current, j.listing, j.recap = nil, false, false
		return taken
	case j.recap || l.text == "[INFO] Results:":
		j.recap, j.current = true, nil
	case j.heading(l, text):
	case j.current == nil:
		return unread
	case startsWith(l.text, "[INFO]", "[ERROR]", "Test run finished", "FAILURES!!!", "> Task "), l.text == "Results :":
		j.current = nil
		return unread
	default:
		j.detail(l.text)
	}
	return held
}

// mavenStopped reports a module that Maven left out, or a JVM that crashed.
func mavenStopped(text string) bool {
	return startsWith(text, "[INFO] ") && strings.HasSuffix(text, " SKIPPED") ||
		startsWith(text, "[ERROR] ") && containsAny(text, "The forked VM terminated", "There was a timeout", "error in the forked process")
}

// branch reads a line of the console launcher's tree.
func (j *junit) branch(text string) bool {
	title := strings.TrimLeft(text, " │├└─|+-'")
	depth := len([]rune(text[:len(text)-len(title)]))
	if j.leaf != "" && depth <= j.leafAt {
		j.passed.add(j.leaf)
	}
	if j.leaf = ""; !containsAny(text[:len(text)-len(title)], "─ ", "-- ") {
		j.inTree = false
		return false
	}
	for _, sign := range []string{" ✔", " [OK]", " ✘", " [X]", " ↷", " [S]", " ■", " [A]"} {
		title, _, found := strings.Cut(title, sign)
		if !found || depth <= 3 { // the top of the tree names engines
			continue
		}
		title = javaTest(title)
		switch name := join(j.tree.within(depth), title); sign {
		case " ✔", " [OK]":
			j.leaf, j.leafAt = name, depth
		case " ↷", " [S]", " ■", " [A]":
			j.skipped.add(name)
		}
		j.tree.enter(depth, title)
		break
	}
	return true
}

func javaTest(method string) string { return strings.TrimSuffix(method, "()") }

// javaClass parts a class's package and the classes around it.
func javaClass(class string) string {
	if isSourceFile(class) { // as other languages' reports have it
		return class
	}
	dot := strings.LastIndexByte(class, '.')
	return join(class[:max(dot, 0)], split(class[dot+1:], "$"))
}

func (j *junit) heading(l line, text string) bool {
	switch {
	case startsWith(l.full, "Failures (") && strings.HasSuffix(l.full, "):"):
		j.listing = true
	case j.listing && l.indent == 2:
		_, test, _ := strings.Cut(text, ":")
		j.current = j.fail("", split(javaTest(test), ":"))
	case startsWith(l.full, "There was 1 failure:", "There were "):
		j.numbers = true
		return false
	case j.numbers && digits(text) > 0 && junitFourHeading.has(text):
		m := junitFourHeading.find(text)
		j.current = j.fail("", javaClass(m[2]), m[1])
		j.current.broken = m[1] == "initializationError"
	case strings.HasSuffix(text, "!") && strings.Contains(text, "<<< "):
		j.surefire(text)
	case strings.HasSuffix(l.full, " FAILED") && l.indent == 0 && strings.Contains(text, " > ") && !startsWith(text, "> "):
		j.current = j.fail("", javaTest(strings.TrimSuffix(text, " FAILED")))
	default:
		return false
	}
	j.runner = junitRunner
	return true
}

// surefire reads Maven's heading of a failure: "Class.test", "test(Class)" or "test".
func (j *junit) surefire(text string) {
	test, _, _ := strings.Cut(text, "Time elapsed")
	test = strings.TrimRight(test, " -")
	method, class, _ := strings.Cut(strings.TrimSuffix(test, ")"), "(")
	if rest, found := strings.CutPrefix(test, j.class+"."); found || !strings.Contains(class, ".") {
		method, class = rest, ""
	}
	j.current = j.fail("", javaClass(cmp.Or(class, j.class)), javaTest(method))
}

func (j *junit) detail(text string) {
	switch {
	case startsWith(text, "MethodSource [", "ClassSource [", "[...]"):
	case strings.HasSuffix(text, ")") && !strings.Contains(text[:strings.IndexByte(text+"(", '(')], " ") && strings.Contains(text, "."):
		j.current.frame(text)
	default:
		j.current.note(strings.TrimPrefix(text, "=> "))
	}
}

func (j *junit) totals(text string) bool {
	switch {
	case startsWith(text, "Tests run: "):
		if _, class, found := strings.Cut(text, " in "); found {
			j.class = join(class)
		}
		failed, skipped := countAfter(text, "Failures:")+countAfter(text, "Errors:"), countAfter(text, "Skipped:")
		j.passed.atLeast(countAfter(text, "Tests run:") - failed - skipped)
		j.skipped.atLeast(skipped)
		if !strings.Contains(text, "Time elapsed") {
			j.counted(failed, text)
		}
	case startsWith(text, "[ ") && strings.HasSuffix(text, " ]") && containsAny(text, " tests ", " containers "):
		j.passed.atLeast(countOf(text, "tests successful"))
		j.counted(countOf(text, "tests failed")+countOf(text, "containers failed"), text)
		j.noTests = j.noTests || strings.Contains(text, " 0 tests found")
	case text == "No tests to run.", text == "Tests are skipped.":
	case j.current != nil && strings.Contains(text, " completed, "):
	default:
		return false
	}
	j.runner = junitRunner
	return true
}

func (j *junit) end() *tally {
	// The console launcher names a class, not a test, when its set-up fails.
	for _, f := range j.failures {
		if f.test && parentOf(f.name) == "" {
			f.test, f.broken = false, true
		}
	}
	return &j.tally
}
