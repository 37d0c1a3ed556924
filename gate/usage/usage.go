// Package usage tells which files of a tree use which, and from that which ones serve only the tests.
package usage

import (
	"context"
	"maps"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
)

// Tree answers questions about one tree, and reads no more of it than they need. It is not safe for concurrent use.
type Tree struct {
	repo *git.Repo
	id   string
	// Gate lists further files that count as tests, and Command is the gate's.
	Gate    []string
	Command string
	// Product lists the files that the work is known to be about.
	Product []string

	// parsed holds the files that were read, nil for one that the tree lacks. support caches the answers of IsSupport.
	parsed  map[string]*sourceFile
	support map[string]bool
	// searched holds the names that ReadAhead looked for, and found the files that have any of them.
	searched map[string]bool
	found    []*sourceFile
	paths    []string
	err      error
}

// In returns the usage within a tree.
func In(repo *git.Repo, tree string) *Tree {
	return &Tree{repo: repo, id: tree, parsed: map[string]*sourceFile{}, support: map[string]bool{}}
}

// Err is the first failure to read the tree. No answer counts if there was one.
func (t *Tree) Err() error { return t.err }

// read returns those of the files that the tree has.
func (t *Tree) read(ctx context.Context, files ...string) []*sourceFile {
	var unread []string
	for _, file := range files {
		if _, known := t.parsed[file]; !known {
			unread = append(unread, file)
		}
	}
	contents, err := t.repo.ReadFiles(ctx, t.id, unread)
	t.noteError(err)
	for _, file := range unread {
		t.parsed[file] = nil
		if content, found := contents[file]; found {
			t.parsed[file] = newSourceFile(file, content)
		}
	}
	var parsed []*sourceFile
	for _, file := range files {
		if t.parsed[file] != nil {
			parsed = append(parsed, t.parsed[file])
		}
	}
	return parsed
}

func (t *Tree) noteError(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *Tree) files(ctx context.Context) []string {
	if t.paths == nil {
		entries, err := t.repo.Files(ctx, t.id)
		t.noteError(err)
		t.paths = slices.Sorted(maps.Keys(entries))
	}
	return t.paths
}

// ReadAhead prepares for questions about the changed files with one search of the tree, in place of one for each.
func (t *Tree) ReadAhead(ctx context.Context, deltas []git.Delta) {
	var files []string
	for _, delta := range deltas {
		if !source.IsTest(delta.Path) && !slices.Contains(t.Product, delta.Path) {
			files = append(files, delta.Path)
		}
	}
	if len(files) < 2 {
		return
	}
	searched := map[string]bool{}
	for _, file := range t.read(ctx, files...) {
		names, _ := t.namesOf(ctx, file.path)
		for _, name := range names {
			searched[name] = true
		}
	}
	if len(searched) > 0 {
		t.found = t.read(ctx, t.mentioning(ctx, slices.Sorted(maps.Keys(searched))...)...)
		t.searched = searched
	}
}

// mentioning lists the text files that hold any of the words.
func (t *Tree) mentioning(ctx context.Context, words ...string) []string {
	if !slices.ContainsFunc(words, func(word string) bool { return !t.searched[word] }) {
		var files []string
		for _, file := range t.found {
			if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(file.code.Text, word) }) {
				files = append(files, file.path)
			}
		}
		return files
	}
	files, err := t.repo.Mentioning(ctx, t.id, words)
	t.noteError(err)
	return files
}

// isTest reports whether a file is a test by its name, or belongs to the gate.
func (t *Tree) isTest(name string) bool { return source.IsTest(name) || slices.Contains(t.Gate, name) }

func isProductCode(name string) bool { return source.IsCode(name) && !source.IsTest(name) }
