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
	// Onto, where set, is the tree for the red proof, on which only the gate's files are laid.
	Onto string
	// Planned lists the files that the maker is to write. With TestsOnly, nothing but tests belongs to the gate.
	Planned   []string
	TestsOnly bool
}

// Complete works out the gate's files and the tree of its red proof.
func (b *Checks) Complete(ctx context.Context, draft Draft) (state.Gate, error) {
	gate := draft.Gate
	view, err := b.Repo.View(ctx, draft.Tree)
	if err != nil {
		return gate, err
	}
	deltas, err := b.Repo.Deltas(ctx, draft.From, draft.Tree)
	if err != nil {
		return gate, err
	}
	scripts, tasks, err := lock.NamedScripts(ctx, view, gate.Command, gate.HiddenCommand, gate.Regenerate)
	if err != nil {
		return gate, err
	}
	scripts = slices.DeleteFunc(scripts, func(script string) bool { return slices.Contains(draft.Planned, script) })
	manifests := detect.SetupInputs(view)
	gate.Files, gate.Scripts = slices.Concat(gate.Files, scripts), tasks
	uses := usage.In(b.Repo, draft.Tree)
	uses.Gate, uses.Product = gate.Files, draft.Planned
	for _, delta := range deltas {
		// Source stays open, for the maker must fill in the tester's empty signatures.
		fixture := delta.Status == state.Added && !source.IsCode(delta.Path) && !draft.TestsOnly &&
			!slices.Contains(draft.Planned, delta.Path) && !slices.Contains(manifests, delta.Path)
		if source.IsTest(delta.Path) || saved.IsFile(delta.Path) || fixture || uses.IsSupport(ctx, delta.Path) {
			gate.Files = append(gate.Files, delta.Path)
		}
	}
	slices.Sort(gate.Files)
	gate.Files, gate.Tree = slices.Compact(gate.Files), draft.Tree
	if err := uses.Err(); err != nil {
		return gate, err
	}
	err = b.proofTrees(ctx, &gate, draft, deltas)
	return gate, err
}

func (b *Checks) proofTrees(ctx context.Context, gate *state.Gate, draft Draft, deltas []git.Delta) (err error) {
	editedSource := slices.ContainsFunc(deltas, func(delta git.Delta) bool {
		return delta.Status != state.Added && !slices.Contains(gate.Files, delta.Path)
	})
	gate.EditsOld = gate.EditsOld || slices.ContainsFunc(deltas, func(delta git.Delta) bool { return delta.Status != state.Added })
	if draft.Onto != "" {
		gate.Tree, err = lock.ApplyGate(ctx, b.Repo, draft.Onto, deltas, gate.Files)
	} else if editedSource {
		gate.Bare, err = lock.ApplyGate(ctx, b.Repo, draft.From, deltas, gate.Files)
	}
	if err == nil && draft.TestsOnly && len(gate.Files) > 0 {
		gate.Tree, err = lock.ApplySettings(ctx, b.Repo, gate.Tree, deltas)
	}
	if err != nil || gate.Regenerate == "" {
		return err
	}
	// The gate must be red even with golden files made from the old code, or it would bless any output.
	moved, err := b.Regenerate(ctx, gate.Tree, gate)
	if err != nil {
		return err
	}
	if gate.Tree = moved.Tree; moved.Problem != nil {
		gate.Unusable = moved.Problem.Text
	}
	return nil
}

// Regenerate runs the gate's regenerate command. It may rewrite data, never code or what the tester wrote.
func (b *Checks) Regenerate(ctx context.Context, tree string, gate *state.Gate) (*state.Moved, error) {
	moved, err := b.Produce(ctx, tree, gate.Regenerate, func(path string) bool {
		return !source.IsCode(path) && !lock.IsConfiguration(path) && !slices.Contains(gate.Files, path)
	})
	if err == nil {
		moved.Why = state.MoveRegenerate
	}
	return moved, err
}

// Install adds packages with the project's own manager.
func (b *Checks) Install(ctx context.Context, tree string, packages []string) (*state.Moved, error) {
	view, err := b.Repo.View(ctx, tree)
	if err != nil {
		return nil, err
	}
	moved := &state.Moved{Tree: tree}
	if command, refused := detect.Install(ctx, view, packages); refused != nil {
		moved.Problem = &state.Feedback{Text: "The dependency was not installed: " + refused.Error()}
	} else if moved, err = b.Produce(ctx, tree, command, func(string) bool { return true }); err != nil {
		return nil, err
	}
	if moved.Why = state.MoveInstall; moved.Problem != nil {
		moved.Tree, moved.Files = tree, nil
	}
	return moved, nil
}
