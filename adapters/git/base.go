package git

import (
	"context"
	"slices"
	"strings"

	"loopgate/state"
)

// Base returns the commit that HEAD's change is measured from: its merge base with
// the ref, so that the ref's later commits do not count as undone, or with the default branch.
func (r *Repo) Base(ctx context.Context, ref string) (string, error) {
	if r.Resolve(ctx, "HEAD^{commit}") == "" && ref == "" {
		return "", state.Hinted("commit the starting point first", "this repository has no commit to compare with")
	}
	if ref == "" {
		return r.defaultBase(ctx)
	}
	commit := r.Resolve(ctx, ref+"^{commit}")
	if commit == "" {
		return "", state.Hinted("give --base a branch, tag or commit; in a shallow clone, fetch it first", "there is no commit %q", ref)
	}
	if base, err := r.call().text(ctx, "merge-base", "HEAD", commit); err == nil {
		return base, nil
	}
	return commit, nil
}

func (r *Repo) defaultBase(ctx context.Context) (string, error) {
	configured, _ := r.call().text(ctx, "config", "--get", "init.defaultBranch")
	candidates := []string{"refs/remotes/origin/HEAD"}
	for _, name := range []string{"main", "master", configured, "trunk", "develop"} {
		candidates = append(candidates, "refs/heads/"+name, "refs/remotes/origin/"+name)
	}
	// With no usual name, a repository's only branch, or its only other one, is the default.
	branches, _ := r.call().text(ctx, "for-each-ref", "--format=%(HEAD)%(refname)", "refs/heads/")
	var others []string
	for line := range strings.Lines(branches) {
		ref, isCurrent := strings.TrimSpace(line), line[0] == '*'
		if !isCurrent && !strings.HasPrefix(ref, "refs/heads/loopgate/") {
			others = append(others, ref)
		}
	}
	if len(others) <= 1 {
		candidates = slices.Concat(candidates, others, []string{"HEAD"})
	}
	for _, ref := range candidates {
		if base, err := r.call().text(ctx, "merge-base", "HEAD", ref); err == nil {
			return base, nil
		}
	}
	return "", state.Hinted("name the base with --base REF; in a shallow clone, fetch it first", "found no default branch to compare with")
}

// Subjects lists the subjects of HEAD's commits since the base, oldest first.
func (r *Repo) Subjects(ctx context.Context, base string) []string {
	subjects, _ := r.call().records(ctx, "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%s", base+"..HEAD")
	return subjects
}
