package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Resolve returns the ID that a name stands for, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, name string) string {
	id, _ := r.call().text(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name)
	return id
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

// RemoveRefLocks removes the lock files that a killed git has left on refs that only loopgate writes.
func (r *Repo) RemoveRefLocks(prefix, branch string) {
	_ = os.Remove(filepath.Join(r.CommonDir, branch+".lock"))
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, prefix), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			_ = os.Remove(path)
		}
		return nil
	})
}

// CheckedOut returns the checkout that is on the branch, or "".
func (r *Repo) CheckedOut(ctx context.Context, branch string) string {
	path, _ := r.call().text(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch)
	return path
}

// Refs returns what each ref points at, by its full name.
func (r *Repo) Refs(ctx context.Context) map[string]string {
	listing, _ := r.call().text(ctx, "for-each-ref", "--format=%(refname) %(objectname)") // a broken repository has none
	refs := map[string]string{}
	for line := range strings.Lines(listing) {
		name, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name] = id
	}
	return refs
}

// Branch returns the branch that the checkout is on, or "".
func (r *Repo) Branch(ctx context.Context) string {
	name, _ := r.call().text(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(name, "refs/heads/")
}
