package paint_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"loopgate/themes"
	"loopgate/ui/paint"
)

var awkward = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.SampledFrom([]string{
		"word", " ", "  ", "\t", "\n", "\r", "中文没有空格", "👍", "👍🏽", "👨‍👩‍👧", "❤️", "🇩🇪", "1️⃣", "e\u0301", "\u200b", "한국어", "हिन्दी",
		"\xff", "\x1b[2J", "\x1b", "─", "──", strings.Repeat("x", 50),
	})
	return strings.Join(rapid.SliceOfN(piece, 0, 20).Draw(t, "pieces"), "")
})

func plainly(rows ...paint.Line) []string {
	return strings.Split(ansi.Strip(paint.NewPainter(themes.Theme{}, colorprofile.ASCII, false).Render(rows)), "\n")
}

func TestABoxIsAsWideAsAskedWhicheverWayATerminalMeasures(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(4, 60).Draw(t, "width"), rapid.IntRange(2, 12).Draw(t, "height")
		text := paint.Plain(awkward.Draw(t, "text"))
		box := paint.Box{Title: text, Note: text, Foot: text}
		rows := plainly(box.Draw(append(text.Wrap(width-paint.Margins), text), width, height)...)
		if len(rows) != height {
			t.Fatalf("%d rows, want %d", len(rows), height)
		}
		for _, row := range rows {
			if ansi.StringWidth(row) != width || ansi.StringWidthWc(row) != width {
				t.Fatalf("%q is %d or %d wide, want %d", row, ansi.StringWidth(row), ansi.StringWidthWc(row), width)
			}
		}
	})
}

// Lip Gloss pads all rows to the widest, so one row that it measured differently would widen the whole box.
func TestLipGlossMeasuresAnyTextAsALineDoes(t *testing.T) {
	letters := rapid.RuneFrom([]rune("a 1#─👍🏽🇩\u200d\ufe0f\u20e3"), unicode.Mn, unicode.Mc, unicode.Cf, unicode.So, unicode.Devanagari, unicode.Hangul)
	rapid.Check(t, func(t *rapid.T) {
		var text paint.Line
		for _, s := range rapid.SliceOfN(rapid.StringOfN(letters, 0, 6, -1), 1, 4).Draw(t, "spans") {
			text = paint.Cat(text, paint.Plain(s))
		}
		width := rapid.IntRange(4, 30).Draw(t, "width")
		box := paint.Box{Title: text, Foot: text, Thumb: [2]int{0, 1}}.Draw([]paint.Line{text}, width, 4)
		for _, row := range paint.Beside(box, box) {
			if row.Width() != 2*width {
				t.Fatalf("%+q is %d wide, want %d", row, row.Width(), 2*width)
			}
		}
	})
}

func TestWrappingLosesOnlyWhiteSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := paint.Plain(awkward.Draw(t, "text")), rapid.IntRange(2, 40).Draw(t, "width")
		var kept strings.Builder
		for _, row := range text.Wrap(width) {
			kept.WriteString(row.String())
			if row.Width() > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
		squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
		if squeeze(kept.String()) != squeeze(text.String()) {
			t.Fatalf("%q became %q", text, kept.String())
		}
	})
}

func TestWrapBreaksAtWordsAndInsideChinese(t *testing.T) {
	got := strings.Join(plainly(paint.Plain("the gate is red\na 这个句子里没有空格").Wrap(11)...), "|")
	if want := "the gate is|red|a 这个句子|里没有空格"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASCIIModeLeavesAFileAlone(t *testing.T) {
	line := paint.Cat(paint.Plain("╭─ ✓ ✗ → ▸ ┬ "+paint.Spinner(2)), paint.Code(" a→b"))
	if got, want := paint.NewPainter(themes.Theme{}, colorprofile.ASCII, true).Render([]paint.Line{line}), "+- + x > > + - a→b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStylesSurviveLipGloss(t *testing.T) {
	pair, err := themes.Load("dark", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	painter := paint.NewPainter(pair.Dark, colorprofile.TrueColor, true)
	left := paint.Cat(paint.Badge(themes.Bad, "→ m"), paint.Plain("[38;5;1m"), paint.Code("→").Bold())
	right := paint.Cat(paint.Code("→\x1b[1m").On(themes.Added), paint.In(themes.Type, "→"))
	got := painter.Render(paint.Beside([]paint.Line{left}, []paint.Line{right}))
	if want := painter.Render([]paint.Line{paint.Cat(left, right)}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
