package source_test

import (
	"strings"
	"testing"

	"loopgate/gate/source"
)

func normalize(lang source.Language, text string) *source.Code {
	return source.Normalize(lang, text, source.Tokens(lang, []byte(text)))
}

func spaced(r source.Run) string {
	var texts []string
	for _, t := range r {
		texts = append(texts, t.Text)
	}
	return strings.Join(texts, " ")
}

func TestParsePairsBrackets(t *testing.T) {
	for text, want := range map[string]struct {
		afterGroup int
		balanced   bool
	}{
		"f(a, [b],) // )\ng": {9, true},
		"f(a]":               {4, false},
		"f(a":                {4, false},
		"f())":               {3, false},
	} {
		c := source.Parse(source.JS, []byte(text))
		if got := c.Tokens.Next(1); got != want.afterGroup || c.Balanced != want.balanced {
			t.Errorf("%q: the group ends at %d, balanced %v", text, got, c.Balanced)
		}
	}
}

func TestIndentedBlockEnd(t *testing.T) {
	c := source.Parse(source.Python, []byte("def f():\n  a = (\n1)\n  b = \\\n2\nafter"))
	if got := c.Tokens.Text(c.IndentedBlockEnd(1)); got != "after" {
		t.Errorf("the block ends before %q", got)
	}
}

func TestNormalizeGivesOneForm(t *testing.T) {
	for _, c := range []struct {
		lang             source.Language
		text, want, body string
	}{
		{source.Python, "def f(a):\n  if a:\n    g(a,)\n  return 1\nh()", "def f ( a ) { if a { g ( a ) } ; return 1 } ; h ( )", "if a { g ( a ) } ; return 1"},
		{source.Go, "func (r R) f() {\n\ta++\n\tb(\n\t\t1,\n\t)\n}", "func ( r R ) f ( ) { a ++ ; b ( 1 ) }", "a ++ ; b ( 1 )"},
		{source.JS, "f = a => a + 1\nif (b)\n  c()", "f = a => a + 1 ; if ( b ) c ( )", "a + 1"},
		{source.Java, "int f() throws E { a(); ", "int f ( ) throws E { a ( ) }", "a ( )"},
	} {
		code := normalize(c.lang, c.text)
		if got := spaced(code.Tokens); got != c.want {
			t.Errorf("%q became %q", c.text, got)
		}
		if f := code.FunctionsByName()["f"]; f == nil || spaced(f.Body) != c.body {
			t.Errorf("%q: the function is %v", c.text, f)
		}
	}
}

func TestMatch(t *testing.T) {
	run := normalize(source.JS, `it.skip("A Name", [1, 2]); b`).Tokens
	for phrase, want := range map[string]bool{
		"it/test . skip (":       true,
		"it . only":              false,
		"NAME . ONE ( STRING":    true,
		"it . skip ANY ; b":      true,
		"it . skip ONE ;":        false,
		"it … ~name , [ NUMBER":  true,
		"it … b":                 false,
		"it . skip ANY ; b NAME": false,
	} {
		if got := run.StartsWith(phrase); got != want {
			t.Errorf("%q: got %v", phrase, got)
		}
	}
	if !run.EndsWith(") ; b") || !source.NewPattern("x", "skip (").In(run) {
		t.Error("a phrase that is there was not found")
	}
}
