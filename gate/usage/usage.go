// Package usage tells which files of a tree use which, and from that which ones serve only the tests.
package usage

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"

	"golang.org/x/mod/modfile"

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

	texts   map[string]*text
	support map[string]bool
	paths   []string
	err     error
}

// In returns the usage within a tree.
func In(repo *git.Repo, tree string) *Tree {
	return &Tree{repo: repo, id: tree, texts: map[string]*text{}, support: map[string]bool{}}
}

// Err is the first failure to read the tree. No answer counts if there was one.
func (t *Tree) Err() error { return t.err }

// read returns those of the files that the tree has.
func (t *Tree) read(ctx context.Context, files ...string) []*text {
	var unread []string
	for _, file := range files {
		if _, known := t.texts[file]; !known {
			unread = append(unread, file)
		}
	}
	contents, err := t.repo.ReadFiles(ctx, t.id, unread)
	t.fail(err)
	for _, file := range unread {
		t.texts[file] = nil
		if content, found := contents[file]; found {
			t.texts[file] = newText(file, content)
		}
	}
	var texts []*text
	for _, file := range files {
		if t.texts[file] != nil {
			texts = append(texts, t.texts[file])
		}
	}
	return texts
}

func (t *Tree) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *Tree) files(ctx context.Context) []string {
	if t.paths == nil {
		entries, err := t.repo.Files(ctx, t.id)
		t.fail(err)
		t.paths = slices.Sorted(maps.Keys(entries))
	}
	return t.paths
}

func (t *Tree) mentioning(ctx context.Context, words ...string) []string {
	files, err := t.repo.Mentioning(ctx, t.id, words)
	t.fail(err)
	return files
}

// Users lists the files that import or name the file. Prose and ignore rules use nothing.
func (t *Tree) Users(ctx context.Context, file string) []string {
	names, rootPackage := []string{path.Base(file)}, ""
	switch {
	case source.LanguageOf(file) == source.Go && path.Dir(file) == ".":
		rootPackage = t.goModule(ctx)
		names = append(names, `"`+rootPackage+`"`)
	case source.IsCode(file) && modulePath(file) != ".":
		names = append(names, path.Base(modulePath(file)))
	}
	candidates := slices.DeleteFunc(t.mentioning(ctx, names...), func(other string) bool {
		return other == file || source.IsDoc(other) || path.Ext(other) == ".gitignore"
	})
	var users []string
	for _, candidate := range t.read(ctx, candidates...) {
		refers := candidate.refersTo(file) || rootPackage != "" && slices.Contains(candidate.references, rootPackage)
		if refers && t.mayUse(ctx, candidate, file) {
			users = append(users, candidate.path)
		}
	}
	return append(users, t.usersInPackage(ctx, file)...)
}

// NamesFolder reports whether some code has the folder's name in a string.
func (t *Tree) NamesFolder(ctx context.Context, folder string) bool {
	name := path.Base(folder)
	return slices.ContainsFunc(t.read(ctx, t.mentioning(ctx, name)...), func(other *text) bool {
		return source.IsCode(other.path) && other.spells([]string{name})
	})
}

var outOfBuild = regexp.MustCompile(`(?m)^//go:build ignore$`)

// mayUse narrows Go's import of a whole package to the files whose names the importer has.
func (t *Tree) mayUse(ctx context.Context, user *text, file string) bool {
	own := t.read(ctx, file)
	if source.LanguageOf(user.path) != source.Go || source.LanguageOf(file) != source.Go || len(own) == 0 {
		return true
	}
	if outOfBuild.Match(own[0].content) {
		return bytes.Contains(user.content, []byte(path.Base(file))) // only a command can run it
	}
	names := own[0].declared()[1:]
	return slices.Contains(names, "init") || slices.ContainsFunc(names, user.hasName)
}

// usersInPackage finds the Go files that need no import to use the file.
func (t *Tree) usersInPackage(ctx context.Context, file string) []string {
	if source.LanguageOf(file) != source.Go {
		return nil
	}
	siblings := slices.DeleteFunc(slices.Clone(t.files(ctx)), func(other string) bool {
		return other == file || path.Dir(other) != path.Dir(file) || source.LanguageOf(other) != source.Go
	})
	var users []string
	for _, sibling := range t.read(ctx, siblings...) {
		if t.mayUse(ctx, sibling, file) {
			users = append(users, sibling.path)
		}
	}
	return users
}

// goModule returns the import path of the package at the root.
func (t *Tree) goModule(ctx context.Context) string {
	for _, manifest := range t.read(ctx, "go.mod") {
		return modfile.ModulePath(manifest.content)
	}
	return ""
}
