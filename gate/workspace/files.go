package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"loopgate/state"
)

// copyFile writes a file to name below root, and follows no link out of root.
func copyFile(from, root, name string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(root, name, content, info.Mode().Perm())
}

func writeFile(root, name string, content []byte, mode fs.FileMode) error {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer dir.Close()
	_ = dir.Remove(name) // it may be a link, or read-only
	return errors.Join(dir.MkdirAll(filepath.Dir(name), 0o700), dir.WriteFile(name, content, mode))
}

// masked is for a digest that was not read from masked output.
func (w *Workspace) masked(digest state.Digest) state.Digest {
	digest.Text = w.Mask.String(digest.Text)
	for i := range digest.Failures {
		digest.Failures[i].Text = w.Mask.String(digest.Failures[i].Text)
	}
	return digest
}
