package workspace

import (
	"context"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/detect"
	"loopgate/gate/lock"
	"loopgate/gate/probe/saved"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/state"
)

// Draft is a gate as its author left it.
type Draft struct {
	Gate state.Gate
	// From and Tree are the work before and after the author's turns.
	From, Tree string
	// Onto, where set, is the tree for the red proof, on which only the gate's files are applied.
	Onto string
	// Planned lists the files that the maker is to write. With TestsOnly, nothing but tests belongs to the gate.
	Planned   []string
	TestsOnly bool
	// Narrow holds the results on Tree of the checks that are to be narrowed to the gate's tests.
	Narrow []*state.Checked
}

// CompleteGate works out the gate's files and the tree of its red proof.
func (c *Checks) CompleteGate(ctx context.Context, draft Draft) (state.Gate, error) {
	gate := draft.Gate
	view, err := c.Repo.View(ctx, draft.Tree)
	if err != nil {
		return gate, err
	}
	deltas, err := c.Repo.Deltas(ctx, draft.From, draft.Tree)
	if err != nil {
		return gate, err
	}
	scripts, tasks, err := lock.NamedScripts(ctx, view, gate.Command, gate.HiddenCommand, gate.Regenerate)
	if err != nil {
		return gate, err
	}
	scripts = slices.DeleteFunc(scripts, func(script string) bool { return slices.Contains(draft.Planned, script) })
	manifests := detect.SetupInputs(view)
	gate.Files = slices.Concat(gate.Files, scripts)
	gate.Scripts = tasks
	uses := usage.In(c.Repo, draft.Tree)
	uses.Gate, uses.Product = gate.Files, draft.Planned
	uses.ReadAhead(ctx, deltas)
	for _, delta := range deltas {
		isTestFile := source.IsTest(delta.Path) || saved.IsFile(delta.Path) || draft.isFixture(delta, manifests)
		if isTestFile || uses.IsSupport(ctx, delta.Path) {
			gate.Files = append(gate.Files, delta.Path)
		}
	}
	slices.Sort(gate.Files)
	gate.Files = slices.Compact(gate.Files)
	gate.Tree = draft.Tree
	if err := uses.Err(); err != nil {
		return gate, err
	}
	if err := c.setProofTrees(ctx, &gate, draft, deltas); err != nil {
		return gate, err
	}
	gate.Narrowed, err = c.narrowChecks(ctx, gate, draft.Narrow)
	return gate, err
}

// isFixture reports whether a file is data that the tester added.
// Source never is, since the maker must fill in the tester's empty signatures.
func (d Draft) isFixture(delta git.Delta, manifests []string) bool {
	if d.TestsOnly || delta.Status != state.Added || source.IsCode(delta.Path) {
		return false
	}
	return !slices.Contains(d.Planned, delta.Path) && !slices.Contains(manifests, delta.Path)
}

// setProofTrees gives the gate the trees on which it must be seen to fail.
func (c *Checks) setProofTrees(ctx context.Context, gate *state.Gate, draft Draft, deltas []git.Delta) (err error) {
	editedSource := slices.ContainsFunc(deltas, func(delta git.Delta) bool {
		return delta.Status != state.Added && !slices.Contains(gate.Files, delta.Path)
	})
	gate.EditsOld = gate.EditsOld || slices.ContainsFunc(deltas, func(delta git.Delta) bool { return delta.Status != state.Added })
	if draft.Onto != "" {
		gate.Tree, err = lock.ApplyGate(ctx, c.Repo, draft.Onto, deltas, gate.Files)
	} else if editedSource {
		gate.Bare, err = lock.ApplyGate(ctx, c.Repo, draft.From, deltas, gate.Files)
	}
	if err == nil && draft.TestsOnly && len(gate.Files) > 0 {
		gate.Tree, err = lock.ApplySettings(ctx, c.Repo, gate.Tree, deltas)
	}
	if err != nil || gate.Regenerate == "" {
		return err
	}
	// The gate must be red even with golden files made from the old code, or it would accept any output.
	moved, err := c.Regenerate(ctx, gate.Tree, gate)
	if err != nil {
		return err
	}
	gate.Tree = moved.Tree
	if moved.Problem != nil {
		gate.Unusable = moved.Problem.Text
	}
	return nil
}
