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

// expectedWord matches the usual names of what tests compare against.
var expectedWord = lazy.Regexp(`(?i)(?:^|[/._-])(fixtures?|goldens?|expect(?:ed)?|want(?:ed)?|snapshots?|baselines?|cases|vectors)(?:$|[/._-])`)

// isNamedAsExpected reports whether the file is named like test data, and a test or the gate speaks of it or its folder.
func (t *Tree) isNamedAsExpected(ctx context.Context, file string) bool {
	if !expectedWord().MatchString(file) {
		return false
	}
	names := []string{path.Base(file)}
	if folder := expectedWord().FindStringSubmatch(path.Dir(file)); folder != nil {
		names = append(names, folder[1])
	}
	return source.ContainsAny(t.Command, names...) || slices.ContainsFunc(t.mentioning(ctx, names...), t.isTest)
}

// isTestData reports whether tests of some code read the file, and no product code can.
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
	if folder := path.Base(path.Dir(file)); folder != "." && !testWord().MatchString(folder) {
		parts = append(parts, folder)
	}
	for _, other := range t.read(ctx, t.mentioning(ctx, parts...)...) {
		if isProductCode(other.path) && !slices.Contains(users, other.path) && other.quotesAny(parts) {
			return false
		}
	}
	return len(t.subjects(ctx, t.read(ctx, users...), file)) > 0
}

// quotesAny reports whether one of the words is in a string of the code, as a path or a part of one.
func (f *sourceFile) quotesAny(words []string) bool {
	for _, word := range words {
		if regexp.MustCompile("[\"'`/]" + regexp.QuoteMeta(word) + "[\"'`/.]|go:embed.*" + regexp.QuoteMeta(word)).MatchString(f.code.Text) {
			return true
		}
	}
	return false
}
