package source

import (
	"strings"
	"unicode/utf8"
)

// literal finds the end of the string, character or regular expression that starts at the offset.
func (l *lexer) literal(at int) (int, bool) {
	c, rest := l.text[at], l.text[at:]
	hasTripleQuotes := l.lang == Python || l.lang == Java
	switch {
	case c == '`' && l.lang == Go:
		return l.until(at+1, "`", false), true
	case c == '`' && l.lang == JS:
		return l.template(at), true
	case c == '/' && l.lang == JS && l.expectsValue():
		end, ok := l.oneLine(at)
		return l.skip(end, isLetter), ok
	case c != '"' && c != '\'':
		return 0, false
	case hasTripleQuotes && HasAnyPrefix(rest, `"""`, "'''"):
		return l.until(at+3, rest[:3], true), true
	case l.lang == Rust && c == '"':
		return l.until(at+1, `"`, true), true
	case l.lang == Rust && l.peek(at+1) != '\\':
		_, size := utf8.DecodeRuneInString(rest[1:])
		return at + size + 2, l.peek(at+size+1) == '\'' // otherwise a lifetime
	}
	return l.oneLine(at)
}

// prefixedString reads strings such as f"…" and r#"…"#, whose prefix lies between start and at.
func (l *lexer) prefixedString(start, at int) (int, bool) {
	prefix := l.text[start:at]
	mayBeQuoted := strings.IndexByte(`"'#`, l.peek(at)) >= 0
	if len(prefix) > 2 || !mayBeQuoted {
		return 0, false
	}
	switch l.lang {
	case Python:
		if strings.Trim(prefix, "rbfutRBFUT") == "" {
			return l.literal(at)
		}
	case Rust:
		switch prefix {
		case "r", "br", "cr":
			return l.rustRawString(at)
		case "b", "c":
			return l.literal(at)
		}
	}
	return 0, false
}

// rustRawString reads a string that ends with as many "#" as it starts with.
func (l *lexer) rustRawString(at int) (int, bool) {
	quote := l.skip(at, func(c byte) bool { return c == '#' })
	if l.peek(quote) != '"' {
		return 0, false
	}
	return l.until(quote+1, `"`+l.text[at:quote], false), true
}

// until returns the offset after the closing delimiter, or the end of the text.
func (l *lexer) until(at int, closer string, escapes bool) int {
	for ; at < len(l.text); at++ {
		if escapes && l.text[at] == '\\' {
			at++
		} else if l.text[at] == closer[0] && strings.HasPrefix(l.text[at:], closer) {
			return at + len(closer)
		}
	}
	return len(l.text)
}

// oneLine reads a literal that must close on its line. An apostrophe in JSX text does not.
func (l *lexer) oneLine(start int) (int, bool) {
	delimiter, inClass := l.text[start], false
	if start < l.unclosed[delimiter] {
		return 0, false
	}
	at := start + 1
	for ; at < len(l.text) && l.text[at] != '\n'; at++ {
		c := l.text[at]
		switch {
		case c == '\\':
			at++
		case delimiter == '/' && c == '[':
			inClass = true
		case c == ']':
			inClass = false
		case c == delimiter && !inClass:
			return at + 1, true
		}
	}
	l.unclosed[delimiter] = at
	return 0, false
}

// template reads a JavaScript template as one token, with whatever it interpolates.
func (l *lexer) template(at int) int {
	open := []byte{'`'}
	for at++; at < len(l.text) && len(open) > 0; at++ {
		c, inText := l.text[at], open[len(open)-1] == '`'
		switch {
		case c == '\\':
			at++
		case inText && c == '$' && l.peek(at+1) == '{':
			open = append(open, '{')
			at++
		case inText && c == '`', !inText && c == '}':
			open = open[:len(open)-1]
		case inText:
		case c == '`' || c == '{':
			open = append(open, c)
		case c == '"' || c == '\'':
			if end, ok := l.oneLine(at); ok {
				at = end - 1
			}
		}
	}
	return at
}

// expectsValue tells a slash that opens a regular expression from one that divides or closes a tag.
func (l *lexer) expectsValue() bool {
	switch l.last.Text {
	case "", "return", "typeof", "case", "in", "of", "yield", "await", "else":
		return true
	case ")", "]", "}", "<", "++", "--":
		return false
	}
	return l.last.Kind == Operator
}
