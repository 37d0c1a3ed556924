package strength

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// dialect is a family of languages that take the same mutants.
type dialect int

const (
	notCode dialect = iota
	golang
	python
	javaScript
	typeScript
	rust
	java      // and C#
	clang     // C, C++, Objective-C
	braced    // other languages with braces, such as Kotlin, Swift and PHP
	hashed    // other languages whose comments start with #, such as Ruby
	shell     // sh and bash
	undoAlone // code of which only hunks are undone
)

func dialectOf(file string, content []byte) dialect {
	switch path.Ext(file) {
	case ".go":
		return golang
	case ".py":
		return python
	case ".js", ".jsx", ".mjs", ".cjs":
		return javaScript
	case ".ts", ".tsx", ".mts", ".cts":
		return typeScript
	case ".rs":
		return rust
	case ".java", ".cs":
		return java
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".mm":
		return clang
	case ".kt", ".scala", ".groovy", ".swift", ".dart", ".php", ".zig":
		return braced
	case ".rb", ".pl", ".pm", ".r", ".R", ".jl", ".ex", ".nim":
		return hashed
	case ".sh", ".bash":
		return shell
	case "":
		return scriptDialect(content)
	}
	if source.IsCode(file) {
		return undoAlone
	}
	return notCode
}

func scriptDialect(content []byte) dialect {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	if !bytes.HasPrefix(first, []byte("#!")) {
		return notCode
	}
	for word := range strings.FieldsSeq(string(first)) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "sh", "bash", "dash":
			return shell
		case "python":
			return python
		case "node":
			return javaScript
		}
	}
	return notCode
}

// lexer is the known language whose comments and strings look most like the dialect's.
func (d dialect) lexer() source.Language {
	switch d {
	case golang:
		return source.Go
	case python, hashed, shell:
		return source.Python
	case javaScript, typeScript:
		return source.JS
	case rust:
		return source.Rust
	}
	return source.Java
}

func (d dialect) isJS() bool { return d == javaScript || d == typeScript }

// needsSemicolon is false where the end of a line can end a statement.
func (d dialect) needsSemicolon() bool { return d == rust || d == java || d == clang }

// Guardable reports whether a change is to code that tests are meant to guard:
// not tests themselves, samples, tool settings, type declarations or generated code.
func Guardable(change state.FileChange) bool {
	if change.Status == state.Deleted || len(change.After) == 0 || change.NewMode == "120000" {
		return false
	}
	name, head := path.Base(change.Path), change.After[:min(len(change.After), 1000)]
	aside := slices.ContainsFunc(strings.Split(path.Dir(change.Path), "/"), func(dir string) bool {
		return oneOf(dir, "vendor node_modules third_party dist docs examples benches .github .devcontainer .husky .storybook")
	})
	unguardable := slices.ContainsFunc([]string{".d.ts", ".d.mts", ".pyi", ".min.", ".stories.", ".gradle"}, func(part string) bool {
		return strings.Contains(name, part)
	}) || strings.Contains(name, ".config.") && !strings.Contains("/"+change.Path, "/src/")
	generated := bytes.Contains(head, []byte("DO NOT EDIT")) || bytes.Contains(head, []byte("@generated"))
	return !aside && !unguardable && !generated && !oneOf(change.Path, "setup.py noxfile.py build.rs") && name[0] != '.' && !source.IsTest(change.Path)
}

func oneOf(word, words string) bool {
	if word == "" || !strings.Contains(words, word) {
		return false
	}
	for known := range strings.FieldsSeq(words) {
		if known == word {
			return true
		}
	}
	return false
}
