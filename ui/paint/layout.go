package paint

import (
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"loopgate/themes"
)

// Lip Gloss lays out strings with escapes in them, but a Line holds roles, which only a Painter
// can turn into colours. So lines go to Lip Gloss with each role written as the colour of the
// same number, and come back as lines. Their text holds no escape, so none can be mistaken.

// The SGR parameters that carry a Style. Verbatim borrows the one for italics.
const (
	sgrStart    = "\x1b["
	sgrBold     = "1"
	sgrVerbatim = "3"
	sgrFore     = "38;5;"
	sgrBack     = "48;5;"
)

// Block cuts or pads rows to exactly width by height cells.
func Block(rows []Line, width, height int) []Line {
	block := make([]Line, max(height, 0))
	copy(block, rows)
	for i, row := range block {
		block[i] = row.Fit(width)
	}
	return block
}

// Beside sets blocks next to each other, level at the top.
func Beside(blocks ...[]Line) []Line {
	var encoded []string
	for _, block := range blocks {
		if len(block) > 0 {
			encoded = append(encoded, encode(block))
		}
	}
	if len(encoded) == 0 {
		return nil
	}
	return decode(lipgloss.JoinHorizontal(lipgloss.Top, encoded...))
}

// roleColour stands for a role in a Lip Gloss style whose output will be decoded.
func roleColour(role themes.Role) lipgloss.ANSIColor { return lipgloss.ANSIColor(role) }

// encode writes rows as a string for Lip Gloss.
func encode(rows []Line) string {
	size := 0
	for _, row := range rows {
		size += row.size() + (len(row)+1)*len("\x1b[38;5;20;1m")
	}
	var out strings.Builder
	out.Grow(size)
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range row {
			writeSGR(&out, s.Style)
			out.WriteString(strings.ReplaceAll(s.text, "\n", " "))
		}
		out.WriteString(ansi.ResetStyle)
	}
	return out.String()
}

func writeSGR(out *strings.Builder, style Style) {
	out.WriteString(sgrStart + sgrFore)
	out.WriteString(strconv.Itoa(int(style.Fore)))
	if style.Back != themes.Text {
		out.WriteString(";" + sgrBack)
		out.WriteString(strconv.Itoa(int(style.Back)))
	}
	if style.Bold {
		out.WriteString(";" + sgrBold)
	}
	if style.Verbatim {
		out.WriteString(";" + sgrVerbatim)
	}
	out.WriteByte('m')
}

// decode reads back what Lip Gloss made of encoded rows.
func decode(rendered string) []Line {
	rows := make([]Line, 0, lipgloss.Height(rendered))
	for rest := range strings.SplitSeq(rendered, "\n") {
		row := make(Line, 0, strings.Count(rest, sgrStart))
		var style Style
		for rest != "" {
			var text, parameters string
			text, rest, _ = strings.Cut(rest, sgrStart)
			if text != "" {
				row = append(row, span{text, style})
			}
			parameters, rest, _ = strings.Cut(rest, "m")
			style = readSGR(parameters)
		}
		rows = append(rows, row)
	}
	return rows
}

// readSGR takes the parameters in the order that writeSGR gives them. Each escape states a whole style.
func readSGR(parameters string) (style Style) {
	style.Fore, parameters = cutRole(parameters, sgrFore)
	style.Back, parameters = cutRole(parameters, sgrBack)
	style.Bold = strings.HasPrefix(parameters, sgrBold)
	style.Verbatim = strings.HasSuffix(parameters, sgrVerbatim)
	return style
}

// cutRole takes a role from the start of parameters, if they begin with prefix.
func cutRole(parameters, prefix string) (role themes.Role, rest string) {
	rest, found := strings.CutPrefix(parameters, prefix)
	if !found {
		return themes.Text, parameters
	}
	digits, rest, _ := strings.Cut(rest, ";")
	number, _ := strconv.ParseUint(digits, 10, 8) // it was written from a Role
	return themes.Role(number), rest
}
