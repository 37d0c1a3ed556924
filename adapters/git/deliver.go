package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state"
)

// Branch returns the branch that the checkout is on, or "".
func (r *Repo) Branch(ctx context.Context) string {
	name, _ := r.call().text(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(name, "refs/heads/")
}

// Contains reports whether ancestor is in the commit's history.
func (r *Repo) Contains(ctx context.Context, commit, ancestor string) bool {
	return r.call().run(ctx, "merge-base", "--is-ancestor", ancestor, commit) == nil
}

// ConflictError lists the files in which two changes disagree.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string { return "there is a conflict in " + state.Some(e.Files) }

// Replay makes the commits of base..tip again on onto, and returns the last. It touches no checkout.
func (r *Repo) Replay(ctx context.Context, base, tip, onto string) (string, error) {
	commits, err := r.call().text(ctx, "rev-list", "--reverse", base+".."+tip)
	if err != nil {
		return "", err
	}
	// One by one, commits can conflict with code that has all of them already.
	if whole, err := r.merge(ctx, base, tip, onto); err != nil || whole == r.Resolve(ctx, onto+"^{tree}") {
		return onto, err
	}
	for commit := range strings.FieldsSeq(commits) {
		tree, err := r.merge(ctx, commit+"^", commit, onto)
		if err != nil {
			return "", err
		}
		if tree == r.Resolve(ctx, onto+"^{tree}") {
			continue // onto has this change already
		}
		message, err := r.call().text(ctx, "log", "-1", "--no-show-signature", "--format=%B", commit)
		if err != nil {
			return "", err
		}
		if onto, err = r.Commit(ctx, tree, onto, message); err != nil {
			return "", err
		}
	}
	return onto, nil
}

// merge applies the change between from and to on onto, file by file, as a three-way merge.
func (r *Repo) merge(ctx context.Context, from, to, onto string) (string, error) {
	theirs, err := r.Deltas(ctx, from, to)
	if err != nil {
		return "", err
	}
	ours, err := r.Files(ctx, onto)
	if err != nil {
		return "", err
	}
	edits, conflict := map[string]Entry{}, &ConflictError{}
	for _, delta := range theirs {
		switch now := ours[delta.Path]; {
		case now == delta.Old || now == delta.New:
			edits[delta.Path] = delta.New
		case now.ID == "" || delta.Old.ID == "" || delta.New.ID == "":
			conflict.Files = append(conflict.Files, delta.Path)
		default:
			if edits[delta.Path], err = r.mergeFile(ctx, delta, now); err != nil {
				conflict.Files = append(conflict.Files, delta.Path)
			}
		}
	}
	if len(conflict.Files) > 0 {
		return "", conflict
	}
	return r.Edit(ctx, r.Resolve(ctx, onto+"^{tree}"), edits)
}

func (r *Repo) mergeFile(ctx context.Context, theirs Delta, ours Entry) (Entry, error) {
	scratch, err := os.MkdirTemp("", "loopgate-merge-")
	if err != nil {
		return Entry{}, err
	}
	defer os.RemoveAll(scratch)
	args := []string{"merge-file", "--stdout", "--quiet"}
	for _, id := range []string{ours.ID, theirs.Old.ID, theirs.New.ID} {
		content, err := r.call().output(ctx, "cat-file", "blob", id)
		path := filepath.Join(scratch, id)
		if err := errors.Join(err, os.WriteFile(path, content, 0o600)); err != nil {
			return Entry{}, err
		}
		args = append(args, path)
	}
	merged, err := r.call().output(ctx, args...)
	if err != nil {
		return Entry{}, err
	}
	if theirs.New.Mode != theirs.Old.Mode {
		ours.Mode = theirs.New.Mode
	}
	ours.ID, err = r.Store(ctx, merged)
	return ours, err
}

// FastForward moves the user's branch and checkout to the commit. Git changes nothing if that would lose a file.
func (r *Repo) FastForward(ctx context.Context, commit string) error {
	return call{dir: r.Top}.run(ctx, "merge", "--ff-only", "--no-overwrite-ignore", "--quiet", commit)
}

// ApplyToFiles makes the change between two trees in the user's files, all of it or none, and leaves the index alone.
func (r *Repo) ApplyToFiles(ctx context.Context, from, to string) error {
	patch, err := r.BinaryPatch(ctx, from, to)
	if err != nil {
		return err
	}
	return r.call().withInput(string(patch)).run(ctx, "apply", "--whitespace=nowarn")
}

// PushRemote returns the remote to which the user would push a branch made from base, or "".
func (r *Repo) PushRemote(ctx context.Context, base string) string {
	listed, _ := r.call().text(ctx, "remote")
	remotes := strings.Fields(listed)
	var preferred []string
	for _, key := range []string{"branch." + base + ".pushRemote", "remote.pushDefault", "branch." + base + ".remote"} {
		name, _ := r.call().text(ctx, "config", "--get", key)
		preferred = append(preferred, name)
	}
	for _, name := range slices.Concat(preferred, []string{"origin"}, remotes) {
		if slices.Contains(remotes, name) {
			return name
		}
	}
	return ""
}

// Push sends the branch, with the user's own hooks and terminal, since it may ask for a password.
// It replaces the remote's branch only if that is still at the commit replaces.
func (r *Repo) Push(ctx context.Context, remote, branch, replaces string) error {
	ref, args := "refs/heads/"+branch, []string{"push"}
	if replaces != "" {
		args = append(args, "--force-with-lease="+ref+":"+replaces)
	}
	cmd := exec.CommandContext(ctx, "git", append(args, "--", remote, ref+":"+ref)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Top, os.Stdin, os.Stderr, os.Stderr
	return cmd.Run()
}
