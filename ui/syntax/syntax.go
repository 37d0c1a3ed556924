// Package syntax finds the colours of source lines.
package syntax

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"loopgate/themes"
	"loopgate/ui/paint"
)

// Colours returns the coloured stretches of each line. It is slow: call it off the update loop.
func Colours(file string, lines []string) [][]paint.Range {
	colours := make([][]paint.Range, len(lines))
	lexer := lexers.Match(path.Base(file))
	if lexer == nil {
		return colours
	}
	tokens, err := lexer.Tokenise(nil, strings.Join(lines, "\n")+"\n")
	if err != nil {
		return colours
	}
	line, at := 0, 0
	for token := range tokens.Stdlib() {
		role := roleOf(token.Type)
		for piece := range strings.Lines(token.Value) {
			piece, ends := strings.CutSuffix(piece, "\n")
			if role != themes.Text && piece != "" && line < len(lines) {
				colours[line] = append(colours[line], paint.Range{From: at, To: at + len(piece), Role: role})
			}
			if at += len(piece); ends {
				line, at = line+1, 0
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
