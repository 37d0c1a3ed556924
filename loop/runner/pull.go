package runner

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/leak"
	"loopgate/loop"
	"loopgate/loop/report"
	"loopgate/state"
	"loopgate/state/secret"
	"loopgate/state/words"
)

// PullRequest is proved, holds no known secret, and is not pushed yet.
type PullRequest struct {
	Remote, Branch, Base string
	Title, BodyFile      string
	// Needed are the carried files that it holds, and LeftOut the others.
	Needed, LeftOut []string
	// Withheld files hold a secret, and are not in it either.
	Withheld []string
	// Unpushed are the user's own commits that it holds. Only a person may let those go.
	Unpushed []Unpushed
	// Again is set when the remote has the branch already.
	Again bool

	head string
	// replaces is the tip of an earlier push of the run's own, or "".
	replaces string
}

// Unpushed is a commit of the user's that the remote lacks.
type Unpushed struct {
	git.Logged
	// Dropped is set when the branch that the run began on no longer has it.
	Dropped bool
}

// PreparePull puts the run's own commits on what the remote has, with no more of the user's
// work than they need, and makes that the run's result.
func (h *Handover) PreparePull(ctx context.Context) (*PullRequest, error) {
	r := h.runner
	remote, base, err := h.target(ctx)
	if err != nil {
		return nil, err
	}
	remoteTip := r.repo.Resolve(ctx, h.remoteRef())
	p, err := h.leastThatHolds(ctx, remoteTip)
	switch {
	case err != nil:
		return nil, err
	case errors.Is(p.failure, ErrApplied):
		return nil, state.Hinted("there is nothing left to ask for", "%s on %s has this change already", base, remote.Name)
	}
	if err := h.holds(p); err != nil {
		return nil, err
	}
	if err := h.refuseLeaks(ctx, p, remoteTip); err != nil {
		return nil, err
	}
	pull := &PullRequest{
		Remote: remote.Name, Branch: h.began.Branch, Base: base, head: p.head,
		Needed: p.start.Carried, LeftOut: without(h.began.Carried, p.start.Carried), Withheld: p.start.Withheld,
	}
	pushed := remote.Branches[pull.Branch]
	pull.Again = pushed != ""
	if pull.Again && h.isOwnTip(ctx, pushed) {
		pull.replaces = pushed
	}
	if pull.Unpushed, err = h.unpushed(ctx, remoteTip, p.start.Origin); err != nil {
		return nil, err
	}
	if err := h.adopt(ctx, p); err != nil {
		return nil, err
	}
	return pull, h.describe(ctx, p, pull)
}

// target asks the remote for the branch that the pull request goes to, and fetches it.
func (h *Handover) target(ctx context.Context) (remote *git.Remote, base string, err error) {
	repo, from := h.runner.repo, h.began.From
	name := repo.PushRemote(ctx, from)
	if name == "" {
		return nil, "", state.Hinted("add one with `git remote add origin URL`", "this repository has no remote")
	}
	const unreachable = "mend what git says above, and try again"
	if remote, err = repo.AskRemote(ctx, name); err != nil {
		return nil, "", errors.Join(ctx.Err(), state.Hinted(unreachable, "%w", err))
	}
	for _, base := range []string{from, repo.Upstream(ctx, from), remote.Default, "main", "master"} {
		if remote.Branches[base] == "" {
			continue
		}
		if err := repo.Fetch(ctx, remote, base, h.remoteRef()); err != nil {
			return nil, "", errors.Join(ctx.Err(), state.Hinted(unreachable, "%w", err))
		}
		return remote, base, nil
	}
	return nil, "", state.Hinted("push the branch that the run began on, and try again", "%s has no branch to open a pull request against", name)
}

func (h *Handover) remoteRef() string { return loop.RefPrefix(h.runner.id) + "remote" }

