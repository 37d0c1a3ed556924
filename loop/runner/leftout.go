package runner

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/leak"
	"loopgate/gate/stray"
	"loopgate/gate/workspace"
	"loopgate/state"
)

// leftOutKeeper finds what was written in an agents' workspace that no tree may hold, and keeps copies of it.
// It does not read the run, so a job may use it.
type leftOutKeeper struct {
	space *workspace.Workspace
	// dir holds a folder of copies for each turn, and for each edit of the person's.
	dir string
	// copyGlobs and withheld name the files that were laid into the workspace from the checkout.
	copyGlobs, withheld []string
}

// leftOutFolder is where the copies go, below the run's folder.
const leftOutFolder = "left-out"

func newLeftOutKeeper(run *state.Run, runDir string, space *workspace.Workspace) leftOutKeeper {
	return leftOutKeeper{space: space, dir: filepath.Join(runDir, leftOutFolder), copyGlobs: run.Config.Copy, withheld: run.Start.Withheld}
}

// editedCopies lists the files that were laid into the agents' workspace from the checkout, and have been changed
// there. No snapshot sees them, and they are laid in afresh before the next turn.
func (k leftOutKeeper) editedCopies(ctx context.Context, tree string) []state.LeftOut {
	copies, _ := leak.FilesToCopy(k.space.Repo.Top, k.copyGlobs) // opening the workspace has reported a bad glob
	var edited []state.LeftOut
	for _, file := range slices.Concat(k.withheld, without(copies, k.withheld)) {
		changed := changedSinceCopied(filepath.Join(k.space.Repo.Top, file), filepath.Join(k.space.Dir(), file))
		if !changed || k.space.Repo.Resolve(ctx, tree+":"+file) != "" {
			continue
		}
		why := state.OmitIgnored
		if slices.Contains(k.withheld, file) {
			why = state.OmitSecret
		}
		edited = append(edited, state.LeftOut{File: file, Why: why})
	}
	return edited
}

// changedSinceCopied is false where the original is the newer, since then it is the user who has changed that.
func changedSinceCopied(original, copied string) bool {
	before, beforeErr := os.Stat(original)
	after, afterErr := os.Lstat(copied)
	if beforeErr != nil || afterErr != nil || !after.Mode().IsRegular() || before.ModTime().After(after.ModTime()) {
		return false
	}
	if before.Size() != after.Size() {
		return true
	}
	was, wasErr := os.ReadFile(original)
	is, isErr := os.ReadFile(copied)
	return wasErr == nil && isErr == nil && !bytes.Equal(was, is)
}

// stashPatch names the copy of what was left in the workspace's stash.
const stashPatch = "git-stash.patch"

// keep copies the files into the folder of that name, and returns them. It adds the workspace's
// stash, since the workspace's repository is made anew before the next turn.
func (k leftOutKeeper) keep(ctx context.Context, folder string, files []state.LeftOut) ([]state.LeftOut, error) {
	dir := filepath.Join(k.dir, folder)
	if err := k.space.KeepCopies(dir, files); err != nil {
		return nil, err
	}
	patch := k.stash(ctx)
	if len(patch) == 0 {
		return files, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	files = append(files, state.LeftOut{File: stashPatch, Why: state.OmitStray})
	return files, os.WriteFile(filepath.Join(dir, stashPatch), k.space.Mask.Bytes(patch), 0o600)
}

func (k leftOutKeeper) stash(ctx context.Context) []byte {
	return k.space.Repo.StashOf(ctx, k.space.Dir())
}

// readLent returns the tree that the person has made of a lent workspace, and what they wrote there that it lacks.
func (k leftOutKeeper) readLent(ctx context.Context) (tree string, leftOut []state.LeftOut, err error) {
	lent := k.space.ManualEditsBase()
	taken, err := k.space.Snapshot(ctx, lent)
	if err != nil {
		return "", nil, err
	}
	tree = taken.Tree
	var strays []state.LeftOut
	if tree != lent {
		if wiped, err := k.space.Wiped(ctx, lent, tree); err != nil || wiped {
			return lent, nil, err
		}
		// Editors and trial runs leave files of their own.
		filter := stray.Filter{Base: lent, Claimed: []string{"**"}, Worktrees: taken.Worktrees}
		if tree, strays, err = filter.Apply(ctx, k.space.Repo, tree); err != nil {
			return "", nil, err
		}
	}
	leftOut = slices.Concat(taken.LeftOut, k.editedCopies(ctx, taken.Tree), strays)
	for _, file := range taken.TooLarge {
		leftOut = append(leftOut, state.LeftOut{File: file, Why: state.OmitTooLarge})
	}
	return tree, slices.DeleteFunc(leftOut, func(left state.LeftOut) bool { return isByproduct(left) || k.hasCopyOf(left.File) }), nil
}

// unsavedEdits lists what the person has written in a lent workspace, and git does not show as a change there.
func (k leftOutKeeper) unsavedEdits(ctx context.Context) ([]string, error) {
	_, leftOut, err := k.readLent(ctx)
	files := fileNames(leftOut)
	if len(k.stash(ctx)) > 0 {
		files = append(files, "its stash")
	}
	return files, err
}

func fileNames(leftOut []state.LeftOut) []string {
	names := make([]string, len(leftOut))
	for i, left := range leftOut {
		names[i] = left.File
	}
	return names
}

// isByproduct is true of what the person's editor or build has left, which they did not write.
func isByproduct(left state.LeftOut) bool {
	editors := []string{".swp", ".swo", "~", "#"}
	isEditors := slices.ContainsFunc(editors, func(ending string) bool { return strings.HasSuffix(left.File, ending) })
	return isEditors || left.Why == state.OmitCompiled
}

// hasCopyOf reports whether the workspace's file is kept already as it is, as one is that an agent left lying there.
func (k leftOutKeeper) hasCopyOf(file string) bool {
	content, err := os.ReadFile(filepath.Join(k.space.Dir(), file))
	if err != nil {
		return false
	}
	masked := k.space.Mask.Bytes(content)
	folders, _ := os.ReadDir(k.dir) // most runs leave nothing out
	return slices.ContainsFunc(folders, func(folder os.DirEntry) bool {
		kept, err := os.ReadFile(filepath.Join(k.dir, folder.Name(), file))
		return err == nil && bytes.Equal(kept, masked)
	})
}
