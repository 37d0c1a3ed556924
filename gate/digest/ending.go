package digest

import (
	"regexp"
	"slices"
	"strings"

	"loopgate/gate/chain"
	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// ending decides whether a command reached its last test. A failure may have hidden other tests,
// so a command that failed counts as complete only on evidence.
type ending struct {
	*Reader
	found *result.Tally
	exit  int
	dir   string
	// masked is how many failures the wrappers hid from the command.
	masked int
	chain  func() chain.Chain
}

// Why tests may be unseen.
const (
	stoppedEarly   = "its runner stopped before the last test"
	stopsAtFailure = "its runner is set to stop at a failure"
	hidesLater     = "the step that fails may keep later steps from running"
	noSignOfEnd    = "nothing in its output shows that it reached its last test"
)

// tailLines is how many of the output's last lines are looked at for how it ended.
const tailLines = 12

// unseen says why the command may have left tests out, or "" if it ran them all.
func (e ending) unseen() string {
	switch {
	case e.found.CutShort:
		return stoppedEarly
	case e.masked != e.maskedExplained:
		return noSignOfEnd
	case e.exit == 0 && !e.found.HasFailures():
		return ""
	case e.isSetToStop():
		return stopsAtFailure
	case !e.sawEnd():
		return noSignOfEnd
	case e.exit != 0 && e.mayHideLaterSteps():
		return hidesLater
	}
	return ""
}

// knownRunnerFailed reports whether tests failed in a runner that a rerun can take further.
func (e ending) knownRunnerFailed() bool {
	return slices.ContainsFunc(e.tallies, func(t *result.Tally) bool {
		return !t.Static && t.Runner != result.Unlisted && t.HasFailures()
	})
}

// failedAfterMasking reports whether the command went past masked failures, and then failed for another reason.
func (e ending) failedAfterMasking() bool { return e.masked > 0 && e.exit != 0 }

// failedTools lists the known tools whose failures may have ended the command.
func (e ending) failedTools() []*result.Tally {
	if e.failedAfterMasking() {
		return e.failedUnmasked
	}
	return slices.DeleteFunc(slices.Clone(e.tallies), func(t *result.Tally) bool { return !t.HasFailures() })
}

// isSetToStop reports whether a runner is set to stop at its first failure, where its output would not show that.
func (e ending) isSetToStop() bool {
	settings := runners.Settings{Chain: e.chain(), Dir: e.dir, Overridden: e.masked > 0 && e.exit == 0}
	failed := e.failedTools()
	if len(failed) == 0 { // the runner has no parser
		tail := strings.Join(e.generic.history.Last(tailLines), "\n")
		return settings.MentionFailFast(settings.ReadFiles(".rspec", "phpunit.xml", "phpunit.xml.dist") + tail)
	}
	return slices.ContainsFunc(failed, func(t *result.Tally) bool {
		stops := runnerNamed(t.Runner).StopsAtFailure
		return stops != nil && stops(settings)
	})
}

// sawEnd reports whether whatever failed went on to the end of its own tests.
func (e ending) sawEnd() bool {
	failed := e.failedTools()
	lacksSummary := slices.ContainsFunc(failed, func(t *result.Tally) bool { return t.NoSummary })
	switch {
	case len(failed) > 0 && !lacksSummary:
		return true
	case e.masked > 0:
		return false
	case e.printed.HasFailures():
		return true // a report is written last
	case e.callsUnrecognisedRunner():
		return false // any totals in the output may be those of the tests before a crash
	}
	return e.generic.totals.failed > 0 || e.scriptNamesFailures()
}

// callsUnrecognisedRunner reports whether a step starts a known runner whose parser did not recognise the output.
func (e ending) callsUnrecognisedRunner() bool {
	return slices.ContainsFunc(e.chain().Steps, func(step chain.Step) bool {
		runner := runnerCalledBy(step)
		return runner != "" && e.tallies.Find(runner) == nil
	})
}

// scriptNamesFailures reports whether a shell script is itself the test runner. It then ends when its steps do.
func (e ending) scriptNamesFailures() bool {
	if !e.found.Any(func(f *result.Failure) bool { return f.Test }) {
		return false
	}
	return slices.ContainsFunc(e.chain().Prints, func(text string) bool {
		status, _ := readResult(strings.ReplaceAll(text, chain.Unknown, "name"))
		return status == scan.Failed || scan.StartsWith(text, "not ok ")
	})
}

// printedClosingLine reports whether the output ends with what the command's script prints last.
func (e ending) printedClosingLine() bool {
	closing := e.chain().Closing
	lines := slices.DeleteFunc(e.generic.history.Last(tailLines), isNoise)
	if closing == "" || len(lines) == 0 {
		return false
	}
	shape, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(closing), chain.Unknown, ".*") + "$")
	return err == nil && shape.MatchString(lines[len(lines)-1])
}

// mayHideLaterSteps reports whether a step that may be the failing one keeps others from running.
func (e ending) mayHideLaterSteps() bool {
	steps, failed := e.chain().Steps, result.Tallies(e.failedTools())
	callsFailedTool := func(step chain.Step) bool { return failed.Find(runnerCalledBy(step)) != nil }
	// If a step calls the tool that failed, the steps that call other programs did not fail.
	failingStepIsKnown := slices.ContainsFunc(steps, callsFailedTool)
	isOnlyStep := failingStepIsKnown && len(steps) == 1
	switch {
	case e.printedClosingLine():
		steps = steps[:e.chain().ClosingFrom] // the script that printed it reached its end
	case e.knownRunnerFailed() && e.errorAfterRunner && !isOnlyStep:
		// Whatever reports an error after the runner's last line had started it, and may have had more to run.
		return true
	}
	onlyReportShowsFailure := !failingStepIsKnown && e.printed.HasFailures()
	opaqueStepMayHaveFailed := len(failed) > 0 && !e.scriptNamesFailures()
	return slices.ContainsFunc(steps, func(step chain.Step) bool {
		if runnerCalledBy(step) != "" {
			mayHaveFailed := callsFailedTool(step) || onlyReportShowsFailure
			hasMoreToRun := step.Stops || runsInEveryPackage(step)
			return mayHaveFailed && hasMoreToRun
		}
		if step.Opaque && opaqueStepMayHaveFailed {
			return true
		}
		return step.Stops && !failingStepIsKnown
	})
}

// runsInEveryPackage reports whether a package manager starts the step's runner in one package after another.
func runsInEveryPackage(step chain.Step) bool {
	return step.Opaque && slices.ContainsFunc(step.Words, func(word string) bool {
		return scan.StartsWith(word, "-r", "--recursive", "--filter", "--workspace")
	})
}

// addLaterStep records the failure of a step that only a rerun reached, and that no known tool reports.
func (e ending) addLaterStep() {
	if !e.failedAfterMasking() || len(e.failedUnmasked) > 0 {
		return
	}
	history := &e.generic.history
	f := unexplainedFailure(history.Last(min(history.Count()-e.lastMaskedAt, tailLines)))
	f.Name, f.Untitled = "a later step of the command", false
	e.found.Add(f)
}
