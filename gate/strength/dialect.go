package strength

import (
	"bytes"
	"path"
	"strings"

	"loopgate/gate/source"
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
	bash      // sh and bash
	otherCode // other code, whose only mutants are hunks undone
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
		return bash
	case "":
		return scriptDialect(content)
	}
	if source.IsCode(file) {
		return otherCode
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
			return bash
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
	case python, hashed, bash:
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

// hasCharacters reports whether single quotes hold a character, and not a string.
func (d dialect) hasCharacters() bool { return !d.isJS() && d != python && d != hashed }
