package gate

import (
	"context"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/detect"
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
func (b *Bench) Complete(ctx context.Context, draft Draft) (state.Gate, error) {
	gate := draft.Gate
	view, err := b.Repo.View(ctx, draft.Tree)
	if err != nil {
		return gate, err
	}
	deltas, err := b.Repo.Deltas(ctx, draft.From, draft.Tree)
	if err != nil {
		return gate, err
	}
	scripts, tasks, err := namedScripts(ctx, view, gate.Command, gate.HiddenCommand, gate.Regenerate)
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
		if source.IsTest(delta.Path) || IsSavedProbes(delta.Path) || fixture || uses.IsSupport(ctx, delta.Path) {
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

func (b *Bench) proofTrees(ctx context.Context, gate *state.Gate, draft Draft, deltas []git.Delta) (err error) {
	editedSource := slices.ContainsFunc(deltas, func(delta git.Delta) bool {
		return delta.Status != state.Added && !slices.Contains(gate.Files, delta.Path)
	})
	gate.EditsOld = gate.EditsOld || slices.ContainsFunc(deltas, func(delta git.Delta) bool { return delta.Status != state.Added })
	if draft.Onto != "" {
		gate.Tree, err = b.layGate(ctx, draft.Onto, deltas, gate.Files)
	} else if editedSource {
		gate.Bare, err = b.layGate(ctx, draft.From, deltas, gate.Files)
	}
	if err == nil && draft.TestsOnly && len(gate.Files) > 0 {
		gate.Tree, err = b.laySettings(ctx, gate.Tree, deltas)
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

// layGate applies the changes to the gate's files, and to tests inside source files, and no others.
func (b *Bench) layGate(ctx context.Context, onto string, deltas []git.Delta, files []string) (string, error) {
	entries, err := b.Repo.Files(ctx, onto)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		old := entries[delta.Path]
		switch {
		case slices.Contains(files, delta.Path), old == delta.Old && onlyExamplesDiffer(ctx, b.Repo, delta):
			edits[delta.Path] = delta.New
		case old.ID != "":
			if edits[delta.Path], err = graftInlineTests(ctx, b.Repo, delta.Path, old, delta.New); err != nil {
				return "", err
			}
		}
	}
	return b.Repo.Edit(ctx, onto, edits)
}

// laySettings applies the changes to the runner's settings, since a new test may need them in order to run at all.
func (b *Bench) laySettings(ctx context.Context, onto string, deltas []git.Delta) (string, error) {
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		var err error
		switch {
		case source.IsRunnerSetting(delta.Path):
			edits[delta.Path] = delta.New
		case source.IsSharedSetting(delta.Path) && delta.Status == state.Modified:
			edits[delta.Path], err = graftRunnerSettings(ctx, b.Repo, delta.Path, delta.Old, delta.New)
		}
		if err != nil {
			return "", err
		}
	}
	return b.Repo.Edit(ctx, onto, edits)
}

// Regenerate runs the gate's regenerate command. It may rewrite data, never code or what the tester wrote.
func (b *Bench) Regenerate(ctx context.Context, tree string, gate *state.Gate) (*state.Moved, error) {
	moved, err := b.Produce(ctx, tree, gate.Regenerate, func(path string) bool {
		return !source.IsCode(path) && !IsConfiguration(path) && !slices.Contains(gate.Files, path)
	})
	if err == nil {
		moved.Why = state.MoveRegenerate
	}
	return moved, err
}

// Install adds packages with the project's own manager.
func (b *Bench) Install(ctx context.Context, tree string, packages []string) (*state.Moved, error) {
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
