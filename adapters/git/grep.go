package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// Mentioning lists the tree's text files that hold any of the words.
func (r *Repo) Mentioning(ctx context.Context, tree string, words []string) ([]string, error) {
	args := []string{"grep", "-z", "-I", "--files-with-matches", "--fixed-strings", "--no-color", "--full-name"}
	for _, word := range words {
		args = append(args, "-e", word)
	}
	files, err := r.call().records(ctx, append(args, tree)...)
	if exitedWith(err, 1) {
		return nil, nil
	}
	for i := range files {
		files[i] = strings.TrimPrefix(files[i], tree+":")
	}
	return files, err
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
