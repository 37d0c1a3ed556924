package deliver

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/words"
)

// plan is all that another process needs to finish or undo an apply. It holds no
// absolute path, so it survives a move of the repository.
type plan struct {
	// Stage names the folder of the new and the replaced files. It differs each
	// time, since the git of a killed apply may still be writing to the last one.
	Stage      string
	InCheckout bool
	Steps      []step
	Head       *HeadMove
}

// prepare does all that can be done without touching the checkout, and saves the plan.
func (t *transaction) prepare(ctx context.Context, change Change) error {
	deltas, err := t.repo.Deltas(ctx, change.From, change.To)
	if err != nil {
		return err
	}
	t.plan = plan{Head: change.Head, InCheckout: !sameDisk(t.repo.Top, t.repo.GitDir)}
	if err := t.write("make the stage", t.makeStage); err != nil {
		return err
	}
	scratch := filepath.Dir(t.stagedDir())
	if err := t.write("stage the files", func() error { return t.repo.Export(ctx, change.To, deltas, t.stagedDir(), scratch) }); err != nil {
		return err
	}
	if err := t.write("plan the steps", func() error { return t.planSteps(deltas) }); err != nil {
		return err
	}
	// This comes after the fingerprints, so no edit can fall between the two unnoticed.
	differing, err := t.repo.Differing(ctx, deltas, scratch)
	if err != nil {
		return err
	}
	if len(differing) > 0 {
		return state.Hinted("undo that edit, or take the secret out of it if it holds one, and apply again",
			"the proof did not include your edit of %s", words.List(differing))
	}
	if change.Head != nil {
		if err := t.planIndex(ctx, change); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return t.savePlan()
}

func sameDisk(a, b string) bool {
	var first, second syscall.Stat_t
	return syscall.Stat(a, &first) == nil && syscall.Stat(b, &second) == nil && first.Dev == second.Dev
}

func (t *transaction) makeStage() error {
	if err := errors.Join(os.MkdirAll(t.dir(), 0o700), os.MkdirAll(t.stageParent(), 0o700)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(t.stageParent(), ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(t.stageParent(), "")
	if err != nil {
		return err
	}
	t.plan.Stage = filepath.Base(stage)
	return errors.Join(os.Mkdir(t.stagedDir(), 0o700), os.Mkdir(t.backupDir(), 0o700))
}

// planSteps puts removals first. That frees a name for a file that was a folder or
// the reverse, and for a rename by letter case on a disk that ignores case.
func (t *transaction) planSteps(deltas []git.Delta) error {
	var removals, writes []step
	vacated, needed := folderSet{}, folderSet{}
	for _, delta := range deltas {
		isSubmodule := delta.Old.Mode == git.ModeSubmodule || delta.New.Mode == git.ModeSubmodule
		if isSubmodule && t.plan.Head == nil {
			return state.Hinted("commit your changes, and apply it again", "the submodule %s changes, which takes a commit", delta.Path)
		}
		if delta.New.Mode == git.ModeSubmodule {
			needed.add(delta.Path)
		} else if isSubmodule {
			vacated.add(delta.Path)
		}
		file, err := t.planFile(delta)
		switch {
		case err != nil:
			return err
		case file.Before == file.After:
		case file.After == absent:
			removals = append(removals, file)
			vacated.add(path.Dir(file.Path))
		default:
			writes = append(writes, file)
			needed.add(path.Dir(file.Path))
		}
	}
	t.plan.Steps = slices.Concat(removals, t.planFolders(vacated, needed), writes)
	return nil
}

func (t *transaction) planFile(delta git.Delta) (file step, err error) {
	file = step{Kind: changeFile, Path: delta.Path}
	at := t.placesOf(file)
	if delta.Old.IsFile() {
		if file.Before, err = fingerprint(at.target); err != nil {
			return file, err
		}
		if err := os.MkdirAll(filepath.Dir(at.backup), 0o700); err != nil {
			return file, err
		}
	}
	if delta.New.IsFile() {
		if delta.New.Mode == delta.Old.Mode {
			keepPermissions(at)
		}
		file.After, err = settled(at.staged)
		return file, err
	}
	if file.Before == absent && t.plan.Head == nil {
		return file, state.Hinted("commit your changes, and apply it again", "%s is to be removed, and is outside your sparse checkout", delta.Path)
	}
	return file, nil
}

// keepPermissions leaves a private file private, which git knows nothing of.
func keepPermissions(at places) {
	old, oldErr := os.Lstat(at.target)
	staged, stagedErr := os.Lstat(at.staged)
	if oldErr == nil && stagedErr == nil && old.Mode().IsRegular() && staged.Mode().IsRegular() {
		_ = os.Chmod(at.staged, old.Mode().Perm()) // some disks have no permissions
	}
}

// folderSet holds folders of the checkout, each with those above it.
type folderSet map[string]bool

func (s folderSet) add(folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		s[folder] = true
	}
}

// planFolders removes the folders that may have become empty, deepest first, and then makes those that are needed.
func (t *transaction) planFolders(vacated, needed folderSet) []step {
	var steps []step
	var going []os.FileInfo
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(vacated))) {
		if info := t.folderAt(folder); info != nil && !needed[folder] {
			steps, going = append(steps, step{Kind: removeFolder, Path: folder, Mode: info.Mode()}), append(going, info)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(needed)) {
		info := t.folderAt(folder)
		// On a disk that ignores case, it may be a folder that goes under another spelling.
		stays := info != nil && !slices.ContainsFunc(going, func(other os.FileInfo) bool { return os.SameFile(info, other) })
		if !stays {
			steps = append(steps, step{Kind: makeFolder, Path: folder})
		}
	}
	return steps
}

// folderAt returns nil unless there is a folder at the path that no link leads to.
func (t *transaction) folderAt(folder string) os.FileInfo {
	if parent := path.Dir(folder); parent != "." && t.folderAt(parent) == nil {
		return nil
	}
	info, err := os.Lstat(filepath.Join(t.repo.Top, folder))
	if err != nil || !info.IsDir() {
		return nil
	}
	return info
}

func (t *transaction) planIndex(ctx context.Context, change Change) (err error) {
	if t.repo.Merging() {
		return state.Hinted("finish or abort it, and apply again", "a merge or a cherry-pick is under way")
	}
	if err := t.lockIndex(); err != nil {
		return err
	}
	index := step{Kind: changeIndex, Path: "git's index"}
	at := t.placesOf(index)
	if index.Before, err = fingerprint(at.target); err != nil {
		return err
	}
	if err := t.write("stage the index", func() error { return t.repo.ForwardedIndex(ctx, change.From, change.To, at.staged) }); err != nil {
		return err
	}
	index.After, err = settled(at.staged)
	if index.After != index.Before {
		t.plan.Steps = append(t.plan.Steps, index)
	}
	return err
}

// savePlan uses gob since a file's name need not be UTF-8, which JSON would spoil.
func (t *transaction) savePlan() error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(t.plan); err != nil {
		return err
	}
	draft := t.planPath() + ".new"
	err := t.write("save the plan", func() error {
		if err := os.WriteFile(draft, encoded.Bytes(), 0o600); err != nil {
			return err
		}
		return flush(draft)
	})
	if err != nil {
		return err
	}
	if err := t.rename(draft, t.planPath()); err != nil {
		return err
	}
	_ = flush(t.dir()) // not every disk can flush a folder
	return nil
}

func (t *transaction) loadPlan() error {
	encoded, err := os.ReadFile(t.planPath())
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode(&t.plan)
}
