package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/gate/stray"
	"loopgate/state"
)

func hiddenDir(runDir string, turn int) string {
	return filepath.Join(runDir, "hidden", strconv.Itoa(turn))
}

// Hide moves the tester's hidden files from the workspace to the run's folder,
// before any snapshot can take them. A file that the tree from holds as well is not
// hidden: the maker can read it already.
func (w *Workspace) Hide(ctx context.Context, runDir string, turn int, names []string, from string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	known, err := w.Repo.Files(ctx, from)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(w.Dir())
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()
	dir := hiddenDir(runDir, turn)
	var hidden []string
	for _, name := range w.expandNames(names, dir) {
		info, err := root.Lstat(name)
		if err != nil {
			// It may have been moved already, before loopgate was killed.
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil && filepath.IsLocal(name) {
				hidden = append(hidden, name)
			}
			continue
		}
		if !info.Mode().IsRegular() || known[name].ID != "" {
			continue
		}
		if slices.Contains(w.copies, name) || isGitPath(name) || w.holdsSecret(name) {
			continue
		}
		if err := errors.Join(os.MkdirAll(dir, 0o700), files.Copy(filepath.Join(w.Dir(), name), dir, name), root.Remove(name)); err != nil {
			return nil, err
		}
		hidden = append(hidden, name)
	}
	for name, content := range files.Contents(dir, hidden, git.MaxText) {
		if source.IsCode(name) {
			w.hidden = append(w.hidden, newHiddenSignature(name, content))
		}
	}
	return hidden, nil
}

// expandNames lists the files that the names stand for, in the workspace or already moved. A name may be a folder or a glob.
func (w *Workspace) expandNames(names []string, moved string) []string {
	var expanded []string
	for _, name := range names {
		if relative, err := filepath.Rel(w.Dir(), name); err == nil {
			name = relative
		}
		name = filepath.Clean(name)
		found := slices.Concat(filesNamed(w.Dir(), name), filesNamed(moved, name))
		slices.Sort(found)
		for _, file := range found {
			if !slices.Contains(expanded, file) {
				expanded = append(expanded, file)
			}
		}
	}
	return expanded
}

func filesNamed(dir, name string) []string {
	if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
		return []string{name}
	}
	if name == "." {
		return nil
	}
	var matches []string
	for _, glob := range []string{name, name + "/**"} {
		found, _ := doublestar.Glob(os.DirFS(dir), glob, doublestar.WithFilesOnly(), doublestar.WithNoFollow()) // a bad pattern names nothing
		matches = append(matches, found...)
	}
	// Running the cases fills their folder with caches, which are no part of them.
	return slices.DeleteFunc(matches, func(file string) bool {
		return stray.IsLeftover(file) || source.Matches([]string{"**/__pycache__", "**/node_modules", "**/.*"}, file)
	})
}

func isGitPath(name string) bool { return source.Matches([]string{"**/.git"}, name) }

// Unhide writes hidden files into a folder.
func Unhide(runDir string, hidden state.Overlay, into string) error {
	for _, name := range hidden.Paths {
		if err := files.Copy(filepath.Join(hiddenDir(runDir, hidden.HiddenTurn), name), into, name); err != nil {
			return err
		}
	}
	return nil
}

// AddHiddenCases returns the tree with the hidden files in it.
func AddHiddenCases(ctx context.Context, repo *git.Repo, runDir, tree string, hidden state.Overlay) (string, error) {
	edits := map[string]git.Entry{}
	for _, name := range hidden.Paths {
		path := filepath.Join(hiddenDir(runDir, hidden.HiddenTurn), name)
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		entry := git.Entry{Mode: git.ModeFile}
		if info, err := os.Stat(path); err == nil && info.Mode()&0o100 != 0 {
			entry.Mode = git.ModeExecutable
		}
		if entry.ID, err = repo.Store(ctx, content); err != nil {
			return "", err
		}
		edits[name] = entry
	}
	return repo.Edit(ctx, tree, edits)
}
