package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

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

// Upstream returns the name that the branch's upstream has on its remote, or "".
func (r *Repo) Upstream(ctx context.Context, branch string) string {
	ref, _ := r.call().text(ctx, "config", "--get", "branch."+branch+".merge")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// Remote is a remote as it is now, at the address that a push goes to.
type Remote struct {
	Name string
	// Branches gives each branch's commit. Default is the one that HEAD names, or "".
	Branches map[string]string
	Default  string
	address  string
}

// AskRemote asks the remote itself what it has, since a tracking ref may be absent or out of date.
func (r *Repo) AskRemote(ctx context.Context, name string) (*Remote, error) {
	remote := &Remote{Name: name, Branches: map[string]string{}, address: name}
	fetchURL, _ := r.call().text(ctx, "remote", "get-url", "--", name)
	if pushURL, err := r.call().text(ctx, "remote", "get-url", "--push", "--", name); err == nil && pushURL != fetchURL {
		remote.address = pushURL
	}
	listed, err := r.onTerminal(ctx, "ls-remote", "--symref", "--", remote.address, "HEAD", "refs/heads/*").Output()
	if err != nil {
		return nil, fmt.Errorf("git ls-remote %s: %w", name, err)
	}
	for line := range strings.Lines(string(listed)) {
		value, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		target, isSymbolic := strings.CutPrefix(value, "ref: refs/heads/")
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		if isSymbolic && ref == "HEAD" {
			remote.Default = target
		} else if isBranch && !isSymbolic {
			remote.Branches[branch] = value
		}
	}
	return remote, nil
}

// Fetch brings a branch of the remote into a ref of loopgate's, and moves none of the user's.
func (r *Repo) Fetch(ctx context.Context, remote *Remote, branch, into string) error {
	if tip := remote.Branches[branch]; r.Resolve(ctx, tip+"^{commit}") != "" {
		return r.SetRef(ctx, into, tip)
	}
	err := r.onTerminal(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
		"--no-auto-gc", "--refmap=", "--", remote.address, "+refs/heads/"+branch+":"+into).Run()
	if err != nil {
		return fmt.Errorf("git fetch %s: %w", remote.Name, err)
	}
	return nil
}

// Push sends the commit as a branch, and no tag or submodule with it whatever the user's settings.
// It replaces the remote's branch only if that is still at the commit replaces.
func (r *Repo) Push(ctx context.Context, remote, commit, branch, replaces string) error {
	ref, args := "refs/heads/"+branch, []string{"push", "--no-follow-tags", "--recurse-submodules=no"}
	if replaces != "" {
		args = append(args, "--force-with-lease="+ref+":"+replaces)
	}
	cmd := r.onTerminal(ctx, append(args, "--", remote, commit+":"+ref)...)
	cmd.Stdout = os.Stderr
	return cmd.Run()
}

// onTerminal runs git with the user's own hooks and process group, since it may ask for a password.
func (r *Repo) onTerminal(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr = r.Top, os.Stderr
	return cmd
}
