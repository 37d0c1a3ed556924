package coverage

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path"

	"loopgate/gate/source"
)

// guessExecutable lists the lines that a tool would have measured, had it seen the file.
func (f *file) guessExecutable() []int {
	if f.parsed.Language == source.Go {
		return f.goStatements()
	}
	var numbers []int
	lines := f.parsed.Tokens.Lines()
	for len(lines) > 0 {
		line := lines[0]
		if startsDeclaration(line) {
			lines = afterDeclaration(lines)
			continue
		}
		isDocstring := len(line) == 1 && line[0].IsString()
		if !isDocstring {
			numbers = append(numbers, line[0].Line)
		}
		lines = lines[1:]
	}
	return numbers
}

// afterDeclaration drops the lines of the declaration that starts on the first one.
// It goes on while one of its brackets is open, and after a line that ends in "=".
func afterDeclaration(lines []source.Run) []source.Run {
	end := 0 // the index after the last bracket that the declaration has opened
	for i, line := range lines {
		for _, token := range line {
			end = max(end, token.Index+token.Size)
		}
		if last := line.Last(); end == last.Index+1 && last.Text != "=" {
			return lines[i+1:]
		}
	}
	return nil
}

var (
	modifiers           = source.SetOf("export pub public default ( crate )")
	declarationKeywords = source.SetOf("import from package use mod type interface declare struct enum trait # @ |")
)

// startsDeclaration reports whether a line starts an import, a re-export, a type or an annotation.
func startsDeclaration(line source.Run) bool {
	exported := line.Is(0, "export")
	for len(line) > 1 && modifiers[line.Text(0)] {
		line = line[1:]
	}
	if exported && line.Is(0, "{", "*") {
		return true
	}
	isVariable := line.Is(1, "=", "(", ".", ":")
	return declarationKeywords[line.Text(0)] && !isVariable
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
