package usage

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/gate/source"
)

// IsSupport reports whether the file is a helper of the tests or their data, whatever it is called.
// That only tests use it does not settle this, since the same holds for the entry points of a library.
// So it must also show some sign of being on the tests' side.
func (t *Tree) IsSupport(ctx context.Context, file string) bool {
	if answer, known := t.support[file]; known {
		return answer
	}
	t.support[file] = true // helpers may use each other in a circle
	t.support[file] = t.isSupport(ctx, file)
	return t.support[file]
}

func (t *Tree) isSupport(ctx context.Context, file string) bool {
	if slices.Contains(t.Product, file) || source.IsRunnerSetting(file) || modulePath(file) == "." && source.LanguageOf(file) != source.Go {
		return false
	}
	found := t.read(ctx, file)
	switch {
	case len(found) == 0:
		return false
	case source.IsCode(file):
		return t.isHelper(ctx, found[0])
	}
	return t.isNamedAsExpected(ctx, file) || t.isTestData(ctx, file)
}

var (
	testLibrary = regexp.MustCompile(`^(?:node:test|vitest|jest|mocha|chai|sinon|expect|tape|ava|supertest|testing-library|playwright/test` +
		`|pytest|unittest|mock|hypothesis|testing|github.com/stretchr/testify|gotest.tools|github.com/onsi)(?:/|$)`)
	testWord   = regexp.MustCompile(`(?:^|[/._-])(?:[Tt]est(?:s|ing|utils?|helpers?|lib|kit|support)?|[Ss]pecs?)(?:$|[/._A-Z-])`)
	helperWord = regexp.MustCompile(`(?i)helper|support|harness|fixture|mock|fake|stub|matcher|assert|expect|factories`)
	failWord   = regexp.MustCompile(`^(?:assert\w*|expect|throw|raise|panic|Fatalf?|Errorf?|fail)$`)
)

func (t *Tree) isHelper(ctx context.Context, file *text) bool {
	plainly := testWord.MatchString(file.path) || slices.ContainsFunc(file.references, file.isTestLibrary) || t.isForTestsInRust(ctx, file.path)
	mayJudge := slices.ContainsFunc(file.tokens, func(token source.Token) bool { return failWord.MatchString(token.Text) })
	liesApart := !inProductFolder(file.path)
	users := t.Users(ctx, file.path)
	others := slices.DeleteFunc(slices.Clone(users), func(user string) bool { return isTestOf(user, file.path) })
	// A library for writing tests is a product too, and its users are its own folder's tests.
	servesElsewhere := testWord.MatchString(file.path) || slices.ContainsFunc(others, func(user string) bool { return path.Dir(user) != path.Dir(file.path) })
	switch {
	case len(users) == 0:
		return testWord.MatchString(path.Dir(file.path)) // a runner may load the whole folder
	case len(others) == 0, len(others) < len(users) && (!plainly || !servesElsewhere):
		return false // it has tests of its own
	case !t.onlyTests(ctx, users, file.path):
		return false
	case plainly, !slices.ContainsFunc(t.read(ctx, users...), func(user *text) bool { return !user.startsRunner() }):
		return true
	}
	// The rest could be the code under test, unless the tests are about something else.
	tests := t.read(ctx, users...)
	subjects := t.subjects(ctx, append(tests, file), file.path)
	switch {
	case slices.ContainsFunc(users, isRunnersOwn):
		return true
	case helperWord.MatchString(file.path):
		return len(subjects) > 0
	case liesApart && slices.ContainsFunc(subjects, inProductFolder):
		return true
	}
	asserted := !slices.ContainsFunc(tests, func(test *text) bool { return !test.callsOnlyForEffect(file.declared()) })
	compares := !slices.ContainsFunc(tests, func(test *text) bool { return !test.callsOnlyToCompare(file.declared()) })
	return (mayJudge && asserted || compares) && len(subjects) > 0
}

var runnerWord = regexp.MustCompile(`(?:^|[\s"'` + "`" + `/])(?:--test|go test|pytest|unittest|jest|vitest|mocha)(?:$|[\s"'` + "`" + `])`)

// startsRunner reports whether the text is a script that leaves the testing to another process. What it imports is then not under test.
func (t *text) startsRunner() bool {
	spawns := t.hasName("subprocess") || slices.Contains(t.references, "child_process") || slices.Contains(t.references, "node:child_process")
	return spawns && !source.IsTest(t.path) && slices.ContainsFunc(t.tokens, func(token source.Token) bool {
		return token.Kind == source.String && runnerWord.MatchString(token.Text)
	})
}

// isTestLibrary reports whether the reference is the import of one, and not a word in some string.
func (t *text) isTestLibrary(reference string) bool {
	if !testLibrary.MatchString(reference) {
		return false
	}
	imports := regexp.MustCompile(`(?m)(?:\b(?:import|from|require)[ (]*|^\t)["']?@?` + regexp.QuoteMeta(strings.Split(reference, "/")[0]) + `\b`)
	return imports.Match(t.content)
}

// isForTestsInRust reports whether the file is a module that is compiled for tests alone.
func (t *Tree) isForTestsInRust(ctx context.Context, file string) bool {
	return source.LanguageOf(file) == source.Rust && slices.ContainsFunc(t.read(ctx, t.Users(ctx, file)...), func(user *text) bool {
		return user.declaresForTests(file)
	})
}

func (t *text) declaresForTests(file string) bool {
	declaration := "mod " + path.Base(modulePath(file)) + ";"
	return slices.ContainsFunc(source.InlineTests(t.path, t.content), func(span source.Span) bool {
		return strings.Contains(string(t.content[span.Start:span.End]), declaration)
	})
}

