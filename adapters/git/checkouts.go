package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Checkouts lists the repository's working trees that exist, Top among them.
// It reads git's files itself, since it is asked before each confined process.
func (r *Repo) Checkouts() []string {
	dirs := []string{r.Top}
	if first := r.firstCheckout(); first != "" {
		dirs = append(dirs, first)
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // most repositories have none
	for _, entry := range linked {
		own := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		pointer, err := os.ReadFile(filepath.Join(own, "gitdir"))
		if err != nil {
			continue
		}
		gitFile := strings.TrimSuffix(string(pointer), "\n")
		if !filepath.IsAbs(gitFile) {
			gitFile = filepath.Join(own, gitFile)
		}
		if resolved, err := filepath.EvalSymlinks(gitFile); err == nil {
			dirs = append(dirs, filepath.Dir(resolved))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

var worktreeSetting = regexp.MustCompile(`(?m)^\s*worktree\s*=\s*"?(.*?)"?\s*$`)

// firstCheckout returns the working tree that the others were added to, or "" where git has no record of it.
func (r *Repo) firstCheckout() string {
	if filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	// A submodule's git directory lies in its parent's, and names its checkout in core.worktree.
	config, _ := os.ReadFile(filepath.Join(r.CommonDir, "config"))
	setting := worktreeSetting.FindSubmatch(config)
	if setting == nil {
		return ""
	}
	dir := string(setting[1])
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.CommonDir, dir)
	}
	resolved, _ := filepath.EvalSymlinks(dir) // it may be gone
	return resolved
}

// Tracked lists the tracked files below a folder of one of the checkouts, from that folder.
func (r *Repo) Tracked(ctx context.Context, dir string) []string { return r.listFiles(ctx, dir) }

// Untracked is Tracked for the files that are neither tracked nor ignored. A nested repository is one entry.
func (r *Repo) Untracked(ctx context.Context, dir string) []string {
	return r.listFiles(ctx, dir, append([]string{"--others", "--exclude-standard"}, excluding(toolCaches)...)...)
}

func (r *Repo) listFiles(ctx context.Context, dir string, options ...string) []string {
	git := r.call()
	git.dir = dir
	files, _ := git.records(ctx, append([]string{"ls-files", "-z"}, options...)...) // a broken checkout has none
	return files
}
