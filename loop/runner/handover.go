package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/secret"
)

// Handover is a finished run that is open for `apply` or `pr`.
//
// It proves the run's commits on other bases in memory. Only a proof that has held is
// journaled, in one batch with its verdict, so no interrupt, error or kill costs the run its result.
type Handover struct {
	// Proving is told of each base on which a check is about to run, and Checked of each check on the rebased work.
	Proving func(start *state.Prepared)
	Checked func(checked *state.Checked)

	runner   *Runner
	recorded []state.Entry
	// accept lets a result through that still needs review.
	accept bool
	// began is the run's first start. Its own commits go from made to madeTip, wherever they were moved later.
	began, made *state.Prepared
	madeTip     string
	// checks have run in this handover, and are not run again for its next proof.
	checks []state.Event
}

// Deliverable opens a run whose result may be handed over. The caller must Release it.
func Deliverable(repo *git.Repo, name string, accept bool) (*Handover, error) {
	r, err := reopen(repo, name)
	if err != nil {
		return nil, err
	}
	h := &Handover{runner: r, recorded: r.past, accept: accept}
	if err := loop.MayDeliver(r.id, r.run.Result, accept); err != nil {
		return nil, errors.Join(err, r.closeJournal())
	}
	replayed := &state.Run{}
	for _, entry := range h.recorded {
		replayed.Apply(entry)
		switch event := entry.Event.(type) {
		case *state.Prepared:
			h.began, h.made, h.madeTip = event, event, event.Commit
		case *state.Committed:
			h.made, h.madeTip = replayed.Start, event.Commit
		}
	}
	return h, nil
}

// Release lets go of the run.
func (h *Handover) Release() { h.runner.Release() }

func (h *Handover) packageDir() string { return filepath.Join(h.runner.Dir(), "package") }

// holds says why what was proved may not be delivered, if it may not.
func (h *Handover) holds(p *proof) error {
	if p.failure != nil {
		return p.failure
	}
	if reasons := h.newReasons(p); len(reasons) > 0 && !h.accept {
		return state.Hinted("mend that, or add --accept", "on this base the result needs review: %s", reasons[0].Text)
	}
	return loop.MayDeliver(h.runner.id, p.result, h.accept)
}

// newReasons lists the reasons for review that the run's own result does not have.
func (h *Handover) newReasons(p *proof) []state.Reason {
	return slices.DeleteFunc(slices.Clone(p.result.Reasons), func(reason state.Reason) bool {
		return slices.Contains(h.runner.run.Result.Reasons, reason)
	})
}

// adopt makes a proof the run's result: in its journal and on its branch.
func (h *Handover) adopt(ctx context.Context, p *proof) error {
	ctx = context.WithoutCancel(ctx)
	r, branch := h.runner, "refs/heads/"+h.began.Branch
	tip := r.repo.Resolve(ctx, branch)
	if tip != p.head {
		if err := h.mayMove(ctx, tip); err != nil {
			return err
		}
	}
	// Every tip is kept, and so stays known as the run's own.
	for _, commit := range []string{r.run.Head, p.head} {
		if err := r.repo.SetRef(ctx, h.tipRef(commit), commit); err != nil {
			return err
		}
	}
	if len(p.entries) > 0 {
		r.watch.Event, r.run.Config.Notify = nil, "" // the run does not end a second time
		if err := r.append(append(p.entries, state.NewEntry(now(), r.newOrigin(nil), p.result))); err != nil {
			return err
		}
	}
	return r.repo.SetRef(ctx, branch, p.head)
}

// writePackage makes the package of the adopted result, with the logs of those checks.
func (h *Handover) writePackage(ctx context.Context, checks []*state.Checked, mask *secret.Mask) error {
	r := h.runner
	run, result := *r.run, *r.run.Result
	run.Checks, result.Package = checks, h.packageDir()
	return report.Write(context.WithoutCancel(ctx), r.repo, &run, &result, r.Dir(), mask)
}

// mayMove refuses to move a branch that the user has made their own.
func (h *Handover) mayMove(ctx context.Context, tip string) error {
	if tip != "" && !h.isOwnTip(ctx, tip) {
		return state.Hinted("push it yourself, or judge it with `loopgate check`", "%s is no longer the commit that was proved", h.began.Branch)
	}
	return h.runner.mayMoveBranch(ctx, tip, h.runner.run.HeadTree)
}

func (h *Handover) isOwnTip(ctx context.Context, commit string) bool {
	return commit == h.runner.run.Head || commit == h.madeTip || h.runner.repo.Resolve(ctx, h.tipRef(commit)) != ""
}

func (h *Handover) tipRef(commit string) string {
	return loop.RefPrefix(h.runner.id) + "tips/" + commit
}
