package digest

import (
	"slices"
	"sync"

	"loopgate/gate/chain"
	"loopgate/state"
)

// maxReruns bounds how often a command is run again. Each rerun gets past one crasher in a package.
const maxReruns = 10

// Suite is a test command, run as often as it takes to reach all of its tests.
// A command that reaches its end, as every passing one does, runs once.
type Suite struct {
	command, dir, scratch string
	steps                 func() chain.Chain

	runs     int
	crashers []crasher
	// first is the digest of the command as the user gave it, and merged what all runs have found.
	first  state.Digest
	exit   int
	merged *tally
	// unseen says why the last run may have left tests out, or is "".
	unseen string
}

// NewSuite takes the arguments of Ask. It uses dryRun only when a command with make in it fails.
func NewSuite(command, dir, scratch string, dryRun chain.DryRun) *Suite {
	steps := sync.OnceValue(func() chain.Chain { return chain.Read(command, dir, dryRun) })
	return &Suite{command: command, dir: dir, scratch: scratch, steps: steps}
}

// Ask prepares the next run. The scratch folder must be empty again.
func (s *Suite) Ask() (Asked, error) {
	asked := Ask(s.command, s.dir, s.scratch)
	if s.runs == 0 {
		return asked, nil
	}
	err := asked.askRest(s.crashers)
	return asked, err
}

// Add takes a run's output, and reports whether another run could reach tests that this one did not.
func (s *Suite) Add(asked Asked, r *Reader, exit int) (again bool) {
	asked.readReports(r, exit)
	found, tested := r.gathered(exit)
	ended := ending{Reader: r, found: found, exit: exit, passedOver: asked.passedOver(), steps: s.steps, dir: s.dir}
	s.unseen = ended.unseen()
	if s.leftOutTooMany(found) {
		s.unseen = stoppedEarly
	}
	s.runs++
	if s.runs == 1 {
		s.first, s.exit, s.merged = digestOf(found, outcomeOf(found, exit, tested), exit), exit, found
	} else {
		ended.addLaterStep()
		s.merged = mergeRuns(s.merged, found)
	}
	known := len(s.crashers)
	for _, c := range found.crashers {
		if !slices.Contains(s.crashers, c) {
			s.crashers = append(s.crashers, c)
		}
	}
	// A gate whose code does not exist yet is the common case, and a rerun would only repeat it.
	onlyLacksCode := len(s.first.Missing) > 0 && s.unseen == noSignOfEnd
	hasNewWay := len(s.crashers) > known || s.runs == 1 && ended.mayGoOn() && !onlyLacksCode
	return s.unseen != "" && hasNewWay && s.runs <= maxReruns
}

// leftOutTooMany reports that cargo's filter, which holds for every target, took more than the crashers.
func (s *Suite) leftOutTooMany(found *tally) bool {
	leftOut := 0
	for _, c := range s.crashers {
		if c.runner == cargoRunner && c.test != "" {
			leftOut++
		}
	}
	return leftOut > 0 && found.filtered > leftOut
}

// Digest is what the runs so far come to. A rerun can add failures, and never makes a pass.
func (s *Suite) Digest() state.Digest {
	digest := s.first
	if s.runs > 1 {
		outcome := outcomeOf(s.merged, max(s.exit, 1), true)
		if outcome == state.Empty {
			outcome = s.first.Outcome
		}
		digest = digestOf(s.merged, outcome, s.exit)
		// The tests that ran later say nothing against what broke the command as it was given.
		digest.Missing = s.first.Missing
	}
	digest.Complete, digest.Unseen = s.unseen == "", s.unseen
	return digest
}

// mergeRuns adds to a rerun what only the earlier runs saw, such as the crashers that it left out.
func mergeRuns(earlier, rerun *tally) *tally {
	failedNow, failedBefore := namesOf(rerun.failures), namesOf(earlier.failures)
	ranNow := setOf(rerun.passed.list, rerun.skipped.list)
	// A crash is put down to a test when one was left out for it, or when one fails that did not before.
	explained := slices.ContainsFunc(earlier.crashers, func(c crasher) bool { return c.test != "" }) || len(rerun.crashers) > 0 ||
		slices.ContainsFunc(rerun.failures, func(f *failure) bool { return f.test && !failedBefore[f.name] })
	for _, f := range earlier.failures {
		onlyInterrupted := f.interrupted && explained && (ranNow[f.name] || !f.test)
		if !failedNow[f.name] && !onlyInterrupted {
			rerun.add(f)
		}
	}
	failed := namesOf(rerun.failures)
	passed := rerun.passed.list
	rerun.passed.list = slices.DeleteFunc(passed, func(name string) bool { return failed[name] && !failedNow[name] })
	rerun.passed.count -= len(passed) - len(rerun.passed.list)
	for _, name := range earlier.passed.list {
		if !ranNow[name] && !failed[name] {
			rerun.passed.add(name)
		}
	}
	if rerun.runner == "" {
		rerun.runner = earlier.runner
	}
	return rerun
}

func namesOf(failures []*failure) map[string]bool {
	set := make(map[string]bool, len(failures))
	for _, f := range failures {
		set[f.name] = true
	}
	return set
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		set[name] = true
	}
	return set
}
