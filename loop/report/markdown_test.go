package report

import (
	"strings"
	"testing"

	"loopgate/state"
)

func TestOutsideTextIsEscapedInMarkdown(t *testing.T) {
	for text, want := range map[string]escaped{
		"a plain sentence, with snake_case and 12:30": "a plain sentence, with snake_case and 12:30",
		"<img src=x> [a](b) ![c](d) &amp;":            `\<img src=x> \[a](b) !\[c](d) \&amp;`,
		"*a* _b_ __c__ ~d~ `e` \\":                    "\\*a\\* \\_b\\_ \\_\\_c\\_\\_ \\~d\\~ \\`e\\` \\\\",
		"ask @ada (@org/team), fixes #12 or GH-3":     "ask `@ada` `(@org/team),` fixes `#12` or `GH-3`",
		"see https://x.test www.x.test :tada: :100:":  "see `https://x.test` `www.x.test` `:tada:` `:100:`",
		"`@ada` $x$ $5":                               "`` `@ada` `` `$x$` \\$5",
		"one\n\n# two":                                "one # two",
	} {
		if got := escape(text); got != want {
			t.Errorf("%q\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestOutsideTextKeepsToItsItemCellAndBlock(t *testing.T) {
	var m markdown
	m.bullet(escape("# no heading"))
	m.bullet(escape("1. no list"))
	m.bullet(escape("50% is fine"))
	m.row(escape("a|b"), code("c|d"))
	m.line("%s\n%s", code("e | f"), block("```\n@ada"))
	want := "- \\# no heading\n- 1\\. no list\n- 50% is fine\n| a\\|b | `c\\|d` |\n`e | f`\n````text\n```\n@ada\n````\n"
	if m.String() != want {
		t.Errorf("got  %q\nwant %q", m.String(), want)
	}
}

func TestHiddenCharactersAreSpelledOut(t *testing.T) {
	if got, want := visible("a\x1b[31m\u202eb\r\n\t日\xff"), "a‹U+001B›[31m‹U+202E›b\n\t日\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheSummaryFitsAPullRequest(t *testing.T) {
	long := strings.Repeat("*", 5000)
	var items []item
	var files []file
	for range 1000 {
		items, files = append(items, item{Text: long, Where: long}), append(files, file{Path: long})
	}
	text := summarize(&content{
		Result: &state.Result{Status: state.StatusFail, Answer: long, ChangedFiles: len(files)}, Goals: []item{{Text: long}, {Text: long}},
		OpenReasons: items, AcceptedReasons: items, LookFirst: items, Gaps: items, Diff: diffSection{Files: files},
	})
	if len(text) > 65_536 || !strings.HasPrefix(text, "## ✗ FAIL") {
		t.Errorf("the summary has %d bytes, and begins %.20q", len(text), text)
	}
}
