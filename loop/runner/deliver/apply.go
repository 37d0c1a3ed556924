// Package deliver writes a change into the user's checkout, wholly or not at all.
//
// Everything that needs room or can take long happens first, in a folder of its own.
// Then a plan is saved, and carried out by renames that each keep what they replace.
// A failure takes the plan back at once, and after a kill Recover does.
package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/words"
)

// Change goes from the tree that the checkout has to another.
type Change struct {
	From, To string
	// Head is set for a fast-forward. Without it, the index and HEAD stay as they are.
	Head *HeadMove
}

// HeadMove moves a branch, or a detached HEAD if Branch is "". From is "" before the first commit.
type HeadMove struct{ Branch, From, To string }

// transaction is one apply, in the process that began it or in the one that recovers it.
type transaction struct {
	repo *git.Repo
	plan plan
	// lock keeps other loopgates from taking a live apply for a killed one.
	lock *os.File
	// plainIndexLock is set while index.lock is ours and is an ordinary file.
	plainIndexLock bool
	// beforeWrite lets tests fail or kill the process at each write.
	beforeWrite func(what string) error
}

// Apply makes the change in the checkout. Its error says "nothing was changed" only if that is so.
func Apply(ctx context.Context, repo *git.Repo, change Change) error {
	return (&transaction{repo: repo}).apply(ctx, change)
}

func (t *transaction) apply(ctx context.Context, change Change) error {
	if err := t.takeLock(); err != nil {
		return unchanged(err)
	}
	defer t.lock.Close()
	if _, err := os.Stat(t.planPath()); err == nil {
		return state.Hinted("`loopgate status` finishes or undoes it, or says why it cannot", "an earlier apply was cut short")
	}
	if err := t.prepare(ctx, change); err != nil {
		err = t.explain(err)
		t.clear()
		return unchanged(err)
	}
	// The rest takes an instant, and an interrupt does not stop it halfway.
	uninterrupted := context.WithoutCancel(ctx)
	if err := t.finish(uninterrupted); err != nil {
		return t.undoAfter(t.explain(err))
	}
	if change.Head != nil {
		t.repo.AfterFastForward(ctx, change.Head.From)
	}
	return nil
}

// explain names a full disk, which git's own words often do not. It must look before the stage is removed.
func (t *transaction) explain(cause error) error {
	var disk syscall.Statfs_t
	isFull := syscall.Statfs(t.repo.Top, &disk) == nil && disk.Blocks > 0 && disk.Bavail == 0
	if !isFull || state.HintOf(cause) != "" {
		return cause
	}
	return state.Hinted("the disk is full; free some space, and apply it again", "%w", cause)
}

func unchanged(cause error) error {
	hint := cmp.Or(state.HintOf(cause), "mend that, and apply it again")
	return state.Hinted(hint, "nothing was changed: %w", cause)
}

// finish takes the steps that are left. The change counts as made once HEAD has
// moved, or where HEAD stays, once the plan is gone.
func (t *transaction) finish(ctx context.Context) error {
	for _, step := range t.plan.Steps {
		if err := t.forward(step); err != nil {
			return err
		}
	}
	var err error
	if t.plan.Head == nil {
		err = t.dropPlan()
	} else {
		err = t.moveHead(ctx, *t.plan.Head)
	}
	if err == nil {
		t.clear()
	}
	return err
}

func (t *transaction) moveHead(ctx context.Context, head HeadMove) error {
	err := t.write("move HEAD", func() error { return t.repo.MoveHead(ctx, head.From, head.To, t.lock) })
	if err != nil && t.repo.Resolve(ctx, "HEAD") == head.To {
		return nil // git was stopped after it had done its work
	}
	return err
}

// undoAfter takes back an apply that failed, and says how the checkout stands.
func (t *transaction) undoAfter(cause error) error {
	left, err := t.undo()
	switch {
	case err != nil:
		return state.Hinted("mend that, and the next loopgate command puts the rest back; the originals are in "+t.backupDir(),
			"apply failed (%w), and could not put everything back: %w", cause, err)
	case len(left.files) > 0:
		return state.Hinted("look at those files, and apply it again", "apply failed (%w), and was undone%s", cause, left)
	}
	return unchanged(cause)
}

// leftAlone is what an undo did not take back, since the user has changed it meanwhile.
type leftAlone struct {
	files []string
	// originals is the folder with those files as they were before the apply, if there were any.
	originals string
}

func (l leftAlone) String() string {
	if len(l.files) == 0 {
		return ""
	}
	text := ", except in what you have changed since: " + words.List(l.files)
	if l.originals != "" {
		text += fmt.Sprintf(" (the earlier versions are in %s)", l.originals)
	}
	return text
}

// undo takes back the steps that were taken. It may be cut short and begun again.
func (t *transaction) undo() (left leftAlone, err error) {
	keepOriginals := false
	for _, step := range slices.Backward(t.plan.Steps) {
		err := t.backward(step)
		if errors.Is(err, errChangedSince) {
			left.files = append(left.files, step.Path)
			if step.Kind == changeFile && step.Before != absent {
				keepOriginals = true
			}
		} else if err != nil {
			return left, err
		}
	}
	if keepOriginals {
		left.originals = filepath.Join(filepath.Dir(t.stageParent()), ".loopgate-kept-"+t.plan.Stage)
		if err := t.rename(t.backupDir(), left.originals); err != nil {
			return left, err
		}
	}
	t.clear()
	return left, nil
}

// clear removes all that the apply made for itself. If that fails, the next Recover comes to the same end and tries again.
func (t *transaction) clear() {
	t.unlockIndex()
	if t.dropPlan() != nil {
		return
	}
	_ = t.write("remove the stage", func() error {
		return errors.Join(os.RemoveAll(filepath.Join(t.repo.Top, stageInCheckout)), os.RemoveAll(t.dir()))
	})
}

func (t *transaction) dropPlan() error {
	err := t.write("remove the plan", func() error { return os.Remove(t.planPath()) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// write is the one way in which a transaction changes anything.
func (t *transaction) write(what string, do func() error) error {
	if t.beforeWrite != nil {
		if err := t.beforeWrite(what); err != nil {
			return err
		}
	}
	return do()
}

func (t *transaction) rename(from, to string) error {
	return t.write("rename to "+to, func() error { return os.Rename(from, to) })
}

// stageInCheckout is used when the git directory is on another disk, since no rename crosses disks.
const stageInCheckout = ".loopgate-apply"

// dir exists from the start of an apply to its end. Each worktree has its own.
func (t *transaction) dir() string      { return filepath.Join(journal.Root(t.repo.GitDir), "apply") }
func (t *transaction) planPath() string { return filepath.Join(t.dir(), "plan") }

func (t *transaction) stageParent() string {
	if t.plan.InCheckout {
		return filepath.Join(t.repo.Top, stageInCheckout)
	}
	return t.dir()
}

func (t *transaction) stagedDir() string { return filepath.Join(t.stageParent(), t.plan.Stage, "new") }
func (t *transaction) backupDir() string { return filepath.Join(t.stageParent(), t.plan.Stage, "old") }
