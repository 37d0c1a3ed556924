package runner

import (
	"context"

	"loopgate/loop/runner/deliver"
	"loopgate/state"
)

// Applied is what Apply did.
type Applied struct {
	Files int
	// Head is the commit that HEAD moved to, or "" if only files changed.
	Head string
	// Unrecorded says why the run's branch and result do not show the rebased commits, if they should and do not.
	Unrecorded error
}

// Apply brings the result into the checkout: as its commits where the checkout is clean, and
// otherwise as changes to the files. If the checkout has moved on, the result is first proved on it.
func (h *Handover) Apply(ctx context.Context) (Applied, error) {
	r := h.runner
	if r.repo.Contains(ctx, "HEAD", r.run.Head) {
		return Applied{}, ErrApplied
	}
	start := *r.run.Start
	if err := r.takeWorkingState(ctx, &start, r.run.Config); err != nil {
		return Applied{}, err
	}
	p, err := h.proveOn(ctx, &start)
	if err != nil {
		return Applied{}, err
	}
	if err := h.holds(p); err != nil {
		return Applied{}, err
	}
	rebased := len(p.entries) > 0
	if rebased {
		if err := h.stillAt(ctx, &start); err != nil {
			return Applied{}, err
		}
	}
	applied, change := Applied{Files: p.result.ChangedFiles}, deliver.Change{From: start.Tree, To: p.tree}
	if len(p.start.Carried) == 0 {
		applied.Head, change.Head = p.head, &deliver.HeadMove{Branch: start.From, From: start.Origin, To: p.head}
	}
	if err := deliver.Apply(ctx, r.repo, change); err != nil {
		return Applied{}, err
	}
	// A proof beside uncommitted work stays off the run's branch, which would otherwise come to hold that work.
	if !rebased || change.Head == nil {
		return applied, nil
	}
	applied.Unrecorded = h.adopt(ctx, p)
	if applied.Unrecorded == nil {
		applied.Unrecorded = h.writePackage(ctx, r.run.Checks, r.mask)
	}
	return applied, nil
}

// stillAt is needed since a proof takes time, in which the user may have typed on.
func (h *Handover) stillAt(ctx context.Context, start *state.Prepared) error {
	now := &state.Prepared{}
	if err := h.runner.takeWorkingState(ctx, now, h.runner.run.Config); err != nil {
		return err
	}
	if !sameBase(now, start) || now.From != start.From {
		return state.Hinted("apply it again", "nothing was changed: the checkout changed during the proof")
	}
	return nil
}
