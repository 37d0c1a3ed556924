package runner

import (
	"context"
	"errors"
	"math"
	"slices"

	"loopgate/adapters/git"
)

// leastThatHolds proves the run's commits on the remote's tip with as little of the user's own
// as it can: nothing, or some of the carried files, or last of all some unpushed commits too.
func (h *Handover) leastThatHolds(ctx context.Context, remoteTip string) (*proof, error) {
	best, err := h.withFewestFiles(ctx, remoteTip)
	if err != nil || errors.Is(best.failure, ErrApplied) {
		return best, err
	}
	if best.failure == nil && !best.gateProvesNothing {
		return best, nil
	}
	for _, tip := range h.localTips(ctx) {
		base, err := h.earliestBase(ctx, remoteTip, tip, h.shortfall(best))
		if err != nil {
			return nil, err
		}
		if base != "" {
			return h.withFewestFiles(ctx, base)
		}
	}
	return best, nil
}

// shortfall ranks proofs. It is 0 for one that is as good as the run's own result.
func (h *Handover) shortfall(p *proof) int {
	if p.failure != nil {
		return math.MaxInt
	}
	reasons := len(h.newReasons(p))
	if p.gateProvesNothing {
		reasons++
	}
	return reasons
}

// localTips lists where unpushed commits may be. A branch that was rewritten since the run began comes first.
func (h *Handover) localTips(ctx context.Context) []string {
	repo, origin := h.runner.repo, h.began.Origin
	if origin == "" {
		return nil
	}
	now := repo.Resolve(ctx, "refs/heads/"+h.began.From)
	if now != "" && !repo.Contains(ctx, now, origin) {
		return []string{now, origin}
	}
	return []string{origin}
}

// earliestBase returns the first unpushed commit on which the work fares as well as
// on tip, or "" if even there it falls no less short than it does without them.
func (h *Handover) earliestBase(ctx context.Context, remoteTip, tip string, toBeat int) (string, error) {
	commits, err := h.runner.repo.FirstParents(ctx, remoteTip, tip)
	if err != nil || len(commits) == 0 {
		return "", err
	}
	onTip, err := h.withAllFiles(ctx, tip)
	if err != nil || h.shortfall(onTip) >= toBeat {
		return "", err
	}
	for len(commits) > 1 {
		half := len(commits) / 2
		p, err := h.withAllFiles(ctx, commits[half-1])
		if err != nil {
			return "", err
		}
		if h.shortfall(p) <= h.shortfall(onTip) {
			commits = commits[:half]
		} else {
			commits = commits[half:]
		}
	}
	return commits[0], nil
}

// withFewestFiles finds the carried files that are needed on a base, by leaving out ever smaller groups of them.
func (h *Handover) withFewestFiles(ctx context.Context, base string) (*proof, error) {
	bare, err := h.withFiles(ctx, base, nil)
	if err != nil || h.shortfall(bare) == 0 || errors.Is(bare.failure, ErrApplied) {
		return bare, err
	}
	files, err := h.mergeable(ctx, base)
	if err != nil || len(files) == 0 {
		return bare, err
	}
	best, err := h.withFiles(ctx, base, files)
	if err != nil || h.shortfall(best) >= h.shortfall(bare) {
		return bare, err
	}
	for size := len(files); size > 1; {
		size = (size + 1) / 2
		for group := range slices.Chunk(files, size) {
			fewer := without(files, group)
			if len(fewer) == 0 {
				continue
			}
			p, err := h.withFiles(ctx, base, fewer)
			if err != nil {
				return nil, err
			}
			if h.shortfall(p) <= h.shortfall(best) {
				best, files = p, fewer
			}
		}
	}
	return best, nil
}

func without(files, others []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(others, file) })
}

func (h *Handover) withAllFiles(ctx context.Context, base string) (*proof, error) {
	files, err := h.mergeable(ctx, base)
	if err != nil {
		return nil, err
	}
	return h.withFiles(ctx, base, files)
}

// mergeable lists the carried files that can go onto the base without a conflict.
func (h *Handover) mergeable(ctx context.Context, base string) ([]string, error) {
	_, err := h.carryOnto(ctx, base, h.began.Carried)
	if conflict, ok := errors.AsType[*git.ConflictError](err); ok {
		return without(h.began.Carried, conflict.Files), nil
	}
	return h.began.Carried, err
}

// withFiles proves the run's commits on a base with some carried files, and with those that the commits cannot merge without.
func (h *Handover) withFiles(ctx context.Context, base string, files []string) (*proof, error) {
	start := *h.runner.run.Start
	start.Origin, start.From = base, h.began.From
	var err error
	start.Tree, err = h.carryOnto(ctx, base, files)
	if _, conflicts := errors.AsType[*git.ConflictError](err); conflicts {
		return &proof{failure: h.conflictHint(err)}, nil
	} else if err != nil {
		return nil, err
	}
	p, err := h.proveOn(ctx, &start)
	if err != nil {
		return nil, err
	}
	conflict, conflicts := errors.AsType[*git.ConflictError](p.failure)
	if !conflicts {
		return p, nil
	}
	more := slices.DeleteFunc(without(h.began.Carried, files), func(file string) bool { return !slices.Contains(conflict.Files, file) })
	if len(more) == 0 {
		return p, nil
	}
	return h.withFiles(ctx, base, slices.Concat(files, more))
}

// carryOnto returns the base's tree with the uncommitted changes that those files had when the run began.
func (h *Handover) carryOnto(ctx context.Context, base string, files []string) (string, error) {
	repo := h.runner.repo
	committed, err := repo.TreeOf(ctx, h.began.Origin)
	if err != nil {
		return "", err
	}
	began, err := repo.Files(ctx, h.began.Tree)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, file := range files {
		edits[file] = began[file]
	}
	edited, err := repo.Edit(ctx, committed, edits)
	if err != nil {
		return "", err
	}
	return repo.Merge(ctx, committed, edited, base)
}
