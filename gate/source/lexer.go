package source

import (
	"strings"
	"unicode/utf8"
)

// Tokens splits content into tokens, leaving out only white space. It accepts any bytes.
func Tokens(lang Language, content []byte) []Token {
	l := lexer{lang: lang, text: string(content)}
	tokens := make([]Token, 0, len(content)/5)
	for at, line := 0, 1; at < len(l.text); {
		if c := l.text[at]; c <= ' ' {
			if c == '\n' {
				line++
			}
			at++
			continue
		}
		kind, end := l.scan(at)
		end = min(end, len(l.text))
		token := Token{Kind: kind, Text: l.text[at:end], Offset: at, Line: line}
		tokens = append(tokens, token)
		line = token.LastLine()
		if kind != Comment {
			l.last = token
		}
		at = end
	}
	return tokens
}

type lexer struct {
	lang Language
	text string
	// last is the last token that is not a comment.
	last Token
	// unclosed holds, by delimiter, the offset up to which none closes, so that no line is searched twice.
	unclosed [128]int
}

func (l *lexer) scan(at int) (Kind, int) {
	c, rest := l.text[at], l.text[at:]
	switch {
	case isLetter(c):
		end := l.skip(at, isWord)
		if stop, ok := l.prefixedString(at, end); ok {
			return String, stop
		}
		return Identifier, end
	case isDigit(c):
		return Number, l.number(at)
	case l.startsLineComment(at):
		return Comment, l.skip(at, func(c byte) bool { return c != '\n' })
	case l.lang != Python && strings.HasPrefix(rest, "/*"):
		return Comment, l.blockComment(at)
	}
	if end, ok := l.literal(at); ok {
		return String, end
	}
	return Operator, at + operatorLength(rest)
}

func (l *lexer) startsLineComment(at int) bool {
	rest := l.text[at:]
	if l.lang == Python {
		return rest[0] == '#'
	}
	isShebang := l.lang == JS && at == 0 && strings.HasPrefix(rest, "#!")
	return isShebang || strings.HasPrefix(rest, "//")
}

func (l *lexer) skip(at int, while func(byte) bool) int {
	for at < len(l.text) && while(l.text[at]) {
		at++
	}
	return at
}

// peek returns 0 past the end.
func (l *lexer) peek(at int) byte {
	if at < len(l.text) {
		return l.text[at]
	}
	return 0
}

func (l *lexer) number(start int) int {
	at := l.skip(start, isWord)
	if l.peek(at) == '.' && isDigit(l.peek(at+1)) {
		at = l.skip(at+1, isWord)
	}
	isHex := toLower(l.peek(start+1)) == 'x'
	endsInExponent := toLower(l.text[at-1]) == 'e' && !isHex
	signFollows := l.peek(at) == '-' || l.peek(at) == '+'
	if endsInExponent && signFollows && isDigit(l.peek(at+1)) {
		at = l.skip(at+1, isWord)
	}
	return at
}

func (l *lexer) blockComment(at int) int {
	depth := 1
	for at += 2; at < len(l.text) && depth > 0; at++ {
		switch {
		case l.text[at] == '*' && l.peek(at+1) == '/':
			depth--
			at++
		case l.lang == Rust && l.text[at] == '/' && l.peek(at+1) == '*':
			depth++
			at++
		}
	}
	return at
}

func operatorLength(rest string) int {
	if len(rest) >= 3 {
		switch rest[:3] {
		case "===", "!==", "...", "..=", "<<=", ">>=", "**=", "//=", "&&=", "||=", "??=":
			return 3
		}
	}
	if len(rest) >= 2 {
		switch rest[:2] {
		case "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
			":=", "=>", "->", "<-", "::", "..", "<<", ">>", "**", "//", "??", "?.":
			return 2
		}
	}
	return 1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isWord(c byte) bool  { return isLetter(c) || isDigit(c) }

// isLetter reports whether a name may start with the byte. Any part of a non-ASCII character may.
func isLetter(c byte) bool {
	isASCIILetter := 'a' <= toLower(c) && toLower(c) <= 'z'
	return isASCIILetter || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// toLower is right only for ASCII letters, and turns nothing else into one.
func toLower(c byte) byte { return c | 0x20 }
