package terminal

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// A cell's size and the picture's margin, in pixels.
const (
	cellWidth  = 9
	cellHeight = 20
	margin     = 14
)

// strokes draws border glyphs from a cell's centre, so that they join in any font.
var strokes = map[string]string{
	"─": "m-4.5 0h9", "│": "m0-10v20", "┬": "m-4.5 0h9m-4.5 0v10",
	"╭": "m4.5 0q-4.5 0-4.5 4.5v5.5", "╮": "m-4.5 0q4.5 0 4.5 4.5v5.5",
	"╰": "m4.5 0q-4.5 0-4.5-4.5v-5.5", "╯": "m-4.5 0q4.5 0 4.5-4.5v-5.5",
	"━": "m-4.5 0h9", "┃": "m0-10v20", "┏": "m4.5 0h-4.5v10", "┓": "m-4.5 0h4.5v10", "┗": "m4.5 0h-4.5v-10", "┛": "m-4.5 0h4.5v-10",
	"▌": "m-3-10v20", "▐": "m1-10v20",
}

const heavy = "━┃┏┓┗┛▌▐"

// run is neighbouring cells of one look.
type run struct {
	x, y, cells int
	fore, back  string
	bold        bool
	glyphs      []string
	columns     []int
}

// SVG draws the screen.
func (t *Terminal) SVG() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	_, paper := t.look.colours()
	var backs, fronts strings.Builder
	for y := range t.look.Height {
		for _, r := range t.runs(y) {
			if r.back != hex(paper) {
				fmt.Fprintf(&backs, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", r.x*cellWidth, y*cellHeight, r.cells*cellWidth, cellHeight, r.back)
			}
			r.draw(&fronts)
		}
	}
	width, height := t.look.Width*cellWidth+2*margin, t.look.Height*cellHeight+2*margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="15" style="font-variant-ligatures:none" `+
		`font-family="JetBrains Mono, SFMono-Regular, Menlo, Consolas, DejaVu Sans Mono, monospace">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n"+`<g transform="translate(%d %[4]d)">`+"\n%s%s</g>\n</svg>\n",
		width, height, hex(paper), margin, backs.String(), fronts.String())
}

func (t *Terminal) runs(y int) (runs []*run) {
	ink, paper := t.look.colours()
	for x := 0; x < t.look.Width; {
		cell := cmp.Or(t.emulator.CellAt(x, y), &uv.EmptyCell)
		fore, back := hex(cmp.Or(cell.Style.Fg, ink)), hex(cmp.Or(cell.Style.Bg, paper))
		if cell.Style.Attrs&uv.AttrReverse != 0 {
			fore, back = back, fore
		}
		bold := cell.Style.Attrs&uv.AttrBold != 0
		if n := len(runs); n == 0 || runs[n-1].fore != fore || runs[n-1].back != back || runs[n-1].bold != bold {
			runs = append(runs, &run{x: x, y: y, fore: fore, back: back, bold: bold})
		}
		r, cells := runs[len(runs)-1], max(cell.Width, 1)
		r.glyphs, r.columns, r.cells = append(r.glyphs, cell.Content), append(r.columns, x), r.cells+cells
		x += cells
	}
	return runs
}

// draw places each word and each symbol at its own column, so that a font's widths hardly matter.
func (r *run) draw(out *strings.Builder) {
	var words strings.Builder
	paths := map[bool]string{}
	inWord := false
	for i, glyph := range r.glyphs {
		x := r.columns[i] * cellWidth
		stroke, border := strokes[glyph]
		letter := len(glyph) == 1 && glyph != " "
		switch {
		case border:
			paths[strings.Contains(heavy, glyph)] += fmt.Sprintf("M%d.5 %d.5%s", x+cellWidth/2, r.y*cellHeight+cellHeight/2, stroke)
		case letter && inWord:
			words.WriteString(html.EscapeString(glyph))
		case strings.TrimSpace(glyph) != "":
			fmt.Fprintf(&words, `</tspan><tspan x="%d">%s`, x, html.EscapeString(glyph))
		}
		inWord = letter
	}
	for i, path := range []string{paths[false], paths[true]} {
		if path != "" {
			fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s" stroke-width="%d"/>`+"\n", path, r.fore, 1+i)
		}
	}
	if text, found := strings.CutPrefix(words.String(), "</tspan>"); found {
		weight := ""
		if r.bold {
			weight = ` font-weight="bold"`
		}
		fmt.Fprintf(out, `<text y="%d" fill="%s"%s>%s</tspan></text>`+"\n", r.y*cellHeight+15, r.fore, weight, text)
	}
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
