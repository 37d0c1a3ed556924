package syntax_test

import (
	"slices"
	"testing"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/syntax"
)

func TestACommentIsColouredOnEachOfItsLines(t *testing.T) {
	lines := []string{"/* one", "two */ x"}
	for _, file := range []string{"a.go", "src/a.ts", "a.rs", "a.css"} {
		want := paint.Range{From: 0, To: len("two */"), Role: themes.Comment}
		colours := syntax.Colours(file, lines)[1]
		if len(colours) == 0 || colours[0].From != want.From || colours[0].Role != want.Role {
			t.Errorf("%s: got %v, want %v", file, colours, want)
		}
	}
	if colours := syntax.Colours("a.unknown", lines); len(colours) != len(lines) || colours[0] != nil {
		t.Errorf("an unknown language has %v", colours)
	}
}

func TestALexerThatFailsLeavesTheRestPlain(t *testing.T) {
	lexers.Register(chroma.MustNewLexer(&chroma.Config{Name: "failing", Filenames: []string{"*.failing"}}, func() chroma.Rules {
		return chroma.Rules{"root": {
			{Pattern: `if\n`, Type: chroma.Keyword},
			{Pattern: `.`, Type: chroma.Text, Mutator: chroma.MutatorFunc(func(*chroma.LexerState) error { panic("timed out") })},
		}}
	}))
	colours := syntax.Colours("a.failing", []string{"if", "x"})
	if !slices.Equal(colours[0], []paint.Range{{To: 2, Role: themes.Keyword}}) || colours[1] != nil {
		t.Errorf("got %v", colours)
	}
}
