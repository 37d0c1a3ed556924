package source

import (
	"path"
	"slices"
	"strings"
)

// Language is a language that Tokens reads.
type Language string

// The languages. JS stands for TypeScript and JSX too.
const (
	None   Language = ""
	Go     Language = "go"
	Python Language = "python"
	JS     Language = "js"
	Rust   Language = "rust"
	Java   Language = "java"
)

// LanguageOf returns the language of the file at a slash-separated path.
func LanguageOf(file string) Language {
	switch path.Ext(file) {
	case ".go":
		return Go
	case ".py", ".pyi":
		return Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return JS
	case ".rs":
		return Rust
	case ".java":
		return Java
	}
	return None
}

// IsCode reports whether the file is source in any common language, shell included.
func IsCode(file string) bool {
	switch path.Ext(file) {
	case ".sh", ".bash", ".zsh", ".fish", ".bats", ".ps1", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".mm",
		".cs", ".fs", ".kt", ".kts", ".scala", ".groovy", ".clj", ".swift", ".dart", ".rb", ".php", ".pl", ".pm",
		".lua", ".r", ".R", ".jl", ".ex", ".exs", ".erl", ".hs", ".ml", ".elm", ".zig", ".nim", ".sql",
		".vue", ".svelte", ".astro":
		return true
	}
	return LanguageOf(file) != None
}

var (
	testFolders = SetOf(`test tests Tests testdata test_data test-data __tests__ __test__ __snapshots__ __mocks__ __fixtures__
		e2e cypress integration_tests integration-tests unit_tests`)
	// gradleTestFolders count only directly under src.
	gradleTestFolders = SetOf("testFixtures androidTest integrationTest commonTest jvmTest functionalTest")
)

// IsTest reports whether the file is a test, a test's helper, its data, or a saved probe.
func IsTest(file string) bool {
	isSavedProbe := path.Dir(file) == ".loopgate/probes" && path.Ext(file) == ".toml"
	if isSavedProbe || isTestName(path.Base(file)) {
		return true
	}
	folders := strings.Split(path.Dir(file), "/")
	for i, folder := range folders {
		isUnderSrc := i > 0 && folders[i-1] == "src"
		switch {
		case isUnderSrc && folder == "main":
			return false // Maven's product tree, where a package may be called "test"
		case isUnderSrc && gradleTestFolders[folder], testFolders[folder], HasAnySuffix(folder, ".Tests", "-snapshots"):
			return true
		}
	}
	// Elsewhere a spec folder holds documents; in RSpec it holds Ruby.
	return path.Ext(file) == ".rb" && slices.Contains(folders, "spec")
}

func isTestName(name string) bool {
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	switch ext {
	case ".snap", ".golden", ".ambr", ".bats":
		return true
	case ".go":
		return strings.HasSuffix(stem, "_test")
	case ".py":
		return stem == "conftest" || stem == "tests" || strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test")
	case ".rs":
		return stem == "tests" || HasAnySuffix(stem, "_test", "_tests")
	case ".java", ".kt", ".scala", ".cs", ".php", ".swift":
		// These keep their tests in folders; ABTest.java and SpeedTest.java are products.
		return false
	}
	switch {
	case LanguageOf(name) == JS:
		return stem == "test" || stem == "setupTests" ||
			HasAnySuffix(stem, ".test", ".spec", ".test-d", ".cy", ".e2e", ".e2e-spec", "_test", "_spec")
	case strings.HasSuffix(stem, ".golden"):
		return true
	case IsCode(name):
		return strings.HasPrefix(stem, "test_") || HasAnySuffix(stem, "_test", "_spec", ".test", ".spec", "_unittest")
	}
	return false
}
