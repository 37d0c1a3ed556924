package runner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate"
	"loopgate/loop"
	"loopgate/state"
)

// leftOutDir holds a folder of copies for each turn, and for each edit of the person's.
func (r *Runner) leftOutDir() string { return filepath.Join(r.Dir(), "left-out") }

// editedCopies lists the files that were laid into the agents' workspace from the checkout, and have been changed
// there. No snapshot sees them, and they are laid in afresh before the next turn.
func (r *Runner) editedCopies(ctx context.Context, tree string) []state.LeftOut {
	copies, _ := gate.Copies(r.repo.Top, r.run.Config.Copy) // opening the workspace has reported a bad glob
	withheld := r.run.Start.Withheld
	var edited []state.LeftOut
	for _, file := range slices.Concat(withheld, without(copies, withheld)) {
		changed := changedSinceCopied(filepath.Join(r.repo.Top, file), filepath.Join(r.agents.Dir(), file))
		if !changed || r.repo.Resolve(ctx, tree+":"+file) != "" {
			continue
		}
		why := state.OmitIgnored
		if slices.Contains(withheld, file) {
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

// keepStash saves the workspace's stash in dir, since the workspace's repository is made anew before the next turn.
func (r *Runner) keepStash(ctx context.Context, dir string) ([]state.LeftOut, error) {
	patch := r.repo.StashOf(ctx, r.agents.Dir())
	if len(patch) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	left := []state.LeftOut{{File: stashPatch, Why: state.OmitStray}}
	return left, os.WriteFile(filepath.Join(dir, stashPatch), r.agents.Mask.Bytes(patch), 0o600)
}

// setAsideEdits keeps copies of what the person wrote in the workspace and no tree of the work may hold, and names it.
func (r *Runner) setAsideEdits(ctx context.Context, written []state.LeftOut) error {
	dir := filepath.Join(r.leftOutDir(), fmt.Sprintf("edit-%d", len(r.run.Frozen)+1))
	if err := r.agents.KeepCopies(dir, written); err != nil {
		return err
	}
	stash, err := r.keepStash(ctx, dir)
	if written = append(written, stash...); err != nil || len(written) == 0 {
		return err
	}
	files := fileNames(written[:min(len(written), maxLeftOut)])
	return r.recordFreezing(ctx, []state.Event{loop.SetAsideCopies(r.run, files, "left-out/"+filepath.Base(dir))})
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
func (r *Runner) hasCopyOf(file string) bool {
	content, err := os.ReadFile(filepath.Join(r.agents.Dir(), file))
	if err != nil {
		return false
	}
	masked := r.agents.Mask.Bytes(content)
	folders, _ := os.ReadDir(r.leftOutDir()) // most runs leave nothing out
	return slices.ContainsFunc(folders, func(folder os.DirEntry) bool {
		kept, err := os.ReadFile(filepath.Join(r.leftOutDir(), folder.Name(), file))
		return err == nil && bytes.Equal(kept, masked)
	})
}
