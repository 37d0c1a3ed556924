package ui

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"loopgate/state"
)

const hostile = "宽字符👨‍👩‍👧❤️\t\x1b[2J\x1b]0;x\x07\xff\r\nsecond line and a sentence that is longer than any pane can hold on one row, whatever its size may be"

var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// misfit says how a frame fails to be exactly the terminal's size, or to be only text and colours.
func misfit(root *model) string {
	s := root.terminal
	rows := strings.Split(colours.ReplaceAllString(root.frame, ""), "\n")
	if len(rows) != s.height {
		return fmt.Sprintf("%d rows at %dx%d:\n%s", len(rows), s.width, s.height, strings.Join(rows, "\n"))
	}
	for y, row := range rows {
		if ansi.StringWidth(row) != s.width || ansi.StringWidthWc(row) != s.width || strings.ContainsFunc(row, unicode.IsControl) {
			return fmt.Sprintf("row %d at %dx%d is %q in:\n%s", y, s.width, s.height, row, strings.Join(rows, "\n"))
		}
	}
	return ""
}

var sweptSizes = [][2]int{{1, 1}, {49, 15}, {50, 16}, {51, 17}, {63, 21}, {79, 22}, {80, 24}, {81, 29}, {99, 30}, {100, 16}, {120, 40}, {141, 45}, {200, 55}}

func TestNoLineOverflowsAtAnySize(t *testing.T) {
	play(t, func(t *testing.T) {
		b := newBench(t, hostile, Options{})
		for scene, events := range story(hostile) {
			b.happen(events...)
			if b.run.Result != nil {
				b.endDrive()
			}
			b.body.Live.Feed.Output(state.Output{Kind: state.OutputText, Text: hostile})
			for key := range strings.FieldsSeq("esc tab 1 2 3 4 5 0 d t z z ? esc n esc b esc esc") {
				b.keys(key)
				for _, size := range sweptSizes {
					b.update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
					if misfit(b.root) != "" {
						t.Fatalf("scene %d, after %s: %s", scene, key, misfit(b.root))
					}
				}
			}
		}
	})
}

func TestAnyKeysInAnyOrderLeaveAWholeScreen(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		scenes := rapid.IntRange(0, 7).Draw(rt, "scenes")
		size := tea.WindowSizeMsg{Width: rapid.IntRange(minWidth, 160).Draw(rt, "width"), Height: rapid.IntRange(minHeight, 40).Draw(rt, "height")}
		all := append(strings.Split("12345 0dzjkgG/NnpibLuleoORycCvST][}{.,msft+-arwxAB?q", ""), "enter", "esc", "esc", "tab", "space", "click", "wheel")
		pressed := rapid.SliceOfN(rapid.SampledFrom(all), 10, 30).Draw(rt, "keys")
		at := tea.Mouse{X: rapid.IntRange(0, size.Width-1).Draw(rt, "x"), Y: rapid.IntRange(0, size.Height-1).Draw(rt, "y")}
		var fault string
		play(t, func(t *testing.T) {
			t.Setenv("TMPDIR", t.TempDir())
			t.Setenv("PATH", "")
			b := newBench(t, hostile, Options{})
			b.update(size)
			for _, events := range story(hostile)[:scenes] {
				b.happen(events...)
			}
			for _, key := range pressed {
				switch key {
				case "click":
					b.update(tea.MouseClickMsg{X: at.X, Y: at.Y, Button: tea.MouseLeft})
				case "wheel":
					b.update(tea.MouseWheelMsg{X: at.X, Y: at.Y, Button: tea.MouseWheelDown})
				default:
					b.keys(key)
				}
				fault = cmp.Or(fault, misfit(b.root))
			}
		})
		if fault != "" {
			rt.Fatal(fault)
		}
	})
}

func TestEveryOptionHasAVisibleKeyAt80By24(t *testing.T) {
	play(t, func(t *testing.T) {
		b := newBench(t, hostile, Options{})
		for _, events := range story(hostile) {
			b.happen(events...)
			decision := b.body.Decision()
			if decision == nil {
				continue
			}
			for _, o := range decision.Options.All {
				row := regexp.MustCompile(`(?m)^. [▸ ] ` + b.terminal.keys.Key(o.Key) + `  ` + o.Name)
				if o.Key == "" || !row.MatchString(b.screen()) || !strings.Contains(b.screen(), "recommended") {
					t.Errorf("option %q of the %s decision is not on:\n%s", o.Name, decision.Asked.Kind, b.screen())
				}
			}
		}
	})
}

func TestASCIIAndNoColour(t *testing.T) {
	play(t, func(t *testing.T) {
		b := newBench(t, "cart", Options{Screen: state.Screen{ASCII: true}, NoColor: true})
		for _, events := range story("cart") {
			b.happen(events...)
			for key := range strings.FieldsSeq("1 2 3 4 5 0 d esc esc") {
				b.keys(key)
				if strings.ContainsFunc(b.root.frame, func(r rune) bool { return r > unicode.MaxASCII }) || regexp.MustCompile(`[\[;][349]\d`).MatchString(b.root.frame) {
					t.Fatalf("after %s:\n%s", key, b.root.frame)
				}
			}
		}
	})
}

func TestHomeFitsAndFindsOneRunInAThousand(t *testing.T) {
	play(t, func(t *testing.T) {
		results := make([]state.Result, 1000)
		for i := range results {
			results[i] = state.Result{Run: fmt.Sprint("run", i), Goal: fmt.Sprintf("goal %d. %s", i, hostile), Status: state.StatusNeedsReview, Hint: hostile}
		}
		b := newBench(t, "", Options{})
		h := newHomeScreen(t.Context(), b.terminal, func() ([]state.Result, error) { return results, nil })
		b.show(h)
		b.update(tea.PasteMsg{Content: strings.Repeat(hostile, 9)})
		for key := range strings.FieldsSeq("x tab ? esc G / 7 4 2 . enter enter") {
			b.keys(key)
			for _, size := range sweptSizes {
				b.update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				if misfit(b.root) != "" {
					t.Fatalf("after %s: %s", key, misfit(b.root))
				}
			}
		}
		if h.pick != (Pick{Run: "run742"}) {
			t.Errorf("picked %+v", h.pick)
		}
	})
}