func (h *Handover) refuseLeaks(ctx context.Context, p *proof, remoteTip string) error {
	push := leak.Push{Public: remoteTip, Start: p.start.Commit, Tip: p.head, Began: h.began.Commit}
	places, err := leak.SearchPush(ctx, h.runner.repo, h.runner.run.Config, push)
	if err != nil || len(places) == 0 {
		return err
	}
	return state.Hinted("no flag pushes a secret; take it out of those commits and push them yourself, or start a new run",
		"nothing was pushed: there is a secret in %s", words.List(places))
}

func (h *Handover) unpushed(ctx context.Context, remoteTip, base string) ([]Unpushed, error) {
	repo, from := h.runner.repo, h.began.From
	commits, err := repo.Log(ctx, remoteTip, base)
	unpushed := make([]Unpushed, len(commits))
	for i, commit := range commits {
		unpushed[i] = Unpushed{Logged: commit, Dropped: from != "" && !repo.Contains(ctx, "refs/heads/"+from, commit.ID)}
	}
	return unpushed, err
}

// describe writes the package again without what was left out, and from that the pull request's title and body.
func (h *Handover) describe(ctx context.Context, p *proof, pull *PullRequest) error {
	r := h.runner
	names, err := h.privateNames(ctx, p, slices.Concat(pull.LeftOut, pull.Withheld))
	if err != nil {
		return err
	}
	mask := maskFor(r.repo, &r.run.Started).With(names...)
	if err := h.writePackage(ctx, h.publicChecks(ctx, p, pull), mask); err != nil {
		return err
	}
	summary, err := os.ReadFile(filepath.Join(h.packageDir(), "acceptance-summary.md"))
	if err != nil {
		return err
	}
	// An agent's words may quote a key that it has read outside the checkout.
	mask = mask.With(secret.Keys(summary)...)
	extras := report.Extras{Files: pull.Needed, Withheld: len(pull.Withheld)}
	for _, commit := range pull.Unpushed {
		extras.Commits = append(extras.Commits, commit.ID[:12]+" "+commit.Subject())
	}
	pull.Title = mask.String(r.run.Title())
	pull.BodyFile = filepath.Join(r.Dir(), "pull-request", "acceptance-summary.md")
	if err := os.MkdirAll(filepath.Dir(pull.BodyFile), 0o700); err != nil {
		return err
	}
	return os.WriteFile(pull.BodyFile, mask.Bytes(append(summary, extras.Markdown()...)), 0o600)
}

// publicChecks drops the checks of trees that held something which was left out, since their output may show it.
func (h *Handover) publicChecks(ctx context.Context, p *proof, pull *PullRequest) []*state.Checked {
	r := h.runner
	hasEveryCommit := h.began.Origin == "" || r.repo.Contains(ctx, p.head, h.began.Origin)
	if len(pull.LeftOut) == 0 && hasEveryCommit {
		return r.run.Checks
	}
	return slices.DeleteFunc(slices.Clone(r.run.Checks), func(check *state.Checked) bool {
		return check.Tree != p.tree && check.Tree != p.start.Tree
	})
}

// privateNames returns those names of files that the pushed tree does not give away
// itself. An agent or a check may have mentioned them. A bare word is no such name.
func (h *Handover) privateNames(ctx context.Context, p *proof, files []string) ([]string, error) {
	pushed, err := h.runner.repo.Files(ctx, p.tree)
	if err != nil {
		return nil, err
	}
	paths := strings.Join(slices.Collect(maps.Keys(pushed)), "\n")
	names := slices.DeleteFunc(files, func(file string) bool {
		return !strings.ContainsAny(file, "./") || strings.Contains(paths, file)
	})
	return h.runner.repo.Lacking(ctx, p.head, names)
}

// Push sends exactly the commit that was proved. It replaces a tip of the run's own, never anyone else's commit.
func (h *Handover) Push(ctx context.Context, pull *PullRequest) error {
	if err := h.runner.repo.Push(ctx, pull.Remote, pull.head, pull.Branch, pull.replaces); err != nil {
		return errors.Join(ctx.Err(), state.Hinted("mend what git says above, and try again", "git push: %w", err))
	}
	return nil
}
