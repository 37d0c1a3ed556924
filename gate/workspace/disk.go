package workspace

import (
	"os"
	"strings"
	"syscall"

	"loopgate/state"
)

const (
	// fullBelow is the free space under which any failure is put down to the disk.
	fullBelow = 1 << 20
	// tightBelow applies instead if the output mentions a full disk. It is higher, since the command may have removed what it wrote.
	tightBelow = 256 << 20
)

// fullDiskError returns an error for a command that failed for want of space, in the workspace or in TMPDIR.
// That says nothing about the tree, so it must neither be kept as the tree's result nor cost the maker a round.
func (w *Workspace) fullDiskError(ran runResult) error {
	if ran.exit == 0 {
		return nil
	}
	least := float64(fullBelow)
	if strings.Contains(strings.ToLower(ran.digest.Text), syscall.ENOSPC.Error()) {
		least = tightBelow
	}
	for _, dir := range []string{w.Dir(), os.TempDir()} {
		if hasLessFree(dir, least) {
			return state.Hinted("free some disk space, then `loopgate resume`", "the disk is full at %s", dir)
		}
	}
	return nil
}

func hasLessFree(dir string, bytes float64) bool {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return false
	}
	return float64(disk.Bavail)*float64(disk.Bsize) < bytes
}
