package source

import "strings"

// Kind is the sort of a token.
type Kind uint8

// The kinds. Keywords are identifiers; characters and regular expressions are strings.
const (
	Identifier Kind = iota + 1
	Number
	String
	Comment
	Operator // punctuation too
)

// Token is a piece of source. As the lexer gives it, Text is exactly the bytes from Offset, quotes included.
type Token struct {
	Text   string
	Offset int
	// end is set where the token does not cover just the bytes of its Text.
	end int
	// Line is where the token starts, from 1.
	Line int

	// Index is the token's place in its Code. It, Parent and Size are set only on the tokens of a Code.
	Index int
	// Parent is the index of the opening bracket around the token, or -1. A closing bracket is inside its own pair.
	Parent int
	// Size is 1, or for an opening bracket the number of tokens up to and with its partner.
	Size int

	Kind Kind
	// Implied is set on a brace or semicolon that only the layout gives. It covers no bytes.
	Implied bool
	// Changed is for a reader of diffs to set, on the tokens of added or removed lines.
	Changed bool
}

// End is the offset that follows the token.
func (t Token) End() int {
	if t.end > 0 {
		return t.end
	}
	return t.Offset + len(t.Text)
}

// Through returns the token, set to cover the bytes up to the end of last, whatever Text it is then given.
func (t Token) Through(last Token) Token {
	t.end = last.End()
	return t
}

// LastLine is the line on which the token ends.
func (t Token) LastLine() int {
	if t.Kind == String || t.Kind == Comment {
		return t.Line + strings.Count(t.Text, "\n")
	}
	return t.Line
}

// IsName reports whether the token is an identifier or a keyword.
func (t Token) IsName() bool { return t.Kind == Identifier }

// IsString reports whether the token is a string, a character or a regular expression.
func (t Token) IsString() bool { return t.Kind == String }

// IsLiteral reports whether the token is a string or a number.
func (t Token) IsLiteral() bool { return t.Kind == String || t.Kind == Number }

// Opens reports whether the token is an opening bracket.
func (t Token) Opens() bool { return t.Text == "(" || t.Text == "[" || t.Text == "{" }

// Closes reports whether the token is a closing bracket.
func (t Token) Closes() bool { return t.Text == ")" || t.Text == "]" || t.Text == "}" }

// Interpolates reports whether the token is a JavaScript template or a Python f-string that holds an expression.
func (t Token) Interpolates() bool {
	if t.Kind != String {
		return false
	}
	switch t.Text[0] {
	case '`':
		return strings.Contains(t.Text, "${")
	case 'f', 'F':
		return strings.Contains(t.Text, "{")
	}
	return false
}
