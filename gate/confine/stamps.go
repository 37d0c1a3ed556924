package confine

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/detect"
)

// Stamps record, at one moment, the size, time and mode of each file that confinement would protect,
// by its full path, and the commit of each ref, by its name.
type Stamps map[string]string

// TakeStamps records the repository's checkouts, its hooks, settings and refs, the
// installed packages that it shares, and the further files and folders.
func TakeStamps(ctx context.Context, repo *git.Repo, further ...string) Stamps {
	stamps := Stamps{}
	for _, checkout := range repo.Checkouts() {
		files := repo.Tracked(ctx, checkout)
		if !isHome(checkout) { // there, what git does not track is every program's state
			files = append(files, repo.Untracked(ctx, checkout)...)
		}
		for _, file := range files {
			stamps.addTree(filepath.Join(checkout, file))
		}
	}
	gitFiles := []string{
		filepath.Join(repo.CommonDir, "hooks"), filepath.Join(repo.CommonDir, "config"), filepath.Join(repo.CommonDir, "info", "exclude"),
		filepath.Join(repo.GitDir, "config.worktree"), filepath.Join(repo.GitDir, "HEAD"),
	}
	installs := append(detect.SharedVenvs(repo.Top), filepath.Join(repo.Top, "node_modules"))
	for _, root := range slices.Concat(gitFiles, installs, further) {
		if resolved, err := filepath.EvalSymlinks(root); err == nil {
			stamps.addTree(resolved)
		}
	}
	for ref, id := range repo.Refs(ctx) {
		if !movesByItself(ref) {
			stamps[ref] = id
		}
	}
	return stamps
}

// movesByItself is true of the refs of loopgate's runs, and of those that an editor's background fetch moves.
func movesByItself(ref string) bool {
	prefixes := []string{"refs/loopgate/", "refs/heads/loopgate/", "refs/remotes/", "refs/prefetch/"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(ref, prefix) })
}

// changesByItself names what tools write among installed packages merely by running, and a submodule's own git files.
var changesByItself = []string{"__pycache__", ".cache", ".vite", ".vite-temp", ".lock", ".git"}

// addTree leaves the change time out of a stamp, since a new hard link to a file moves that too.
func (s Stamps) addTree(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // a file that is not there has no stamp
		}
		skipped := path != root && slices.Contains(changesByItself, entry.Name())
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if skipped || entry.IsDir() {
			return nil
		}
		if info, err := os.Lstat(path); err == nil {
			s[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano(), uint32(info.Mode()))
		}
		return nil
	})
}

// ChangedSince lists what was changed, added or removed since the earlier stamps.
func (s Stamps) ChangedSince(earlier Stamps) []string {
	var changed []string
	for name, stamp := range s {
		if earlier[name] != stamp {
			changed = append(changed, name)
		}
	}
	for name := range earlier {
		if _, stays := s[name]; !stays {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return withoutOpenLogs(changed)
}

// withoutOpenLogs leaves out the files that a living process has open for writing, as `loopgate run | tee log` does.
// All that an agent or a check started has ended by now, so such a process is the user's own.
func withoutOpenLogs(changed []string) []string {
	if len(changed) == 0 {
		return nil
	}
	open := map[string]bool{}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*") // only Linux has them
	for _, descriptor := range descriptors {
		if link, err := os.Lstat(descriptor); err == nil && link.Mode()&0o200 != 0 {
			target, _ := os.Readlink(descriptor)
			open[target] = true
		}
	}
	return slices.DeleteFunc(changed, func(path string) bool { return open[path] || isOwnOutput(path) })
}

func isOwnOutput(path string) bool {
	file, _ := os.Stat(path) // for a missing file, SameFile reports false
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()
	return os.SameFile(file, stdout) || os.SameFile(file, stderr)
}