// inProductFolder reports whether the file lies where projects keep their own code. In Go that is anywhere.
func inProductFolder(file string) bool {
	language := source.LanguageOf(file)
	if path.Dir(file) == "." || language != source.JS && language != source.Python {
		return true
	}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"src", "lib", "app", "source"}, folder)
	})
}

// isTestOf reports whether a test is named after the file, or after the folder by which it is imported.
func isTestOf(test, file string) bool {
	stem := func(name string) string {
		name, _, _ = strings.Cut(path.Base(name), ".")
		return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "test_"), "_test"), "_spec")
	}
	return source.IsTest(test) && (stem(test) == stem(file) || stem(test) == path.Base(modulePath(file)))
}

func isRunnersOwn(file string) bool {
	return source.IsRunnerSetting(file) || path.Base(file) == "package.json"
}

// onlyTests reports whether each of the file's users is a test, or serves tests in its turn.
func (t *Tree) onlyTests(ctx context.Context, users []string, file string) bool {
	for _, user := range users {
		if !source.IsTest(user) && !slices.Contains(t.Gate, user) && !t.usesForTests(ctx, t.texts[user], file) {
			return false
		}
	}
	return true
}

// loadedByRunner matches the settings by which a runner loads a file before the tests. Others name the code under test.
var loadedByRunner = regexp.MustCompile(`(?i)setup|require|import|plugin|helper|environment|transform|-p `)

func (t *Tree) usesForTests(ctx context.Context, user *text, file string) bool {
	name := path.Base(modulePath(file))
	switch {
	case path.Base(user.path) == "package.json":
		return !namedOutsideTests(user.content, file) && isLoaded(user.content, name)
	case source.IsRunnerSetting(user.path):
		return isLoaded(user.content, name)
	case user.declaresForTests(file):
		return true
	}
	return source.IsCode(user.path) && t.IsSupport(ctx, user.path)
}

// isLoaded reports whether a setting that loads files comes shortly before the name.
func isLoaded(settings []byte, name string) bool {
	const nearby = 80
	before, _, _ := strings.Cut(string(settings), name)
	return loadedByRunner.MatchString(before[max(0, len(before)-nearby):] + name)
}

// namedOutsideTests reports whether package.json names the file anywhere but in the runner's settings and the test scripts.
func namedOutsideTests(manifest []byte, file string) bool {
	var rest strings.Builder
	for key, value := range gjson.ParseBytes(manifest).Map() {
		if key != "scripts" && !slices.Contains(source.RunnerKeys, key) {
			rest.WriteString(value.Raw)
		}
	}
	for name, script := range gjson.GetBytes(manifest, "scripts").Map() {
		if !strings.Contains(name, "test") {
			rest.WriteString(script.Raw)
		}
	}
	return newText("package.json", []byte(rest.String())).refersTo(file)
}

// subjects lists the code other than the file that the texts refer to.
func (t *Tree) subjects(ctx context.Context, texts []*text, file string) []string {
	var subjects []string
	for _, other := range t.files(ctx) {
		if other == file || !source.IsCode(other) || source.IsTest(other) || testWord.MatchString(other) {
			continue
		}
		uses := func(user *text) bool {
			samePackage := source.LanguageOf(other) == source.Go && source.LanguageOf(user.path) == source.Go && path.Dir(other) == path.Dir(user.path)
			return samePackage || user.refersTo(other)
		}
		if slices.ContainsFunc(texts, uses) {
			subjects = append(subjects, other)
		}
	}
	return subjects
}

// expectedWord matches the usual names of what tests compare against.
var expectedWord = regexp.MustCompile(`(?i)(?:^|[/._-])(fixtures?|goldens?|expect(?:ed)?|want(?:ed)?|snapshots?|baselines?|cases|vectors)(?:$|[/._-])`)

// isNamedAsExpected reports whether the file is named like test data, and a test or the gate speaks of it or its folder.
func (t *Tree) isNamedAsExpected(ctx context.Context, file string) bool {
	if !expectedWord.MatchString(file) {
		return false
	}
	names := []string{path.Base(file)}
	if folder := expectedWord.FindStringSubmatch(path.Dir(file)); folder != nil {
		names = append(names, folder[1])
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(t.Command, name) }) ||
		slices.ContainsFunc(t.mentioning(ctx, names...), func(user string) bool { return source.IsTest(user) || slices.Contains(t.Gate, user) })
}

// isTestData reports whether tests of some code read the file, and that code has no way to.
func (t *Tree) isTestData(ctx context.Context, file string) bool {
	if source.IsDoc(file) || source.IsManifest(file) || strings.HasPrefix(path.Base(file), ".") {
		return false
	}
	users := t.Users(ctx, file)
	if len(users) == 0 || !t.onlyTests(ctx, users, file) {
		return false
	}
	// Code often puts a path together, from the folder or from the name without its extension.
	parts := []string{strings.TrimSuffix(path.Base(file), path.Ext(file))}
	if folder := path.Base(path.Dir(file)); folder != "." && !testWord.MatchString(folder) {
		parts = append(parts, folder)
	}
	for _, other := range t.read(ctx, t.mentioning(ctx, parts...)...) {
		isCode := source.IsCode(other.path) && !source.IsTest(other.path)
		if isCode && !slices.Contains(users, other.path) && other.spells(parts) {
			return false
		}
	}
	return len(t.subjects(ctx, t.read(ctx, users...), file)) > 0
}

// spells reports whether one of the words is in a string of the code, as a path or a part of one.
func (t *text) spells(words []string) bool {
	for _, word := range words {
		if regexp.MustCompile("[\"'`/]" + regexp.QuoteMeta(word) + "[\"'`/.]|go:embed.*" + regexp.QuoteMeta(word)).Match(t.content) {
			return true
		}
	}
	return false
}
