// Package text makes outside text safe to draw. Whatever an agent, a test or a
// file says, no control sequence of theirs reaches the terminal.
package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const tab = "    "

// escapes matches whole CSI sequences and terminated OSC strings. Any other
// escape character is shown, so that it cannot hide the text after it.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)
})

// Clean keeps newlines, drops colours and other whole escape sequences, turns
// tabs into spaces and makes every other control character visible.
func Clean(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapes().ReplaceAllString(s, "")
	}
	return show(strings.ReplaceAll(s, "\r\n", "\n"), true)
}

// Line is Clean on one line: each run of white space becomes one space.
func Line(s string) string {
	return strings.Join(strings.Fields(Clean(s)), " ")
}

// Code drops nothing, as suits a line of a file under review: escape
// sequences and newlines are made visible like any other control.
func Code(s string) string { return show(s, false) }

func show(s string, keepNewlines bool) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return unsafe(r) && (r != '\n' || !keepNewlines) }) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		switch {
		case r == '\t':
			out.WriteString(tab)
		case !unsafe(r) || r == '\n' && keepNewlines:
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r)
		case r == 0x7f:
			out.WriteRune('␡')
		default:
			out.WriteRune(utf8.RuneError)
		}
	}
	return out.String()
}

// unsafe covers controls, invalid UTF-8, and the characters that reorder or break a line.
func unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Head returns at most n bytes of s, and never part of a character.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for back := 0; back < utf8.UTFMax-1 && n > 0 && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return s[:n]
}
