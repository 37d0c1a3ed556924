package shell

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

func mustParse(t *testing.T, script string) []*syntax.CallExpr {
	t.Helper()
	file, err := Parse(script)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(Calls(file))
}

func TestCallsAreFoundAtAnyDepth(t *testing.T) {
	script := `x=1; y=$(date -u); if [[ -n $x ]]; then A=b go test "./$y" | tee 'a log'; fi`
	var got []string
	for _, call := range mustParse(t, script) {
		got = append(got, strings.Join(Words(call.Args, Placeholder("?")), ","))
	}
	if want := []string{"date,-u", "go,test,./?", "tee,a log"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWordIsReadThreeWays(t *testing.T) {
	for _, c := range []struct{ source, word, value string }{
		{`a"b c"'d'`, "ab cd", "ab cd"},
		{`a\ b`, `a\ b`, "a b"},
		{`"$dir"/x`, "?/x", "/x"},
		{`$(pwd)/x`, "?/x", ""},
	} {
		word := mustParse(t, c.source)[0].Args[0]
		got := []string{Source(c.source, word), Word(word, Placeholder("?")), Value(word)}
		if want := []string{c.source, c.word, c.value}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestQuotedTextIsStableAndReadsBack(t *testing.T) {
	for _, c := range []struct{ text, always, ifNeeded string }{
		{"", "''", "''"},
		{"./é_1.go", "'./é_1.go'", "./é_1.go"},
		{"$a b", "'$a b'", "'$a b'"},
		{"it's", `'it'\''s'`, `'it'\''s'`},
	} {
		got := []string{Quote(c.text), QuoteIfNeeded(c.text)}
		if want := []string{c.always, c.ifNeeded}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if back := Value(mustParse(t, c.always)[0].Args[0]); back != c.text {
			t.Errorf("%s reads back as %q", c.always, back)
		}
	}
}

func TestRoughSplittingLooksInsideQuotes(t *testing.T) {
	text := `concurrently "tsc -w" && (jest`
	if got, want := RoughWords(text), []string{"concurrently", "tsc", "-w", "jest"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := RoughCommands(text), []string{`concurrently "tsc -w" `, " (jest"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
