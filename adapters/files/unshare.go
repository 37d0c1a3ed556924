package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// inode identifies a file, whatever its names.
type inode struct{ device, number uint64 }

// links are the names that were found for a file, of the total that it has.
type links struct {
	paths []string
	total int
}

// Unshare gives each file at or below the paths that is also hard-linked from elsewhere a copy
// of its own, so that no write to it can show anywhere else. It follows no symbolic link.
func Unshare(paths ...string) error {
	found := map[inode]*links{}
	for _, root := range paths {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				noteLink(found, path)
			}
			return nil // what cannot be read here cannot be written by an agent either
		})
	}
	for _, file := range found {
		if len(file.paths) == file.total {
			continue
		}
		for _, path := range file.paths {
			if err := replaceWithCopy(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func noteLink(found map[inode]*links, path string) {
	var stat syscall.Stat_t
	if syscall.Lstat(path, &stat) != nil || stat.Nlink < 2 {
		return
	}
	id := inode{uint64(stat.Dev), stat.Ino} //nolint:unconvert // its type differs between systems
	if found[id] == nil {
		found[id] = &links{total: int(stat.Nlink)}
	}
	found[id].paths = append(found[id].paths, path)
}

// replaceWithCopy keeps the file's mode and its time, by which builds know that it is unchanged.
func replaceWithCopy(path string) error {
	original, err := os.Open(path)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	copied, err := os.CreateTemp(filepath.Dir(path), ".loopgate-")
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	err = errors.Join(err, copied.Chmod(info.Mode().Perm()), copied.Close(), os.Chtimes(copied.Name(), time.Time{}, info.ModTime()))
	if err == nil {
		err = os.Rename(copied.Name(), path)
	}
	if err != nil {
		_ = os.Remove(copied.Name())
	}
	return err
}
