package text_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"loopgate/ui/text"
)

func TestOutsideTextStaysText(t *testing.T) {
	for _, c := range []struct{ in, clean, line, code string }{
		{"a\r\n\tb", "a\n    b", "a b", "a␍␊    b"},
		{"\x1b[31mred\x1b[0m", "red", "red", "␛[31mred␛[0m"},
		{"\x1b]0;title\x07x", "x", "x", "␛]0;title␇x"},
		{"\x1b]never ends", "␛]never ends", "␛]never ends", "␛]never ends"},
		{"10%\r20%\b", "10%␍20%␈", "10%␍20%␈", "10%␍20%␈"},
		{"\xff\u009b\u202e中文👍", "���中文👍", "���中文👍", "���中文👍"},
	} {
		if clean, line, code := text.Clean(c.in), text.Line(c.in), text.Code(c.in); clean != c.clean || line != c.line || code != c.code {
			t.Errorf("%q gave %q, %q and %q; want %q, %q and %q", c.in, clean, line, code, c.clean, c.line, c.code)
		}
	}
}

func TestNoControlSurvives(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b", "[", "]", "m", "\x07", "\x9b", "\xc2", "\r", "\n"}))
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		for _, out := range []string{strings.ReplaceAll(text.Clean(in), "\n", ""), text.Line(in), text.Code(in)} {
			if !utf8.ValidString(out) || strings.ContainsFunc(out, unicode.IsControl) {
				t.Fatalf("%q gave %q", in, out)
			}
		}
	})
}
