package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/census"
	"loopgate/gate/strength"
	"loopgate/state"
)

// Mutation asks how well a gate guards a change.
type Mutation struct {
	// Base and Tree are the change, and Green the gate's results on Tree, of which there is at least one.
	Base, Tree string
	Green      []*state.Checked
	// Mutants end at TimeBox. While the gate's proof lacks a catch, they have Overtime on top.
	TimeBox, Overtime time.Duration
	// UntilCaught is set when the proof needs a catch by any case.
	UntilCaught bool
	// InDoubt holds groups of cases. The proof needs a catch by one case of each.
	InDoubt [][]string
	// KeepHunks leaves out the mutants that undo a hunk.
	KeepHunks bool
}

// Strength mutates the change one mutant at a time, and runs the gate on each.
func (c *Checks) Strength(ctx context.Context, m Mutation) (*state.Strength, error) {
	changes, err := c.Repo.Changes(ctx, m.Base, m.Tree)
	if err != nil {
		return nil, err
	}
	mutants := slices.DeleteFunc(strength.Mutants(changes), func(mutant strength.Mutant) bool {
		return m.KeepHunks && mutant.Change == strength.Undone
	})
	measured := &state.Strength{Tree: m.Tree, Planned: len(mutants), Only: m.Green[0].Only}
	started := time.Now()
	for _, mutant := range mutants {
		deadline := started.Add(m.timeAllowed(measured))
		if !time.Now().Before(deadline) {
			break
		}
		place := state.Place{File: mutant.File, Line: mutant.Line}
		// A second mutant of a line that is known to be unguarded would show nothing new.
		knownUnguarded := slices.ContainsFunc(measured.Unguarded, func(known state.Unguarded) bool { return known.Place == place })
		if knownUnguarded && measured.Caught > 0 && m.isProved(measured) {
			measured.Planned--
			continue
		}
		outcome, failed, err := c.tryMutant(ctx, m, mutant, deadline)
		if errors.Is(err, errOutOfTime) {
			break
		}
		if err != nil {
			return nil, err
		}
		measured.Tried++
		switch outcome {
		case state.Failed:
			measured.Caught++
			for _, name := range census.Without(slices.Concat(m.InDoubt...), measured.CaughtBy) {
				if len(census.Select(name, failed)) > 0 {
					measured.CaughtBy = append(measured.CaughtBy, name)
				}
			}
		case state.Passed:
			measured.Unguarded = append(measured.Unguarded, state.Unguarded{Place: place, Change: mutant.Change})
		}
	}
	return measured, nil
}

// timeAllowed is how long all the mutants together may take, given what they have shown so far.
func (m Mutation) timeAllowed(measured *state.Strength) time.Duration {
	if m.isProved(measured) {
		return m.TimeBox
	}
	return m.TimeBox + m.Overtime
}

// isProved reports whether the gate has all the catches that its proof needs.
func (m Mutation) isProved(measured *state.Strength) bool {
	uncaught := func(group []string) bool { return len(census.Common(group, measured.CaughtBy)) == 0 }
	if m.UntilCaught && measured.Caught == 0 {
		return false
	}
	return !slices.ContainsFunc(m.InDoubt, uncaught)
}

var errOutOfTime = errors.New("the time for mutants is over")

// tryMutant writes a mutant into the workspace and judges it. It returns errOutOfTime if the deadline came first.
func (c *Checks) tryMutant(ctx context.Context, m Mutation, mutant strength.Mutant, deadline time.Time) (state.Outcome, []string, error) {
	// Loading is not cut short, since that would leave the next check half a set-up.
	if err := c.Load(ctx, m.Tree); err != nil {
		return "", nil, err
	}
	// The next Load wipes whatever was built from the mutant.
	c.loadedTree = ""
	c.worktree.MarkDirty()
	if err := files.Replace(c.Dir(), mutant.File, mutant.Content, fileMode(c.view.Entries[mutant.File])); err != nil {
		return "", nil, err
	}
	boxed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	outcome, failed, err := c.judgeMutant(boxed, m.Green)
	// A gate that was stopped may look as if it had failed, so nothing that it said counts.
	if boxed.Err() != nil && ctx.Err() == nil {
		return "", nil, errOutOfTime
	}
	return outcome, failed, err
}

// judgeMutant returns Failed, with the tests that failed, when the gate catches the mutant; Passed
// when it notices nothing; and Broken when the mutant does not build or does not end.
func (c *Checks) judgeMutant(ctx context.Context, gates []*state.Checked) (state.Outcome, []string, error) {
	for _, green := range gates {
		if green.Unavailable != "" {
			continue
		}
		prepared := c.runPrerequisites(ctx, green.Check)
		// A mutant can loop for ever, so it gets a few times what the gate needs.
		timeout := min(3*green.Took.Std()+3*time.Second, c.config.Limits.Check.Std())
		ran, err := c.runOnMutant(ctx, green, timeout)
		if err := errors.Join(prepared, err); err != nil {
			return "", nil, err
		}
		outcome := ran.digest.Outcome
		failsDifferently := green.Outcome == state.Passed || ran.digest.Fingerprint != green.Fingerprint
		switch {
		case ran.timedOut, outcome == state.Broken, outcome == state.Empty:
			return state.Broken, nil, nil
		case outcome == state.Failed && failsDifferently:
			return state.Failed, census.FailedTests(ran.digest), nil
		}
	}
	return state.Passed, nil, nil
}

// runOnMutant runs a gate. Where it passed, the first failure settles the matter. Where it had
// known failures, it must run as it did then, or a known crash would hide its cases.
func (c *Checks) runOnMutant(ctx context.Context, green *state.Checked, timeout time.Duration) (runResult, error) {
	if green.Kind != state.KindTest || green.Outcome != state.Passed {
		return c.runQuietly(ctx, green.Check, timeout)
	}
	return c.runCommand(ctx, commandSpec{command: green.Run, dir: green.Dir, timeout: timeout, log: io.Discard, named: true, once: true})
}

func fileMode(entry git.Entry) fs.FileMode {
	if entry.Mode == git.ModeExecutable {
		return 0o755
	}
	return 0o644
}
