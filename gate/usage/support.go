package usage

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// IsSupport reports whether the file is a helper of the tests or their data, whatever it is called.
// It is not enough that only tests use it, because that is also true of a library's entry points.
// Its name, its imports or the way that the tests call it must show it too.
func (t *Tree) IsSupport(ctx context.Context, name string) bool {
	if answer, known := t.support[name]; known {
		return answer
	}
	t.support[name] = true // helpers may use each other in a circle
	t.support[name] = t.isSupport(ctx, name)
	return t.support[name]
}

func (t *Tree) isSupport(ctx context.Context, name string) bool {
	isRootModule := modulePath(name) == "." && !isGo(name)
	if isRootModule || slices.Contains(t.Product, name) || source.IsRunnerSetting(name) {
		return false
	}
	found := t.read(ctx, name)
	switch {
	case len(found) == 0:
		return false
	case source.IsCode(name):
		return t.isHelper(ctx, found[0])
	}
	return t.isNamedAsExpected(ctx, name) || t.isTestData(ctx, name)
}

var (
	testLibrary = lazy.Regexp(`^(?:node:test|vitest|jest|mocha|chai|sinon|expect|tape|ava|supertest|testing-library|playwright/test` +
		`|pytest|unittest|mock|hypothesis|testing|github.com/stretchr/testify|gotest.tools|github.com/onsi)(?:/|$)`)
	testWord   = lazy.Regexp(`(?:^|[/._-])(?:[Tt]est(?:s|ing|utils?|helpers?|lib|kit|support)?|[Ss]pecs?)(?:$|[/._A-Z-])`)
	helperWord = lazy.Regexp(`(?i)helper|support|harness|fixture|mock|fake|stub|matcher|assert|expect|factories`)
	failWord   = lazy.Regexp(`^(?:assert\w*|expect|throw|raise|panic|Fatalf?|Errorf?|fail)$`)
)

// isHelper reports whether code serves only the tests.
func (t *Tree) isHelper(ctx context.Context, f *sourceFile) bool {
	users := t.Users(ctx, f.path)
	if len(users) == 0 {
		return testWord().MatchString(path.Dir(f.path)) // a runner may load the whole folder
	}
	isTestCode := t.looksLikeTestCode(ctx, f)
	if isUnderTest(f.path, users, isTestCode) || !t.onlyTests(ctx, users, f.path) {
		return false
	}
	tests := t.read(ctx, users...)
	if isTestCode || every(tests, (*sourceFile).startsRunner) || slices.ContainsFunc(users, mayConfigureRunner) {
		return true
	}
	// The file could still be the code under test, unless the tests are about something else.
	subjects := t.subjects(ctx, append(tests, f), f.path)
	switch {
	case len(subjects) == 0:
		return false
	case helperWord().MatchString(f.path):
		return true
	case !inProductFolder(f.path) && slices.ContainsFunc(subjects, inProductFolder):
		return true
	}
	return f.decidesTests(tests)
}

// looksLikeTestCode goes by a file's name, by its imports, and by how Rust compiles it.
func (t *Tree) looksLikeTestCode(ctx context.Context, f *sourceFile) bool {
	return testWord().MatchString(f.path) || slices.ContainsFunc(f.references, f.isTestLibrary) || t.isForTestsInRust(ctx, f.path)
}

// isUnderTest reports whether a file has tests of its own, which make it a product.
// Test code may have some and remain a helper, if it is named for tests or serves another folder.
// Otherwise it is part of a library for writing tests.
func isUnderTest(name string, users []string, isTestCode bool) bool {
	others := slices.DeleteFunc(slices.Clone(users), func(user string) bool { return isTestOf(user, name) })
	switch {
	case len(others) == len(users):
		return false
	case len(others) == 0 || !isTestCode:
		return true
	}
	servesOwnFolder := every(others, func(user string) bool { return path.Dir(user) == path.Dir(name) })
	return servesOwnFolder && !testWord().MatchString(name)
}

// decidesTests reports whether all the tests use the file only to assert, or only to compare.
func (f *sourceFile) decidesTests(tests []*sourceFile) bool {
	names := append(f.declared(), path.Base(modulePath(f.path)))
	canFail := f.code.Tokens.Any(func(token source.Token) bool { return failWord().MatchString(token.Text) })
	if canFail && every(tests, func(test *sourceFile) bool { return test.callsOnly(names, test.isCalledForEffect) }) {
		return true
	}
	return every(tests, func(test *sourceFile) bool { return test.callsOnly(names, test.isComparison) })
}

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// isTestLibrary reports whether the reference is the import of one, and not a word in some string.
func (f *sourceFile) isTestLibrary(reference string) bool {
	if !testLibrary().MatchString(reference) {
		return false
	}
	imports := regexp.MustCompile(`(?m)(?:\b(?:import|from|require)[ (]*|^\t)["']?@?` + regexp.QuoteMeta(strings.Split(reference, "/")[0]) + `\b`)
	return imports.MatchString(f.code.Text)
}

// isForTestsInRust reports whether the file is a module that is compiled for tests alone.
func (t *Tree) isForTestsInRust(ctx context.Context, file string) bool {
	return source.LanguageOf(file) == source.Rust && slices.ContainsFunc(t.read(ctx, t.Users(ctx, file)...), func(user *sourceFile) bool {
		return user.declaresForTests(file)
	})
}

func (f *sourceFile) declaresForTests(file string) bool {
	declaration := "mod " + path.Base(modulePath(file)) + ";"
	return slices.ContainsFunc(source.InlineTests(f.path, []byte(f.code.Text)), func(span source.Span) bool {
		return strings.Contains(f.code.Text[span.Start:span.End], declaration)
	})
}

var productFolders = source.SetOf("src lib app source")

// inProductFolder reports whether the file lies where projects keep their own code. In Go that is anywhere.
func inProductFolder(file string) bool {
	language := source.LanguageOf(file)
	usesProductFolders := language == source.JS || language == source.Python
	if path.Dir(file) == "." || !usesProductFolders {
		return true
	}
	return productFolders.HasAny(strings.Split(path.Dir(file), "/"))
}

// isTestOf reports whether a test is named after the file, or after the folder by which it is imported.
func isTestOf(test, file string) bool {
	stem := func(name string) string {
		name, _, _ = strings.Cut(path.Base(name), ".")
		return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "test_"), "_test"), "_spec")
	}
	isNamedAfter := stem(test) == stem(file) || stem(test) == path.Base(modulePath(file))
	return isNamedAfter && source.IsTest(test)
}

// onlyTests reports whether each of the file's users is a test, or serves tests in its turn.
func (t *Tree) onlyTests(ctx context.Context, users []string, file string) bool {
	for _, user := range users {
		if !t.isTest(user) && !t.usesForTests(ctx, t.parsed[user], file) {
			return false
		}
	}
	return true
}

// subjects lists the product code that the users refer to, apart from the named file.
func (t *Tree) subjects(ctx context.Context, users []*sourceFile, file string) []string {
	var subjects []string
	for _, other := range t.files(ctx) {
		if other == file || !isProductCode(other) || testWord().MatchString(other) {
			continue
		}
		uses := func(user *sourceFile) bool {
			return inOneGoPackage(other, user.path) || user.refersTo(other)
		}
		if slices.ContainsFunc(users, uses) {
			subjects = append(subjects, other)
		}
	}
	return subjects
}
