package workspace

import (
	"bytes"
	"io"
	"os"
	"slices"
)

// IgnoreArtifacts keeps out of snapshots what the project's own checks leave
// behind. Agents run those checks too, and few projects ignore all of it.
func (w *Workspace) IgnoreArtifacts(patterns []string) error {
	if slices.Equal(patterns, w.artifacts) {
		return nil
	}
	w.artifacts = patterns
	return w.worktree.Exclude(w.excluded())
}

// compiledMagic begins ELF, Mach-O, Java class and ar files.
var compiledMagic = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "!<arch>\n"}

func isCompiled(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 8))
	return slices.ContainsFunc(compiledMagic, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}
