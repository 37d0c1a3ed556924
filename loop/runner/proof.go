package runner

import (
	"context"
	"errors"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/loop/report"
	"loopgate/state"
)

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
