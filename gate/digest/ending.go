package digest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/gate/chain"
)

// ending weighs the evidence that a command reached its end. With a failure and
// no such evidence, the doubt stands: the failure may have hidden other tests.
type ending struct {
	*Reader
	found *tally
	exit  int
	dir   string
	// passedOver is how many failures stand-ins hid from the command.
	passedOver int
	steps      func() chain.Chain
}

// Why tests may be unseen.
const (
	stoppedEarly   = "its runner stopped before the last test"
	stopsAtFailure = "its runner is set to stop at a failure"
	hidesLater     = "the step that fails may keep later steps from running"
	noSignOfEnd    = "nothing in its output shows that it reached its last test"
)

// unseen says why the command may have left tests out, or "" if it ran them all.
func (e ending) unseen() string {
	switch {
	case e.found.cutShort:
		return stoppedEarly
	case e.passedOver != e.explained:
		return noSignOfEnd
	case e.exit == 0 && len(e.found.failures) == 0:
		return ""
	case e.setToStop():
		return stopsAtFailure
	case !e.sawEnd():
		return noSignOfEnd
	case e.exit != 0 && e.mayHideLater():
		return hidesLater
	}
	return ""
}

// mayGoOn reports whether tests failed in a runner that a rerun can take further.
func (e ending) mayGoOn() bool {
	return slices.ContainsFunc(e.tallies, func(t *tally) bool { return !t.static && t.runner != unlisted && len(t.failures) > 0 })
}

// failing lists the known tools that reported failures which the command got to see.
func (e ending) failing() []*tally {
	if e.passedOver > 0 && e.exit != 0 {
		return e.closedLast
	}
	return slices.DeleteFunc(slices.Clone(e.tallies), func(t *tally) bool { return len(t.failures) == 0 })
}

// sawEnd reports whether whatever failed went on to the end of its own tests.
func (e ending) sawEnd() bool {
	failing := e.failing()
	switch {
	case len(failing) > 0 && !slices.ContainsFunc(failing, func(t *tally) bool { return t.unsummed }):
		return true
	case e.passedOver > 0:
		return false
	case len(e.printed.failures) > 0:
		return true // a report is written last
	}
	// The count of a runner that was not recognised as itself may be of the tests before a crash.
	unheard := slices.ContainsFunc(e.steps().Steps, func(step chain.Step) bool {
		runner := runnerOf(step)
		return runner != "" && !slices.ContainsFunc(e.tallies, func(t *tally) bool { return t.runner == runner })
	})
	return !unheard && (e.generic.totals.failed > 0 || e.scriptNamesFailures())
}

// scriptNamesFailures reports a shell script that is the test runner. Its end is that of its steps.
func (e ending) scriptNamesFailures() bool {
	hasNamedFailure := slices.ContainsFunc(e.found.failures, func(f *failure) bool { return f.test })
	return hasNamedFailure && slices.ContainsFunc(e.steps().Prints, func(text string) bool {
		m, _ := shapeOf(strings.ReplaceAll(text, chain.Unknown, "name"))
		return m == markFail || startsWith(text, "not ok ")
	})
}

// printedClosing reports whether the output ends with what the command's script prints last.
func (e ending) printedClosing() bool {
	closing := e.steps().Closing
	if closing == "" {
		return false
	}
	shape, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(closing), chain.Unknown, ".*") + "$")
	lines := slices.DeleteFunc(e.generic.recent.last(12), func(text string) bool { return text == "" || isChatter(text) })
	return err == nil && len(lines) > 0 && shape.MatchString(lines[len(lines)-1])
}

// mayHideLater reports whether a step that may be the failing one keeps others from running.
func (e ending) mayHideLater() bool {
	steps, failing := e.steps().Steps, e.failing()
	callsFailing := func(step chain.Step) bool {
		return slices.ContainsFunc(failing, func(t *tally) bool { return t.runner == runnerOf(step) })
	}
	// Where a step calls the tool that failed, the steps that call other programs did not fail.
	isCalled := slices.ContainsFunc(steps, callsFailing)
	if e.printedClosing() {
		steps = steps[:e.steps().ClosingFrom]
	} else if e.mayGoOn() && e.alarmAfterEnd && (!isCalled || len(steps) > 1) {
		return true // what speaks of failure after the runner's last line had started it, and may have had more to run
	}
	startedByUnread := len(failing) > 0 && !e.scriptNamesFailures()
	return slices.ContainsFunc(steps, func(step chain.Step) bool {
		switch {
		case runnerOf(step) != "":
			return (callsFailing(step) || !isCalled && len(e.printed.failures) > 0) && (step.Stops || inEveryPackage(step))
		case step.Unread && startedByUnread:
			return true
		}
		return step.Stops && !isCalled
	})
}

// inEveryPackage reports a runner that a package manager starts in one package after another.
func inEveryPackage(step chain.Step) bool {
	return step.Unread && slices.ContainsFunc(step.Words, func(word string) bool { return startsWith(word, "-r", "--recursive", "--filter", "--workspace") })
}

// addLaterStep records the failure of a step that only a rerun reached, and that no known tool reports.
func (e ending) addLaterStep() {
	if e.passedOver > 0 && e.exit != 0 && len(e.closedLast) == 0 {
		f := unexplained(e.generic.recent.last(min(e.generic.recent.count-e.passedOverAt, 12)))
		f.name, f.untitled = "a later step of the command", false
		e.found.add(f)
	}
}

// runnerOf names the known test runner that a step calls, directly or through a launcher such as npx.
func runnerOf(step chain.Step) string {
	for i, word := range step.Words {
		later := step.Words[i+1:]
		switch name := strings.TrimSuffix(path.Base(word), ".js"); {
		case name == "go" && slices.Contains(later, "test"), name == "gotestsum":
			return goRunner
		case name == "cargo" && slices.Contains(later, "test"):
			return cargoRunner
		case name == "node" && slices.Contains(later, "--test"):
			return nodeRunner
		case slices.Contains([]string{"mvn", "mvnw", "gradle", "gradlew"}, name):
			return junitRunner
		case name == "playwright" && slices.Contains(later, "test"),
			slices.Contains([]string{"pytest", unittestRunner, "jest", "vitest", "mocha"}, name):
			return name
		}
	}
	return ""
}
