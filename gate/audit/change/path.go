package change

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/gate/source"
)

var (
	generatedFolders = source.SetOf("vendor node_modules third_party dist __generated__ generated .yarn")
	dataFolders      = source.SetOf("testdata fixtures __fixtures__ __snapshots__ snapshots golden test_data test-data")
	auxiliaryFolders = source.SetOf("docs doc examples example samples benchmarks benches bench scripts tools")
	testSupportWords = source.SetOf("testing testutil testutils testkit testhelper testhelpers mock mocks fake config conf settings setup noxfile")
	lockFiles        = source.SetOf(`go.sum go.work.sum package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb
		gradle.lockfile packages.lock.json`)
	checkConfigs = source.SetOf(`pytest.ini tox.ini setup.cfg pyproject.toml mypy.ini ruff.toml .ruff.toml .flake8 .pylintrc .coveragerc pyrightconfig.json
		package.json Cargo.toml nextest.toml clippy.toml pom.xml build.gradle build.gradle.kts biome.json codecov.yml .codecov.yml loopgate.toml
		.mypy.ini .pytest.ini pytest.toml pylintrc biome.jsonc .oxlintrc.json .npmrc`)
	checkConfigPrefixes = []string{"jest.config", "vitest.config", "vite.config", "playwright.config", "karma.conf", ".mocharc",
		".nycrc", ".c8rc", "tsconfig.", ".eslintrc", "eslint.config", ".golangci", ".eslintignore"}
)

// IsInFolder reports whether one of the folders above the file, at any depth, has one of the names.
func IsInFolder(name string, folders source.Set) bool {
	return folders.HasAny(strings.Split(path.Dir(name), "/"))
}

// IsInDataFolder reports whether the file lies among fixtures or snapshots.
func IsInDataFolder(name string) bool { return IsInFolder(name, dataFolders) }

// IsAuxiliary reports whether the file lies among documents, examples, benchmarks or tools, which are not shipped.
func IsAuxiliary(name string) bool { return IsInFolder(name, auxiliaryFolders) }

// IsTestSupport reports whether the path suggests product code that has reason to know of tests.
func IsTestSupport(name string) bool { return testSupportWords.HasWordOf(name) }

// IsGeneratedPath reports whether the path alone shows that the file is generated or vendored.
func IsGeneratedPath(name string) bool {
	return IsInFolder(name, generatedFolders) ||
		source.ContainsAny(path.Base(name), ".min.", ".pb.", "_pb2", ".gen.", "_gen.", ".generated.", "_generated.")
}

// IsLockFile reports whether a package manager writes the file.
func IsLockFile(name string) bool { return lockFiles[path.Base(name)] || path.Ext(name) == ".lock" }

// IsCheckConfig reports whether the file may configure a test runner, a linter, a type checker or coverage.
func IsCheckConfig(name string) bool {
	base := path.Base(name)
	return checkConfigs[base] || source.HasAnyPrefix(base, checkConfigPrefixes...) || strings.HasSuffix(name, ".cargo/config.toml")
}

var testWords = source.SetOf("test tests spec")

// Stem is a file's name without its extensions and the words that mark a test, so a test shares it with its subject.
func Stem(name string) string {
	base, _, _ := strings.Cut(path.Base(name), ".")
	return strings.Join(slices.DeleteFunc(source.Words(base), func(word string) bool { return testWords[word] }), "")
}

// Covers reports whether one of the files, folders or globs includes the path.
func Covers(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		isInside := strings.HasPrefix(name, strings.TrimSuffix(pattern, "/")+"/")
		return pattern == name || isInside || doublestar.MatchUnvalidated(pattern, name)
	})
}
