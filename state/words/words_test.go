package words_test

import (
	"strings"
	"testing"

	"loopgate/state/words"
)

func TestPhrases(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{words.Plural(1, "case"), "1 case"},
		{words.Plural(0, "criterion"), "0 criteria"},
		{words.List([]string{"a", "b", "c", "d", "e"}), "a, b, c and 2 more"},
		{words.OneLine(" a\n\t b "), "a b"},
		{strings.Join(words.Lines("a\r\n\nb\n"), "|"), "a||b"},
		{words.Capitalize("école"), "École"},
		{words.Capitalize(""), ""},
		{words.Clip("中  文", 4), "中  文"},
		{words.Clip("中  文", 3), "中  …"},
		{words.Truncate("中  文 字", 4), "中 文…"},
		{words.At("a.go", 0), "a.go"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
