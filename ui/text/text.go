// Package text makes outside text safe to draw. Whatever an agent, a test or a
// file says, no control sequence of theirs reaches the terminal.
// It also gives times and costs in the few cells that a screen has for them.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"loopgate/state/lazy"
	"loopgate/state/words"
)

const (
	tab = "    "
	del = 0x7f
)

// escapes matches whole CSI sequences and terminated OSC strings. Any other
// escape character is shown, so that it cannot hide the text after it.
var escapes = lazy.Regexp(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// Clean keeps newlines, drops colours and other whole escape sequences, turns
// tabs into spaces and makes every other control character visible.
func Clean(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapes().ReplaceAllString(s, "")
	}
	return spellOut(strings.ReplaceAll(s, "\r\n", "\n"), true)
}

// Line is Clean on one line: each run of white space becomes one space.
func Line(s string) string { return words.OneLine(Clean(s)) }

// Code drops nothing, as suits a line of a file under review: escape
// sequences and newlines are made visible like any other control.
func Code(s string) string { return spellOut(s, false) }

// spellOut replaces each unsafe character by one that can be seen.
func spellOut(s string, keepNewlines bool) string {
	replaced := func(r rune) bool {
		if r == '\n' {
			return !keepNewlines
		}
		return unsafe(r)
	}
	if !strings.ContainsFunc(s, replaced) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		switch {
		case !replaced(r):
			out.WriteRune(r)
		case r == '\t':
			out.WriteString(tab)
		case r < ' ':
			out.WriteRune('␀' + r) // Unicode has a picture for each, in the same order
		case r == del:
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
		return r < ' ' || r == del
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Head returns at most n bytes of s, and never part of a character.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	earliest := max(n-(utf8.UTFMax-1), 0) // in invalid text there may be no start of a character
	for n > earliest && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}
