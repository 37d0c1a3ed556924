package usage

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// Users lists the files that import or name the file. Prose and ignore rules use nothing.
func (t *Tree) Users(ctx context.Context, file string) []string {
	names, rootPackage := t.namesOf(ctx, file)
	candidates := slices.DeleteFunc(t.mentioning(ctx, names...), func(other string) bool {
		return other == file || source.IsDoc(other) || path.Ext(other) == ".gitignore"
	})
	var users []string
	for _, candidate := range t.read(ctx, candidates...) {
		importsRoot := rootPackage != "" && slices.Contains(candidate.references, rootPackage)
		refers := importsRoot || candidate.refersTo(file)
		if refers && t.mayUse(ctx, candidate, file) {
			users = append(users, candidate.path)
		}
	}
	return append(users, t.usersInPackage(ctx, file)...)
}

// namesOf returns the texts by which another file may refer to this one. For a Go file at the root, it also returns its import path.
func (t *Tree) namesOf(ctx context.Context, file string) (names []string, rootPackage string) {
	names = []string{path.Base(file)}
	switch {
	case isGo(file) && path.Dir(file) == ".":
		rootPackage = t.goModule(ctx)
		names = append(names, `"`+rootPackage+`"`)
	case source.IsCode(file) && modulePath(file) != ".":
		names = append(names, path.Base(modulePath(file)))
	}
	return names, rootPackage
}

// NamesFolder reports whether some code has the folder's name in a string.
func (t *Tree) NamesFolder(ctx context.Context, folder string) bool {
	name := path.Base(folder)
	return slices.ContainsFunc(t.read(ctx, t.mentioning(ctx, name)...), func(other *sourceFile) bool {
		return source.IsCode(other.path) && other.quotesAny([]string{name})
	})
}

var outOfBuild = lazy.Regexp(`(?m)^//go:build ignore$`)

// mayUse narrows Go's import of a whole package to the files that declare a name which the importer uses.
func (t *Tree) mayUse(ctx context.Context, user *sourceFile, file string) bool {
	own := t.read(ctx, file)
	if !isGo(user.path) || !isGo(file) || len(own) == 0 {
		return true
	}
	if outOfBuild().MatchString(own[0].code.Text) {
		return strings.Contains(user.code.Text, path.Base(file)) // only a command can run it
	}
	names := own[0].declared()
	return slices.Contains(names, "init") || slices.ContainsFunc(names, user.hasName)
}

// usersInPackage finds the Go files that need no import to use the file.
func (t *Tree) usersInPackage(ctx context.Context, file string) []string {
	if !isGo(file) {
		return nil
	}
	siblings := slices.DeleteFunc(slices.Clone(t.files(ctx)), func(other string) bool {
		return other == file || !inOneGoPackage(other, file)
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
	found := t.read(ctx, "go.mod")
	if len(found) == 0 {
		return ""
	}
	return modfile.ModulePath([]byte(found[0].code.Text))
}
