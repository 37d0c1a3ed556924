package coverage

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// guessExecutable lists the lines that a tool would have measured, had it seen the file.
func (f *file) guessExecutable() []int {
	language := source.LanguageOf(f.Path)
	if language == source.Go {
		return f.goStatements()
	}
	var lines []int
	declaring, depth := false, 0
	for line := range byLine(source.Tokens(language, f.After)) {
		if !declaring {
			declaring, depth = declares(line), 0
		}
		if !declaring && (len(line) > 1 || line[0].Kind != source.String) { // a lone string is a docstring
			lines = append(lines, line[0].Line)
		}
		for _, token := range line {
			if token.Kind == source.Operator {
				depth += strings.Count("({[", token.Text) - strings.Count(")}]", token.Text)
			}
		}
		declaring = declaring && (depth > 0 || line[len(line)-1].Text == "=")
	}
	return lines
}

// byLine yields the tokens of each line, without comments.
func byLine(tokens []source.Token) iter.Seq[[]source.Token] {
	tokens = slices.DeleteFunc(tokens, func(token source.Token) bool { return token.Kind == source.Comment })
	return func(yield func([]source.Token) bool) {
		for len(tokens) > 0 {
			end := 1
			for end < len(tokens) && tokens[end].Line == tokens[0].Line {
				end++
			}
			if !yield(tokens[:end]) {
				return
			}
			tokens = tokens[end:]
		}
	}
}

var (
	modifiers    = []string{"export", "pub", "public", "default", "(", "crate", ")"}
	declarations = strings.Fields("import from package use mod type interface declare struct enum trait # @ |")
)

// declares reports whether a line starts an import, a re-export, a type or an annotation.
func declares(line []source.Token) bool {
	exported := line[0].Text == "export"
	for len(line) > 1 && slices.Contains(modifiers, line[0].Text) {
		line = line[1:]
	}
	isUse := len(line) > 1 && slices.Contains([]string{"=", "(", ".", ":"}, line[1].Text)
	return slices.Contains(declarations, line[0].Text) && !isUse || exported && (line[0].Text == "{" || line[0].Text == "*")
}

// goStatements is empty for a file that is not built here, whose absence from a profile says nothing.
func (f *file) goStatements() []int {
	here := build.Default
	here.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.After)), nil }
	built, _ := here.MatchFile(path.Split(f.Path))
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, "", f.After, parser.SkipObjectResolution)
	if err != nil || !built {
		return nil
	}
	var lines []int
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			lines = append(lines, positions.PositionFor(node.Pos(), false).Line)
		}
		return true
	})
	return lines
}
