package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Uncommitted lists what the checkout has and HEAD does not.
type Uncommitted struct {
	// Of these, only the edited files are in HEAD.
	Untracked, Staged, Edited []string
	// Ignored names a folder that is ignored as a whole by itself, with a slash at its end.
	Ignored []string
}

// Uncommitted looks at the checkout without storing any file's content.
func (r *Repo) Uncommitted(ctx context.Context) (Uncommitted, error) {
	var found Uncommitted
	scratch, err := os.MkdirTemp("", "loopgate-status-")
	if err != nil {
		return found, err
	}
	defer os.RemoveAll(scratch)
	excludes := filepath.Join(scratch, "exclude")
	if err := r.writeExcludes(excludes, nil); err != nil {
		return found, err
	}
	records, err := r.call().withSettings("core.excludesFile="+excludes).records(ctx, "status", "--porcelain", "-z",
		"--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	for _, record := range records {
		status, path := record[:2], record[3:]
		switch {
		case status == "!!":
			found.Ignored = append(found.Ignored, path)
		case status == "??":
			found.Untracked = append(found.Untracked, path)
		case strings.Contains(status, "A"):
			found.Staged = append(found.Staged, path)
		default:
			found.Edited = append(found.Edited, path)
		}
	}
	return found, err
}

// addAllBut brings a scratch index up to the checkout, except that the withheld files are as in HEAD.
func addAllBut(ctx context.Context, git call, withheld []string) error {
	if len(withheld) == 0 {
		return add(ctx, git, "--all")
	}
	reset, rest := []string{"reset", "--quiet", "--"}, []string{"--all", "--", "."}
	for _, file := range withheld {
		reset, rest = append(reset, ":(literal)"+file), append(rest, ":(exclude,literal)"+file)
	}
	if err := git.run(ctx, reset...); err != nil {
		return err
	}
	return add(ctx, git, rest...)
}

// Lacking returns those of the texts that no file of the commit holds.
func (r *Repo) Lacking(ctx context.Context, commit string, texts []string) ([]string, error) {
	// git grep reads lines, so a text of several is never found.
	lines := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" || strings.Contains(text, "\n") })
	if commit == "" || len(lines) == 0 {
		return texts, nil
	}
	found, err := r.matches(ctx, commit, strings.Join(lines, "\n")+"\n")
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.Contains(found, text) }), err
}

// lastSearch is remembered since the start of a run asks the same of one commit several times, and each reads all its files.
var lastSearch struct {
	sync.Mutex
	commit, lines, found string
}

// matches returns each of the lines as often as the commit's files hold it.
func (r *Repo) matches(ctx context.Context, commit, lines string) (string, error) {
	lastSearch.Lock()
	defer lastSearch.Unlock()
	if isID(commit) && lastSearch.commit == commit && lastSearch.lines == lines {
		return lastSearch.found, nil
	}
	// The lines go in on stdin, since anyone on the machine can read a command line.
	found, err := r.call().withInput(lines).text(ctx, "grep", "-I", "-h", "--only-matching", "--fixed-strings",
		"--no-color", "--no-line-number", "--no-column", "-f", "-", commit, "--")
	if err != nil && !exitedWith(err, 1) {
		return "", err
	}
	lastSearch.commit, lastSearch.lines, lastSearch.found = commit, lines, found
	return found, nil
}
