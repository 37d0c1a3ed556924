// Package files works on the files below one folder: it copies and reads them for loopgate, and gives a model its tools.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Copy copies a file, with its permissions, to name below root. It follows no link out of root.
func Copy(from, root, name string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return Replace(root, name, content, info.Mode().Perm())
}

// Replace puts a new file at name below root, whatever was there. It follows no link out of root.
func Replace(root, name string, content []byte, mode fs.FileMode) error {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer dir.Close()
	_ = dir.Remove(name) // it may be a link, or read-only
	return errors.Join(dir.MkdirAll(filepath.Dir(name), 0o700), dir.WriteFile(name, content, mode))
}

// ResetDir leaves an empty folder at the path.
func ResetDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o700)
}

// Contents reads the named files below dir. It skips whatever is not a regular file of at most maxSize bytes.
func Contents(dir string, names []string, maxSize int64) map[string][]byte {
	contents := map[string][]byte{}
	for _, name := range names {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if info.Size() <= maxSize {
			contents[name], _ = os.ReadFile(path)
		}
	}
	return contents
}

// IsLink reports whether the path is a symbolic link.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
