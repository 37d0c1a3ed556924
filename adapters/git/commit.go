package git

import (
	"context"
	"strings"

	"loopgate/state"
)

var ownIdentity = []string{
	"GIT_AUTHOR_NAME=loopgate", "GIT_AUTHOR_EMAIL=loopgate@localhost",
	"GIT_COMMITTER_NAME=loopgate", "GIT_COMMITTER_EMAIL=loopgate@localhost",
}

// TreeOf returns a commit's tree. No commit, as in a new repository, has the empty tree.
func (r *Repo) TreeOf(ctx context.Context, commit string) (string, error) {
	if commit == "" {
		return r.EmptyTree(ctx)
	}
	return r.call().text(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

// Commit makes a commit with the user's identity and signing. An empty parent makes a root.
func (r *Repo) Commit(ctx context.Context, tree, parent, message string) (string, error) {
	git, sign := r.call(), "--no-gpg-sign"
	if git.run(ctx, "var", "GIT_AUTHOR_IDENT") != nil || git.run(ctx, "var", "GIT_COMMITTER_IDENT") != nil {
		git = git.withEnv(ownIdentity...)
	}
	if r.Setting(ctx, "bool", "commit.gpgSign") == "true" {
		sign = "--gpg-sign"
	}
	commit, err := commitTree(ctx, git, tree, parent, message, sign)
	if err != nil && sign == "--gpg-sign" {
		return "", state.Hinted("unlock your signing key, so that `git commit -S` works without a prompt", "%w", err)
	}
	return commit, err
}

func commitTree(ctx context.Context, git call, tree, parent, message, sign string) (string, error) {
	args := []string{"commit-tree", sign, tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	message = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(message, "\x00", ""), "?")) + "\n"
	return git.withInput(message).text(ctx, args...)
}

// Keep points ref at a new commit of the tree, so that git never collects it.
func (r *Repo) Keep(ctx context.Context, ref, tree, parent, message string) (string, error) {
	commit, err := commitTree(ctx, r.call().withEnv(ownIdentity...), tree, parent, message, "--no-gpg-sign")
	if err != nil {
		return "", err
	}
	return commit, r.SetRef(ctx, ref, commit)
}
