package source

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Matches reports whether a file matches one of the configuration's globs, or lies in a folder that does.
func Matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// IsFixture reports whether the file lies where tests keep the data that they read.
func IsFixture(name string) bool {
	isJavaResource := IsTest(name) && strings.Contains(name, "/resources/")
	return isJavaResource || Matches([]string{"**/testdata", "**/fixtures"}, name)
}
