package workspace

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/files"
	"loopgate/state"
)

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// spareDir holds a copy of each hidden file under its checksum. The copies are compressed, so that no search finds them.
func spareDir(runDir string) string { return filepath.Join(runDir, "spare") }

// SealHidden returns the checksums of a turn's hidden files by name, and keeps a spare copy of each.
func SealHidden(runDir string, turn int, names []string) (map[string]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(spareDir(runDir), 0o700); err != nil {
		return nil, err
	}
	sums := map[string]string{}
	for _, name := range names {
		path := filepath.Join(hiddenDir(runDir, turn), name)
		info, statErr := os.Stat(path)
		content, readErr := os.ReadFile(path)
		if err := errors.Join(statErr, readErr); err != nil {
			return nil, err
		}
		sums[name] = checksum(content)
		if err := files.Replace(spareDir(runDir), sums[name], pack(content), info.Mode().Perm()); err != nil {
			return nil, err
		}
	}
	return sums, nil
}

// ChangedHidden names those of a turn's hidden files that no longer have their checksums.
func ChangedHidden(runDir string, turn int, sums map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(sums)), func(name string) bool {
		content, err := os.ReadFile(filepath.Join(hiddenDir(runDir, turn), name))
		return err == nil && checksum(content) == sums[name]
	})
}

// RestoreHidden puts a hidden file back from its spare copy.
func RestoreHidden(runDir string, turn int, name, sum string) error {
	dir, spare := hiddenDir(runDir, turn), filepath.Join(spareDir(runDir), sum)
	info, err := os.Stat(spare)
	content := unpack(spare)
	if err != nil || checksum(content) != sum {
		return state.Hinted("put it back as the tester wrote it, or start a new run",
			"the hidden case %s was changed, and so was its spare copy", filepath.Join(dir, name))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return files.Replace(dir, name, content, info.Mode().Perm())
}

func pack(content []byte) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	// Writing to a buffer cannot fail.
	_, _ = packer.Write(content)
	_ = packer.Close()
	return packed.Bytes()
}

// unpack returns as much of a compressed file as can be read.
func unpack(path string) []byte {
	packed, _ := os.ReadFile(path)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	content, _ := io.ReadAll(unpacker)
	return content
}
