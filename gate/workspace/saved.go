package workspace

import (
	"context"
	"path"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/probe/saved"
	"loopgate/gate/project"
	"loopgate/state"
)

// SaveProbes returns the tree with a slice's probes in the file of that name, and without the retired ones in others.
func (w *Workspace) SaveProbes(ctx context.Context, tree, name string, probes []state.Probe, retired []state.Retirement) (string, error) {
	if err := w.viewTree(ctx, tree); err != nil {
		return "", err
	}
	byFile, err := project.SavedProbes(ctx, w.view)
	if err != nil {
		return "", err
	}
	own := path.Join(saved.Dir, name+".toml")
	wanted := map[string][]state.Probe{}
	for file, old := range byFile {
		if kept := saved.Unretired(old, retired); len(kept) < len(old) || file == own {
			wanted[file] = kept
		}
	}
	if len(probes) > 0 || byFile[own] != nil {
		wanted[own] = slices.DeleteFunc(slices.Clone(probes), func(each state.Probe) bool { return each.Validate() != nil })
	}
	edits := map[string]git.Entry{}
	for file, kept := range wanted {
		if edits[file] = (git.Entry{}); len(kept) > 0 {
			id, err := w.Repo.Store(ctx, saved.Encode(kept))
			if err != nil {
				return "", err
			}
			edits[file] = git.Entry{Mode: git.ModeFile, ID: id}
		}
	}
	return w.Repo.Edit(ctx, tree, edits)
}
