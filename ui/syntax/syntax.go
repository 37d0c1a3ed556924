// Package syntax finds the colours of source lines, with chroma. A language's rules
// are read and compiled when a file first needs them.
package syntax

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"loopgate/themes"
	"loopgate/ui/paint"
)

// Colours returns the coloured stretches of each line. It is slow: call it off the update loop.
func Colours(file string, lines []string) (colours [][]paint.Range) {
	colours = make([][]paint.Range, len(lines))
	lexer := lexers.Match(path.Base(file))
	if lexer == nil {
		return colours
	}
	tokens, err := lexer.Tokenise(strings.Join(lines, "\n") + "\n")
	if err != nil {
		return colours
	}
	// chroma panics when it cannot go on, as when a pattern times out. The rest then stays plain.
	defer func() { _ = recover() }()
	line, offset := 0, 0
	for token := range tokens {
		role := roleOf(token.Type)
		for piece := range strings.Lines(token.Value) {
			piece, endsLine := strings.CutSuffix(piece, "\n")
			if role != themes.Text && piece != "" && line < len(lines) {
				colours[line] = append(colours[line], paint.Range{From: offset, To: offset + len(piece), Role: role})
			}
			offset += len(piece)
			if endsLine {
				line, offset = line+1, 0
			}
		}
	}
	return colours
}

func roleOf(token chroma.TokenType) themes.Role {
	switch token {
	case chroma.KeywordType, chroma.NameClass, chroma.NameBuiltin, chroma.NameAttribute:
		return themes.Type
	case chroma.NameFunction, chroma.NameDecorator, chroma.NameTag, chroma.GenericHeading, chroma.GenericSubheading:
		return themes.Function
	case chroma.KeywordConstant, chroma.NameConstant:
		return themes.Number
	case chroma.OperatorWord, chroma.CommentPreproc:
		return themes.Keyword
	}
	switch {
	case token.InCategory(chroma.Keyword):
		return themes.Keyword
	case token.InCategory(chroma.Comment):
		return themes.Comment
	case token.InSubCategory(chroma.LiteralString):
		return themes.String
	case token.InSubCategory(chroma.LiteralNumber):
		return themes.Number
	}
	return themes.Text
}
