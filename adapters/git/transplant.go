package git

import "context"

// Transplant applies to the tree onto those changes between from and to whose paths keep accepts.
func (r *Repo) Transplant(ctx context.Context, from, to, onto string, keep func(path string) bool) (tree string, files []string, err error) {
	deltas, err := r.Deltas(ctx, from, to)
	if err != nil {
		return "", nil, err
	}
	edits := map[string]Entry{}
	for _, delta := range deltas {
		if keep(delta.Path) {
			edits[delta.Path], files = delta.New, append(files, delta.Path)
		}
	}
	tree, err = r.Edit(ctx, onto, edits)
	return tree, files, err
}
