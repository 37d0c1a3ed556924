package digest

import (
	"cmp"
	"slices"
	"sync"

	"loopgate/gate/chain"
	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/state"
)

// maxReruns bounds how often a command is run again. Each rerun gets past one crasher in a package.
const maxReruns = 10

// Suite is a test command, run as often as it takes to reach all of its tests.
// A command that reaches its end, as every passing one does, runs once.
type Suite struct {
	command, dir, scratch string
	chain                 func() chain.Chain

	runs     int
	crashers []result.Crasher
	// first and firstExit are the result of the command as the user gave it.
	first     state.Digest
	firstExit int
	// merged is what all runs have found.
	merged *result.Tally
	// unseen says why the last run may have left tests out, or is "".
	unseen string
}

// NewSuite takes the arguments of Instrument. It uses dryRun only when a command with make in it fails.
func NewSuite(command, dir, scratch string, dryRun chain.DryRun) *Suite {
	readChain := sync.OnceValue(func() chain.Chain { return chain.Read(command, dir, dryRun) })
	return &Suite{command: command, dir: dir, scratch: scratch, chain: readChain}
}

// Instrument prepares the next run. The scratch folder must be empty again.
func (s *Suite) Instrument() (Instrumented, error) {
	if s.runs == 0 {
		return Instrument(s.command, s.dir, s.scratch), nil
	}
	return instrumentRerun(s.command, s.dir, s.scratch, s.crashers)
}

// Add takes a run's output, and reports whether another run could reach tests that this one did not.
func (s *Suite) Add(run Instrumented, r *Reader, exit int) (again bool) {
	r.close()
	run.readReports(r, exit)
	found, tested := r.combine(exit)
	end := ending{Reader: r, found: found, exit: exit, masked: runners.CountMasked(run.scratch), chain: s.chain, dir: s.dir}
	s.unseen = end.unseen()
	if s.leftOutTooMany(found) {
		s.unseen = stoppedEarly
	}
	s.runs++
	if s.runs == 1 {
		s.first, s.firstExit = digestOf(found, outcomeOf(found, exit, tested), exit), exit
		s.merged = found
	} else {
		end.addLaterStep()
		s.merged = mergeRuns(s.merged, found)
	}
	hasNewCrasher := s.addCrashers(found.Crashers)
	switch {
	case s.unseen == "", s.runs > maxReruns:
		return false
	case hasNewCrasher:
		return true
	}
	// A gate whose code does not exist yet is the common case, and a rerun would only repeat it.
	onlyLacksCode := len(s.first.Missing) > 0 && s.unseen == noSignOfEnd
	return s.runs == 1 && end.knownRunnerFailed() && !onlyLacksCode
}

// addCrashers reports whether any of the crashers was not known yet.
func (s *Suite) addCrashers(found []result.Crasher) bool {
	known := len(s.crashers)
	for _, crasher := range found {
		if !slices.Contains(s.crashers, crasher) {
			s.crashers = append(s.crashers, crasher)
		}
	}
	return len(s.crashers) > known
}

func (s *Suite) leftOutTooMany(found *result.Tally) bool {
	return slices.ContainsFunc(knownRunners, func(runner runners.Runner) bool {
		return runner.LeftOutTooMany != nil && runner.LeftOutTooMany(found, crashersOf(runner, s.crashers))
	})
}

// Digest is what the runs so far come to. A rerun can add failures, and never makes a pass.
func (s *Suite) Digest() state.Digest {
	digest := s.first
	if s.runs > 1 {
		outcome := outcomeOf(s.merged, max(s.firstExit, 1), true)
		if outcome == state.Empty {
			outcome = s.first.Outcome
		}
		digest = digestOf(s.merged, outcome, s.firstExit)
		// What broke the command as it was given still does, whichever tests ran later.
		digest.Missing = s.first.Missing
	}
	digest.Complete, digest.Unseen = s.unseen == "", s.unseen
	return digest
}

// mergeRuns adds to a rerun what only the earlier runs saw, such as the crashers that it left out.
func mergeRuns(earlier, rerun *result.Tally) *result.Tally {
	failedNow := rerun.FailedNames()
	ranNow := result.SetOf(rerun.Passed.List, rerun.Skipped.List)
	explained := isCrashExplained(earlier, rerun)
	for _, f := range earlier.Failures {
		superseded := ranNow[f.Name] || !f.Test
		onlyInterrupted := f.Interrupted && explained && superseded
		if !failedNow[f.Name] && !onlyInterrupted {
			rerun.Add(f)
		}
	}
	// A test that failed before stays failed, even if it passed now.
	failed := rerun.FailedNames()
	listed := len(rerun.Passed.List)
	rerun.Passed.List = slices.DeleteFunc(rerun.Passed.List, func(name string) bool { return failed[name] && !failedNow[name] })
	rerun.Passed.Count -= listed - len(rerun.Passed.List)
	for _, name := range earlier.Passed.List {
		if !ranNow[name] && !failed[name] {
			rerun.Passed.Add(name)
		}
	}
	rerun.Runner = cmp.Or(rerun.Runner, earlier.Runner)
	return rerun
}

// isCrashExplained reports whether an earlier crash can be put down to a test:
// one was left out for it, or one crashes or fails now that did not before.
func isCrashExplained(earlier, rerun *result.Tally) bool {
	leftOneOut := slices.ContainsFunc(earlier.Crashers, func(crasher result.Crasher) bool { return crasher.Test != "" })
	if leftOneOut || len(rerun.Crashers) > 0 {
		return true
	}
	failedBefore := earlier.FailedNames()
	return rerun.Any(func(f *result.Failure) bool { return f.Test && !failedBefore[f.Name] })
}
