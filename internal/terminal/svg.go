package terminal

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"maps"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// A cell's size, the baseline of its text and the picture's margin, in pixels.
const (
	cellWidth  = 9
	cellHeight = 20
	baseline   = 15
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

const heavyGlyphs = "━┃┏┓┗┛▌▐"

type cellStyle struct {
	fore, back string
	bold       bool
}

// cellRun is neighbouring cells of one style.
type cellRun struct {
	cellStyle
	x, y, cells int
	glyphs      []string
	columns     []int
}

// SVG draws the screen.
func (t *Terminal) SVG() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	_, background := t.look.colours()
	var backs, fronts strings.Builder
	for y := range t.look.Height {
		for _, r := range t.runs(y) {
			if r.back != hex(background) {
				fmt.Fprintf(&backs, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", r.x*cellWidth, y*cellHeight, r.cells*cellWidth, cellHeight, r.back)
			}
			r.drawBorders(&fronts)
			r.drawText(&fronts)
		}
	}
	width, height := t.look.Width*cellWidth+2*margin, t.look.Height*cellHeight+2*margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="15" style="font-variant-ligatures:none" `+
		`font-family="JetBrains Mono, SFMono-Regular, Menlo, Consolas, DejaVu Sans Mono, monospace">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n"+`<g transform="translate(%d %[4]d)">`+"\n%s%s</g>\n</svg>\n",
		width, height, hex(background), margin, backs.String(), fronts.String())
}

func (t *Terminal) runs(y int) (runs []*cellRun) {
	for x := 0; x < t.look.Width; {
		cell := cmp.Or(t.emulator.CellAt(x, y), &uv.EmptyCell)
		style := t.styleOf(cell)
		if len(runs) == 0 || runs[len(runs)-1].cellStyle != style {
			runs = append(runs, &cellRun{cellStyle: style, x: x, y: y})
		}
		r := runs[len(runs)-1]
		r.glyphs = append(r.glyphs, cell.Content)
		r.columns = append(r.columns, x)
		width := max(cell.Width, 1)
		r.cells += width
		x += width
	}
	return runs
}

func (t *Terminal) styleOf(cell *uv.Cell) cellStyle {
	foreground, background := t.look.colours()
	style := cellStyle{
		fore: hex(cmp.Or(cell.Style.Fg, foreground)),
		back: hex(cmp.Or(cell.Style.Bg, background)),
		bold: cell.Style.Attrs&uv.AttrBold != 0,
	}
	if cell.Style.Attrs&uv.AttrReverse != 0 {
		style.fore, style.back = style.back, style.fore
	}
	return style
}

// drawBorders writes one path for the thin strokes, and one for the heavy.
func (r *cellRun) drawBorders(out *strings.Builder) {
	paths := map[int]string{} // by the width of the stroke
	for i, glyph := range r.glyphs {
		stroke, isBorder := strokes[glyph]
		if !isBorder {
			continue
		}
		width := 1
		if strings.Contains(heavyGlyphs, glyph) {
			width = 2
		}
		paths[width] += fmt.Sprintf("M%d.5 %d.5%s", r.columns[i]*cellWidth+cellWidth/2, r.y*cellHeight+cellHeight/2, stroke)
	}
	for _, width := range slices.Sorted(maps.Keys(paths)) {
		fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s" stroke-width="%d"/>`+"\n", paths[width], r.fore, width)
	}
}

// drawText places each word and each symbol at its own column, so that a font's widths hardly matter.
func (r *cellRun) drawText(out *strings.Builder) {
	var words strings.Builder
	inWord := false
	for i, glyph := range r.glyphs {
		_, isBorder := strokes[glyph]
		isLetter := len(glyph) == 1 && glyph != " "
		switch {
		case isLetter && inWord:
			words.WriteString(html.EscapeString(glyph))
		case !isBorder && strings.TrimSpace(glyph) != "":
			fmt.Fprintf(&words, `</tspan><tspan x="%d">%s`, r.columns[i]*cellWidth, html.EscapeString(glyph))
		}
		inWord = isLetter
	}
	text, found := strings.CutPrefix(words.String(), "</tspan>")
	if !found {
		return
	}
	weight := ""
	if r.bold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(out, `<text y="%d" fill="%s"%s>%s</tspan></text>`+"\n", r.y*cellHeight+baseline, r.fore, weight, text)
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
