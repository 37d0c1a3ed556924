package report

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

// manifestName is the file in which an export lists what it wrote, so that the next one knows which files it may replace.
const manifestName = ".loopgate-export.json"

// checksums holds the SHA-256 of files by their names.
type checksums map[string]string

// Export copies a package into the folder out. It replaces only what an earlier
// export wrote there and nobody has changed since. If any other file is in the
// way, it writes nothing.
func Export(packageDir, out string) error {
	from := os.DirFS(packageDir)
	fresh, err := checksumsOf(from)
	if err != nil {
		return state.Hinted("a run has a package once it has a verdict; `loopgate status` shows where it stands", "read the package in %s: %w", packageDir, err)
	}
	const elsewhere = "give --out a new or empty folder"
	if err := os.MkdirAll(out, 0o755); err != nil {
		return state.Hinted(elsewhere, "%w", err)
	}
	root, err := os.OpenRoot(out)
	if err != nil {
		return state.Hinted(elsewhere, "%w", err)
	}
	defer root.Close()
	earlier, others := inspectFolder(root, fresh)
	if len(others) > 0 {
		return state.Hinted(elsewhere, "the package would overwrite %s in %s", words.List(others), out)
	}
	if err := writeExport(from, root, fresh, earlier); err != nil {
		return state.Hinted(elsewhere, "write the package to %s: %w", out, err)
	}
	return nil
}

func checksumsOf(dir fs.FS) (checksums, error) {
	sums := checksums{}
	return sums, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Type().IsRegular() && name != manifestName {
			sums[name], err = checksum(dir, name)
		}
		return err
	})
}

var errNotRegular = errors.New("not a regular file")

func checksum(dir fs.FS, name string) (string, error) {
	info, err := fs.Lstat(dir, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errNotRegular
	}
	file, err := dir.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// inspectFolder finds the untouched files of an earlier export, and the other files that are in the way.
func inspectFolder(root *os.Root, fresh checksums) (earlier checksums, others []string) {
	manifest, err := root.ReadFile(manifestName)
	if !errors.Is(err, fs.ErrNotExist) {
		if err := json.Unmarshal(manifest, &earlier); err != nil { // it is not loopgate's
			others = append(others, manifestName)
		}
	}
	maps.DeleteFunc(earlier, func(name, written string) bool {
		sum, err := checksum(root.FS(), name)
		return err != nil || sum != written
	})
	for _, name := range slices.Sorted(maps.Keys(fresh)) {
		if earlier[name] != "" {
			continue
		}
		sum, err := checksum(root.FS(), name)
		exists := !errors.Is(err, fs.ErrNotExist)
		if exists && sum != fresh[name] {
			others = append(others, name)
		}
	}
	return earlier, others
}

// writeExport removes the earlier files that have changed, and then adds every file that is missing.
func writeExport(from fs.FS, root *os.Root, fresh, earlier checksums) error {
	for name, sum := range earlier {
		if sum == fresh[name] {
			continue
		}
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	// The manifest comes first, so that an export cut short can be finished.
	manifest, err := indentedJSON(fresh)
	if err != nil {
		return err
	}
	if err := root.WriteFile(manifestName, manifest, 0o644); err != nil {
		return err
	}
	for name := range fresh {
		if err := copyNew(from, root, name); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func copyNew(from fs.FS, root *os.Root, name string) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	in, err := from.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err := errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, root.Remove(name))
	}
	return nil
}
