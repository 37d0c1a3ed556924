// Package confine decides what agents and checks may touch outside their workspace.
// Where there is no sandbox to enforce that, it detects what they changed.
package confine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/adapters/sandbox"
	"loopgate/gate/detect"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/xdg"
)

// WhyOff returns nil if programs run confined, and otherwise why they do not.
func WhyOff(config state.Config) error {
	if !config.WantsConfinement() {
		return state.Hinted("remove `confine = false` from the configuration", "confine = false")
	}
	if err := sandbox.Available(); err != nil {
		return state.Hinted(sandbox.Remedy, "this system offers no means, as %w", err)
	}
	return wrapperWorksConfined(config.Wrap)
}

// Rules make the user's files read-only, and hide loopgate's records and every workspace. The caller
// makes writable the workspace that the program works in. The rules are nil where confinement is off. Repo may be nil.
func Rules(ctx context.Context, config state.Config, repo *git.Repo) sandbox.Rules {
	if WhyOff(config) != nil {
		return nil
	}
	rules := sandbox.Rules{}.With(sandbox.Hidden, workspaceFolders()...)
	if repo == nil {
		return rules
	}
	for _, checkout := range repo.Checkouts() {
		rules = protectCheckout(ctx, rules, repo, checkout)
	}
	rules = rules.With(sandbox.ReadOnly, repo.GitDir, repo.CommonDir)
	rules = rules.With(sandbox.ReadOnly, detect.SharedVenvs(repo.Top)...)
	return rules.With(sandbox.Hidden, journal.Root(repo.CommonDir))
}

// workspaceFolders lists the folder of each repository's workspaces. Their parent is
// not hidden whole, since with an unusual XDG_STATE_HOME it holds other things too.
func workspaceFolders() []string {
	const digit = "[0-9a-f]"
	parent := filepath.Join(xdg.WorkHome(), "loopgate")
	entries, _ := os.ReadDir(parent) // there may be none yet
	var folders []string
	for _, entry := range entries {
		// A copy of a repository has its original's name, with plus signs after it.
		isHash, _ := filepath.Match(strings.Repeat(digit, 8), strings.TrimRight(entry.Name(), "+"))
		if isHash && entry.IsDir() {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	return folders
}

// protectCheckout makes a checkout read-only, but for the logins and caches that some users keep in it.
func protectCheckout(ctx context.Context, rules sandbox.Rules, repo *git.Repo, checkout string) sandbox.Rules {
	if isHome(checkout) {
		return rules.With(sandbox.ReadOnly, trackedInHome(ctx, repo, checkout)...)
	}
	rules = rules.With(sandbox.ReadOnly, checkout)
	for _, folder := range toolFolders() {
		below := sandbox.Within(checkout, folder) && folder != checkout
		if below && len(repo.Tracked(ctx, folder)) == 0 {
			rules = rules.With(sandbox.Writable, folder)
		}
	}
	return rules
}

// isHome reports whether the checkout is the home folder, as with a repository of dot files.
func isHome(checkout string) bool {
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME"))
	return home == checkout
}

// trackedInHome lists what to protect where the home folder is the checkout. Programs keep their
// state in its dot folders, so there only the tracked files are protected, and elsewhere whole folders.
func trackedInHome(ctx context.Context, repo *git.Repo, home string) []string {
	var paths []string
	for _, file := range repo.Tracked(ctx, home) {
		top, _, _ := strings.Cut(file, "/")
		if top[0] != '.' && top != "Library" {
			file = top
		}
		paths = append(paths, filepath.Join(home, file))
	}
	// A rule for a tracked link would protect whatever it leads to.
	return slices.DeleteFunc(slices.Compact(paths), files.IsLink)
}

// toolFolders lists the folders that the environment gives programs for their state and their caches.
func toolFolders() []string {
	var folders []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if !filepath.IsAbs(value) || !namesToolFolder(strings.ToUpper(name)) {
			continue
		}
		if folder, err := filepath.EvalSymlinks(value); err == nil {
			folders = append(folders, folder)
		}
	}
	return folders
}

func namesToolFolder(variable string) bool {
	parts := []string{"HOME", "CACHE", "TMPDIR", "GOPATH", "CONFIG_DIR"}
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(variable, part) })
}
