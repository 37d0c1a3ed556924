package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/audit"
	"loopgate/gate/audit/workaround"
	"loopgate/gate/coverage"
	"loopgate/gate/lock"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/journal"
)

func (r *Runner) audit(lane *state.Lane, step loop.Audit) work {
	base, tree, gateTree, config := lane.Base, lane.Tree, loop.GateTree(lane), r.run.Config
	turns := r.run.TurnsOf(state.Maker, lane.ID())
	input := audit.Input{Scope: step.Scope, Retired: step.Retired, Regenerated: step.Regenerated, Allowed: step.Allowed}
	input.OldTestsRan, input.Cases, input.NewCode = step.OldTestsRan, step.Cases, step.NewCode
	input.Reverted = lane.Slice.Reverted.ToBase.Files
	for _, test := range step.OldTests {
		input.Failed = append(input.Failed, test.Name)
	}
	return describedWork("auditing the diff", func(ctx context.Context) (*state.Audited, error) {
		audited, changes, err := Audit(ctx, r.repo, base, tree, config, input)
		if err != nil {
			return nil, err
		}
		for _, turn := range turns {
			kept := slices.DeleteFunc(slices.Clone(turn.Ended.Changed), func(file string) bool { return !slices.Contains(audited.Files, file) })
			audited.Findings = append(audited.Findings, workaround.Find(journal.Outputs(filepath.Join(r.Dir(), turn.Log)), kept)...)
		}
		examples, err := lock.ChangedExamples(ctx, r.repo, base, gateTree, changes)
		audited.Findings = slices.Concat(audited.Findings, examples, step.Notes)
		audited.OldTests = step.OldTests
		audited.Coverage = r.coverage(step.Profiles, changes)
		return audited, err
	})
}

// Audit reads the change between two trees by rule.
func Audit(ctx context.Context, repo *git.Repo, base, tree string, config state.Config, input audit.Input) (*state.Audited, []state.FileChange, error) {
	var err error
	if input.Changes, err = repo.Changes(ctx, base, tree); err != nil {
		return nil, nil, err
	}
	if input.Tree, err = repo.View(ctx, tree); err != nil {
		return nil, nil, err
	}
	input.HighRisk, input.Protect = config.HighRisk, config.Protect
	audited, err := audit.Read(ctx, input)
	audited.Tree = tree
	return &audited, input.Changes, err
}

// coverage leaves out a profile that cannot be read; with a floor set, its absence is then a reason for review.
func (r *Runner) coverage(names []string, changes []state.FileChange) *state.Coverage {
	var profiles [][]byte
	for _, name := range names {
		if profile, err := os.ReadFile(filepath.Join(r.Dir(), name)); err == nil {
			profiles = append(profiles, profile)
		}
	}
	covered, err := coverage.Changed(profiles, changes)
	if err != nil {
		return nil
	}
	return covered
}
