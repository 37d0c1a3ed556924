package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"loopgate/state"
)

var ownIdentity = []string{
	"GIT_AUTHOR_NAME=loopgate", "GIT_AUTHOR_EMAIL=loopgate@localhost",
	"GIT_COMMITTER_NAME=loopgate", "GIT_COMMITTER_EMAIL=loopgate@localhost",
}

// Resolve returns the ID that a name stands for, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, name string) string {
	id, _ := r.call().text(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
	return id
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

// SetRef points ref at a commit.
func (r *Repo) SetRef(ctx context.Context, ref, commit string) error {
	return r.call().withEnv(ownIdentity...).run(ctx, "update-ref", "-m", "loopgate", ref, commit)
}

// DeleteRefs removes a ref, or every ref below a prefix that ends in a slash.
func (r *Repo) DeleteRefs(ctx context.Context, pattern string) error {
	script, err := r.call().output(ctx, "for-each-ref", "--format=delete %(refname)", pattern)
	if err != nil || len(script) == 0 {
		return err
	}
	return r.call().withInput(string(script)).run(ctx, "update-ref", "--stdin")
}

// CheckedOut returns the checkout that is on the branch, or "".
func (r *Repo) CheckedOut(ctx context.Context, branch string) string {
	path, _ := r.call().text(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch)
	return path
}

// DefaultBase returns the merge base of HEAD with the default branch.
func (r *Repo) DefaultBase(ctx context.Context) (string, error) {
	configured, _ := r.call().text(ctx, "config", "--get", "init.defaultBranch")
	candidates := []string{"refs/remotes/origin/HEAD"}
	for _, name := range []string{"main", "master", configured, "trunk", "develop"} {
		candidates = append(candidates, "refs/heads/"+name, "refs/remotes/origin/"+name)
	}
	// With no usual name, a repository's only branch, or its only other one, is the default.
	branches, _ := r.call().text(ctx, "for-each-ref", "--format=%(HEAD)%(refname)", "refs/heads/")
	var others []string
	for line := range strings.Lines(branches) {
		if ref := strings.TrimSpace(line); line[0] != '*' && !strings.HasPrefix(ref, "refs/heads/loopgate/") {
			others = append(others, ref)
		}
	}
	if len(others) <= 1 {
		candidates = append(append(candidates, others...), "HEAD")
	}
	for _, ref := range candidates {
		if base, err := r.call().text(ctx, "merge-base", "HEAD", ref); err == nil {
			return base, nil
		}
	}
	return "", state.Hinted("name the base with --base REF; in a shallow clone, fetch it first", "found no default branch to compare with")
}

// WorkingTree returns a tree of the checkout as it is, untracked files included.
// Untracked files that match the gitignore patterns in exclude are left out.
func (r *Repo) WorkingTree(ctx context.Context, exclude []string) (string, error) {
	return r.buildTree(ctx, func(git call, index string) error {
		if err := copyIndex(filepath.Join(r.GitDir, "index"), index); err != nil {
			return err
		}
		if unmerged, _ := git.records(ctx, "ls-files", "-z", "--unmerged"); len(unmerged) > 0 {
			_, path, _ := strings.Cut(unmerged[0], "\t")
			return state.Hinted("finish or abort the merge first", "%s has an unresolved conflict", path)
		}
		excludes := index + ".exclude"
		if err := r.writeExcludes(ctx, excludes, exclude); err != nil {
			return err
		}
		return addAll(ctx, git.withSettings("core.excludesFile="+excludes))
	})
}

// copyIndex keeps the file's time, by which git knows which entries it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return fmt.Errorf("read the index: %w", err)
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// addAll passes over what git cannot add, such as a nested repository with no commit.
func addAll(ctx context.Context, git call) error {
	if err := git.run(ctx, "add", "--all", "--ignore-errors"); !exitedWith(err, 1) {
		return err
	}
	return nil
}

// litter is what tools leave behind, which no project wants committed even if it forgot to ignore it.
var litter = []string{"node_modules/", "__pycache__/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".DS_Store"}

// writeExcludes writes the user's global ignore rules and then ours.
func (r *Repo) writeExcludes(ctx context.Context, path string, patterns []string) error {
	global := r.Setting(ctx, "path", "core.excludesFile")
	if global == "" {
		global = filepath.Join(state.ConfigHome(), "git", "ignore")
	}
	rules, _ := os.ReadFile(global) // most people have none
	lines := append(append([]string{string(rules)}, litter...), patterns...)
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}
