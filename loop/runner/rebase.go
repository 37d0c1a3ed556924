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
	if err := h.mayDeliver(r.run.Result); err != nil {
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

// Release lets go of a run that will not be driven.
func (r *Runner) Release() { _ = r.closeJournal() }

func (h *Handover) mayDeliver(result *state.Result) error {
	id := h.runner.id
	switch {
	case result == nil || !result.Status.Verdict():
		return state.Hinted("finish it with `loopgate resume "+id+"`", "run %s has no verdict yet", id)
	case result.Status == state.StatusFail:
		return state.Hinted("`loopgate resume "+id+"` goes on with it", "run %s is a FAIL, and is not delivered", id)
	case result.Branch == "":
		return state.Hinted("`loopgate status` shows its answer", "run %s changed nothing", id)
	case result.Status == state.StatusNeedsReview && !h.accept:
		return state.Hinted("read `loopgate status`, then add --accept", "run %s needs review: %s", id, result.Reasons[0].Text)
	}
	return nil
}

// ErrApplied means that the code which the result would go onto has the change already.
var ErrApplied = errors.New("the change is there already")

// proof is how the run's commits fared on one base.
type proof struct {
	start      *state.Prepared
	head, tree string
	// failure says why they do not hold there. Otherwise result is the verdict.
	failure error
	result  *state.Result
	// gateProvesNothing is set when the user's own gate passes there without the change too.
	gateProvesNothing bool
	// entries make this the run's result. There are none if it is that already.
	entries []state.Entry
}

// proveOn moves the run's own commits onto a start that has no commit yet, and runs every gate and check on them.
func (h *Handover) proveOn(ctx context.Context, start *state.Prepared) (*proof, error) {
	r := h.runner
	if sameBase(start, r.run.Start) {
		return &proof{start: r.run.Start, head: r.run.Head, tree: r.run.HeadTree, result: r.run.Result}, nil
	}
	if sameBase(start, h.made) {
		start.Commit, start.Carried = h.made.Commit, h.made.Carried
	} else if err := r.carryIn(ctx, start); err != nil {
		return nil, err
	}
	head, err := r.repo.Replay(ctx, h.made.Commit, h.madeTip, start.Commit)
	if _, conflicts := errors.AsType[*git.ConflictError](err); conflicts {
		return &proof{failure: h.conflictHint(err)}, nil
	} else if err != nil {
		return nil, err
	}
	if head == start.Commit {
		return &proof{failure: ErrApplied}, nil
	}
	p := &proof{start: start, head: head, tree: r.repo.Resolve(ctx, head+"^{tree}")}
	return p, h.rehearse(ctx, p)
}

func sameBase(a, b *state.Prepared) bool { return a.Origin == b.Origin && a.Tree == b.Tree }

func (h *Handover) conflictHint(conflict error) error {
	return state.Hinted("resolve it yourself with `git merge "+h.began.Branch+"`, or start a new run", "nothing was changed: %w", conflict)
}

// rehearse takes the method's steps on a copy of the run, and fills in how they ended.
func (h *Handover) rehearse(ctx context.Context, p *proof) error {
	r, recorded := h.runner, h.runner.run
	r.run, r.past, r.rehearsing = state.Fold(h.recorded), nil, true
	defer func() { r.run, r.rehearsing = recorded, false }()

	before := &state.Rebased{Start: *recorded.Start, Commit: recorded.Head, Tree: recorded.HeadTree}
	rebased := &state.Rebased{Start: *p.start, Commit: p.head, Tree: p.tree, Before: before}
	if err := r.open(state.Opened{Unattended: true}, nil, append([]state.Event{rebased}, h.checks...)...); err != nil {
		return err
	}
	p.entries = r.past
	r.watch.Event = h.collector(p)
	r.onEnd = func(ctx context.Context, _ *state.Lane, end loop.End) error {
		p.gateProvesNothing = loop.GatePassesOnBase(r.run)
		p.result = report.Result(r.run, end.Status, end.Reasons)
		p.result.Package, p.result.ChangedFiles = h.packageDir(), r.repo.CountChanged(ctx, p.start.Tree, p.tree)
		return nil
	}
	// An earlier handover may have been killed, which the journal would not show.
	r.crashed = r.pools == nil
	err := r.driveUntil(ctx, func() bool { return p.result != nil || r.run.Rebase.Failed != "" })
	if failed := r.run.Rebase.Failed; failed != "" {
		p.failure = state.Hinted("the branch is as it was; merge it by hand and mend that, or start a new run",
			"the result no longer holds on this base: %s", failed)
	}
	return err
}

// collector keeps a rehearsal's events, and tells the user how it goes.
func (h *Handover) collector(p *proof) func(state.Entry) {
	announced := false
	return func(entry state.Entry) {
		p.entries = append(p.entries, entry)
		switch event := entry.Event.(type) {
		case *state.StepStarted:
			if !announced {
				h.Proving(p.start)
			}
			announced = true
		case *state.Checked:
			h.checks = append(h.checks, event)
			if event.Tree == p.tree {
				h.Checked(event)
			}
		}
	}
}

func (h *Handover) packageDir() string { return filepath.Join(h.runner.Dir(), "package") }

// holds says why what was proved may not be delivered, if it may not.
func (h *Handover) holds(p *proof) error {
	if p.failure != nil {
		return p.failure
	}
	if doubts := h.newDoubts(p); len(doubts) > 0 && !h.accept {
		return state.Hinted("mend that, or add --accept", "on this base the result needs review: %s", doubts[0].Text)
	}
	return h.mayDeliver(p.result)
}

// newDoubts lists the reasons for review that the run's own result does not have.
func (h *Handover) newDoubts(p *proof) []state.Reason {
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
