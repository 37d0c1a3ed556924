package deliver

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"loopgate/adapters/git"
	"loopgate/state"
)

const (
	finishedNotice = "an apply was cut short, and has now been finished"
	undoneNotice   = "an apply was cut short, and has now been undone"
)

// Recover ends an apply that a kill left half done in this checkout, and returns what to tell the user, or "".
// It undoes the apply, unless the user has gone on from it: then it finishes it if it can.
func Recover(ctx context.Context, repo *git.Repo) (notice string, err error) {
	t := &transaction{repo: repo}
	notice, err = t.recover(context.WithoutCancel(ctx))
	if err != nil {
		return "", state.Hinted("mend that, and the next loopgate command tries again; the originals are in "+t.backupDir(),
			"an apply was cut short, and your checkout may hold part of it: %w", err)
	}
	return notice, nil
}

func (t *transaction) recover(ctx context.Context) (string, error) {
	if !exists(t.dir()) {
		return "", nil
	}
	if err := t.takeLock(); errors.Is(err, errBusy) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer t.lock.Close()
	if err := t.loadPlan(); errors.Is(err, fs.ErrNotExist) {
		t.clear() // it had not touched the checkout yet, or was over
		return "", nil
	} else if err != nil {
		return "", err
	}
	if head := t.plan.Head; head != nil {
		t.repo.RemoveHeadLocks(head.Branch, head.To)
		if t.repo.Contains(ctx, "HEAD", head.To) {
			t.clear()
			return finishedNotice, nil
		}
		if err := t.lockIndex(); err != nil {
			return "", err
		}
	}
	if t.finishIfBuiltOn(ctx) {
		return finishedNotice, nil
	}
	left, err := t.undo()
	return undoneNotice + left.String(), err
}

// finishIfBuiltOn finishes an apply that could not be undone without the user's later work.
func (t *transaction) finishIfBuiltOn(ctx context.Context) bool {
	if t.headMoved(ctx) && slices.ContainsFunc(t.plan.Steps, t.taken) {
		// The user may have committed a part. HEAD and the index are theirs now, so only the files are finished.
		filesOnly := *t
		filesOnly.plan.Head = nil
		filesOnly.plan.Steps = slices.DeleteFunc(slices.Clone(t.plan.Steps), func(s step) bool { return s.Kind == changeIndex })
		return filesOnly.finish(ctx) == nil
	}
	return slices.ContainsFunc(t.plan.Steps, t.editedSince) && t.finish(ctx) == nil
}

func (t *transaction) headMoved(ctx context.Context) bool {
	head := t.plan.Head
	return head != nil && (t.repo.Resolve(ctx, "HEAD") != head.From || t.repo.Branch(ctx) != head.Branch)
}

// editedSince reports whether the user has changed a file that the apply had written.
func (t *transaction) editedSince(s step) bool {
	if s.After == absent || !t.taken(s) {
		return false
	}
	now, _ := fingerprint(t.placesOf(s).target) // a file that cannot be read is reported by the undo
	return now != s.After && now != s.Before
}
