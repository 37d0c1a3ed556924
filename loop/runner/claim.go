package runner

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"loopgate/adapters/git"
	"loopgate/gate/workspace"
	"loopgate/state/journal"
)

// claimFile says whose a run's workspaces are, since a copy of the repository has the same runs. It holds the git
// directory's path, and lies both with the run's records and with its workspaces. Where one disk has both, the
// two are one hard-linked file: a move keeps that link and a copy does not, wherever either ends up.
const claimFile = "claim"

// claimWorkspaces marks the workspaces in root as this repository's.
func claimWorkspaces(repo *git.Repo, runDir, root string) error {
	ours, theirs := filepath.Join(runDir, claimFile), filepath.Join(root, claimFile)
	if claimed, _ := os.ReadFile(theirs); string(claimed) == repo.CommonDir && exists(ours) {
		return nil
	}
	fresh := theirs + ".new"
	_, _ = os.Remove(ours), os.Remove(fresh) // if either stays, it is written over
	if err := os.WriteFile(ours, []byte(repo.CommonDir), 0o600); err != nil {
		return err
	}
	if os.Link(ours, fresh) != nil {
		if err := os.WriteFile(fresh, []byte(repo.CommonDir), 0o600); err != nil {
			return err
		}
	}
	return os.Rename(fresh, theirs)
}

// ownsWorkspaces reports whether the workspaces in root, which is named after their run, are this repository's.
func ownsWorkspaces(repo *git.Repo, root string) bool {
	id := filepath.Base(root)
	store, hasRun := storeWith(repo.CommonDir, id)
	if theirs, err := os.Stat(filepath.Join(root, claimFile)); err == nil && hardLinked(theirs) {
		ours, err := os.Stat(filepath.Join(store.Dir(id), claimFile))
		return err == nil && os.SameFile(ours, theirs)
	}
	claimant := claimantOf(root)
	if claimant == "" {
		return filepath.Dir(root) == workspacesDir(repo)
	}
	_, claimantHasRun := storeWith(claimant, id)
	movedHere := hasRun && !claimantHasRun
	return movedHere || sameFolder(claimant, repo.CommonDir)
}

// storeWith returns the git directory's store that has the run.
func storeWith(gitDir, id string) (store journal.Store, found bool) {
	if checkRuns := journal.CheckRuns(gitDir); checkRuns.Has(id) {
		return checkRuns, true
	}
	return journal.Runs(gitDir), journal.Runs(gitDir).Has(id)
}

// claimantOf returns the git directory that last used the workspaces in root, or "".
func claimantOf(root string) string {
	if claimed, err := os.ReadFile(filepath.Join(root, claimFile)); err == nil {
		return string(claimed)
	}
	// The first release left no claim, but its workspaces name the objects that they borrow.
	for _, name := range []string{workspace.FirstChecks, workspace.FirstAgents} {
		folders, _ := os.ReadDir(filepath.Join(root, name))
		for _, folder := range folders {
			if objects, err := os.ReadFile(filepath.Join(root, name, folder.Name(), ".git/objects/info/alternates")); err == nil {
				return filepath.Dir(strings.TrimSpace(string(objects)))
			}
		}
	}
	return ""
}

func hardLinked(file os.FileInfo) bool {
	stat, ok := file.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

// sameFolder sees through a link that was left where the repository used to be.
func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
