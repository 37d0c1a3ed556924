package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/audit"
	"loopgate/gate/coverage"
	"loopgate/gate/lock"
	"loopgate/gate/probe/saved"
	"loopgate/gate/source"
	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/journal"
)

func (r *Runner) audit(step loop.Audit) job {
	base, tree, config := r.run.HeadTree, r.run.Tree, r.run.Config
	turns := r.run.TurnsOf(state.Maker, r.run.Slice().ID)
	gateTree := base
	if locked := r.run.Slice().Gate; locked != nil {
		gateTree = locked.Tree
	}
	input := audit.Input{Scope: step.Scope, Retired: step.Retired, Regenerated: step.Regenerated, Allowed: step.Allowed}
	input.OldTestsRan, input.Cases, input.NewCode = step.OldTestsRan, step.Cases, step.NewCode
	input.Reverted = r.run.Slice().Reverted.ToBase.Files
	for _, test := range step.OldTests {
		input.Failed = append(input.Failed, test.Name)
	}
	return job{doing("auditing the diff"), func(ctx context.Context) (state.Event, error) {
		audited, changes, err := Audit(ctx, r.repo, base, tree, config, input)
		if err != nil {
			return nil, err
		}
		for _, turn := range turns {
			kept := slices.DeleteFunc(slices.Clone(turn.Ended.Changed), func(file string) bool { return !slices.Contains(audited.Files, file) })
			audited.Findings = append(audited.Findings, audit.Workarounds(journal.Outputs(filepath.Join(r.Dir(), turn.Log)), kept)...)
		}
		examples, err := lock.ChangedExamples(ctx, r.repo, base, gateTree, changes)
		audited.Findings = slices.Concat(audited.Findings, examples, step.Notes)
		audited.OldTests = step.OldTests
		audited.Coverage = r.coverage(step.Profiles, changes)
		return closing(audited, err)
	}}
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
	input.HighRisk = config.HighRisk
	audited, err := audit.Read(ctx, input)
	audited.Tree = tree
	for _, change := range input.Changes {
		if (change.Binary || change.Huge) && change.Status != state.Deleted && source.IsCode(change.Path) && change.NewMode != git.ModeSubmodule {
			audited.Findings = append(audited.Findings, state.Finding{
				Rule: "unreadable", Severity: state.SeverityReview, File: change.Path, Line: 1,
				Text: "this source file holds a NUL byte or is huge, so the audit could not read it",
			})
		}
		// The lock keeps a maker from these; anyone else's change to them is for a person to see.
		protected := source.Matches(config.Protect, change.OldPath) && (change.Status != state.Added && !source.IsCode(change.Path) || !source.IsTest(change.Path))
		if saved.IsFile(change.Path) && (change.Status == state.Added || len(input.Retired) > 0) {
			continue
		}
		if lock.IsConfiguration(change.OldPath) || lock.IsConfiguration(change.Path) || protected && !slices.Contains(input.Regenerated, change.Path) {
			audited.Findings = append(audited.Findings, state.Finding{
				Rule: "protected", Severity: state.SeverityReview, File: change.OldPath, Line: 1,
				Text: "this file is protected, or is loopgate's own configuration",
			})
		}
	}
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
