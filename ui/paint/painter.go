package paint

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"

	"loopgate/themes"
)

// Painter turns lines into what a terminal reads.
type Painter struct {
	palette themes.Palette
	profile colorprofile.Profile
	ascii   bool
	escapes map[Style]escapes
}

// escapes are what Lip Gloss writes before and after text of one style.
type escapes struct{ start, end string }

// NewPainter returns a painter for a terminal with the given colours.
func NewPainter(theme themes.Theme, profile colorprofile.Profile, ascii bool) *Painter {
	painter := &Painter{profile: profile, ascii: ascii, escapes: map[Style]escapes{}}
	switch profile {
	case colorprofile.TrueColor:
		painter.palette = theme.Full
	case colorprofile.ANSI256:
		painter.palette = theme.Indexed
	case colorprofile.ANSI:
		painter.palette = theme.Full
		for role := range faintRoles {
			painter.palette[role] = nil
		}
	}
	return painter
}

// faintRoles are the greys. A terminal with 16 colours or none shows them as faint text.
var faintRoles = map[themes.Role]bool{themes.Muted: true, themes.Border: true, themes.Comment: true}

// Render returns the rows, each ending with no style in force.
func (p *Painter) Render(rows []Line) string {
	var out strings.Builder
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		p.renderRow(&out, row)
	}
	return out.String()
}

func (p *Painter) renderRow(out *strings.Builder, row Line) {
	var current escapes
	for _, s := range row {
		if s.text == "" {
			continue
		}
		if next := p.escapesFor(s.Style); next != current {
			out.WriteString(current.end)
			out.WriteString(next.start)
			current = next
		}
		if p.ascii && !s.Verbatim {
			s.text = strings.Map(asciiGlyph, s.text)
		}
		out.WriteString(s.text)
	}
	out.WriteString(current.end)
}

// escapesFor renders a sample once for each style, since a frame has hundreds of spans and few styles.
func (p *Painter) escapesFor(style Style) escapes {
	found, known := p.escapes[style]
	if !known {
		const sample = "x"
		found.start, found.end, _ = strings.Cut(p.terminalStyle(style).Render(sample), sample)
		p.escapes[style] = found
	}
	return found
}

// terminalStyle gives a style the theme's colours. A terminal with too few colours for
// backgrounds and greys gets reversed, underlined and faint text in their place.
func (p *Painter) terminalStyle(style Style) lipgloss.Style {
	look := lipgloss.NewStyle().Bold(style.Bold)
	fore, back := p.palette[style.Fore], p.palette[style.Back]
	switch {
	case p.profile >= colorprofile.ANSI256:
		if style.Back != themes.Text && back != nil {
			look = look.Background(back)
		}
	case style.Fore == themes.OnBadge:
		look, fore = look.Reverse(true), back
	case style.Back == themes.AddedWord || style.Back == themes.RemovedWord:
		look = look.Underline(true)
	case faintRoles[style.Fore]:
		look = look.Faint(true)
	}
	if fore != nil {
		look = look.Foreground(fore)
	}
	return look
}
