package usage

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var runnerWord = lazy.Regexp(`(?:^|[\s"'` + "`" + `/])(?:--test|go test|pytest|unittest|jest|vitest|mocha)(?:$|[\s"'` + "`" + `])`)

// startsRunner reports whether the file is a script that leaves the testing to another process. What it imports is then not under test.
func (f *sourceFile) startsRunner() bool {
	spawns := f.hasName("subprocess") || slices.Contains(f.references, "child_process") || slices.Contains(f.references, "node:child_process")
	if !spawns || source.IsTest(f.path) {
		return false
	}
	return f.code.Tokens.Any(func(token source.Token) bool { return token.IsString() && runnerWord().MatchString(token.Text) })
}

func mayConfigureRunner(file string) bool {
	return source.IsRunnerSetting(file) || path.Base(file) == "package.json"
}

// loadedByRunner matches the settings by which a runner loads a file before the tests. Others name the code under test.
var loadedByRunner = lazy.Regexp(`(?i)setup|require|import|plugin|helper|environment|transform|-p `)

// usesForTests reports whether a user that is no test still uses the file only for the tests' sake.
func (t *Tree) usesForTests(ctx context.Context, user *sourceFile, file string) bool {
	name := path.Base(modulePath(file))
	switch {
	case path.Base(user.path) == "package.json":
		return !namedOutsideTests(user.code.Text, file) && isLoaded(user.code.Text, name)
	case source.IsRunnerSetting(user.path):
		return isLoaded(user.code.Text, name)
	case user.declaresForTests(file):
		return true
	}
	return source.IsCode(user.path) && t.IsSupport(ctx, user.path)
}

// isLoaded reports whether a setting that loads files comes shortly before the name.
func isLoaded(settings, name string) bool {
	const nearby = 80
	before, _, _ := strings.Cut(settings, name)
	return loadedByRunner().MatchString(before[max(0, len(before)-nearby):] + name)
}

// namedOutsideTests reports whether package.json names the file anywhere but in the runner's settings and the test scripts.
func namedOutsideTests(manifest, file string) bool {
	var rest strings.Builder
	for key, value := range gjson.Parse(manifest).Map() {
		if key != "scripts" && !slices.Contains(source.RunnerKeys, key) {
			rest.WriteString(value.Raw)
		}
	}
	for name, script := range gjson.Get(manifest, "scripts").Map() {
		if !strings.Contains(name, "test") {
			rest.WriteString(script.Raw)
		}
	}
	return newSourceFile("package.json", []byte(rest.String())).refersTo(file)
}
