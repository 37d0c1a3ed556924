package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// Mentioning lists the tree's text files that hold any of the words.
func (r *Repo) Mentioning(ctx context.Context, tree string, words []string) ([]string, error) {
	found, err := r.search(ctx, tree, words, "-z", "--files-with-matches", "--full-name")
	var files []string
	for file := range strings.SplitSeq(found, "\x00") {
		if file != "" {
			files = append(files, strings.TrimPrefix(file, tree+":"))
		}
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
	found, err := r.search(ctx, commit, lines, "-h", "--only-matching", "--no-line-number", "--no-column")
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.Contains(found, text) }), err
}

// searches remembers answers, since each reads every file of a tree, and every round asks the same of the same tree.
var searches struct {
	sync.Mutex
	found map[string]string
}

// maxSearches bounds that memory. When it is full, it starts afresh.
const maxSearches = 256

// search runs git grep for fixed texts in a tree or commit, and returns what it prints.
func (r *Repo) search(ctx context.Context, tree string, texts []string, options ...string) (string, error) {
	patterns := strings.Join(texts, "\n") + "\n"
	key := strings.Join(slices.Concat([]string{tree, patterns}, options), "\x00")
	searches.Lock()
	defer searches.Unlock()
	if found, known := searches.found[key]; known && isID(tree) {
		return found, nil
	}
	// The texts go in on stdin, since anyone on the machine can read a command line.
	args := slices.Concat([]string{"grep", "-I", "--fixed-strings", "--no-color"}, options, []string{"-f", "-", tree, "--"})
	found, err := r.call().withInput(patterns).text(ctx, args...)
	if err != nil && !exitedWith(err, 1) {
		return "", err
	}
	if searches.found == nil || len(searches.found) >= maxSearches {
		searches.found = map[string]string{}
	}
	searches.found[key] = found
	return found, nil
}
