package paint

import (
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"loopgate/themes"
)

// Painter turns lines into what a terminal reads.
type Painter struct {
	palette themes.Palette
	profile colorprofile.Profile
	ascii   bool
	codes   map[Style]string
}

// NewPainter returns a painter for a terminal with the given colours.
func NewPainter(theme themes.Theme, profile colorprofile.Profile, ascii bool) *Painter {
	painter := &Painter{profile: profile, ascii: ascii, codes: map[Style]string{}}
	switch profile {
	case colorprofile.TrueColor:
		painter.palette = theme.Full
	case colorprofile.ANSI256:
		painter.palette = theme.Indexed
	case colorprofile.ANSI:
		painter.palette = theme.Full
		painter.palette[themes.Border], painter.palette[themes.Muted], painter.palette[themes.Comment] = nil, nil, nil
	}
	return painter
}

// Render returns the rows, each ending with no style in force.
func (p *Painter) Render(rows []Line) string {
	var out strings.Builder
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		current := ""
		for _, s := range row {
			if code := p.code(s.Style); code != current && s.text != "" {
				if current != "" {
					out.WriteString(ansi.ResetStyle)
				}
				out.WriteString(code)
				current = code
			}
			if p.ascii && !s.Verbatim {
				s.text = strings.Map(asciiGlyph, s.text)
			}
			out.WriteString(s.text)
		}
		if current != "" {
			out.WriteString(ansi.ResetStyle)
		}
	}
	return out.String()
}

func (p *Painter) code(style Style) string {
	code, known := p.codes[style]
	if !known {
		if sgr := p.attributes(style); len(sgr) > 0 {
			code = sgr.String()
		}
		p.codes[style] = code
	}
	return code
}

// attributes says with weight, reversal and underlining what too few colours cannot.
func (p *Painter) attributes(style Style) (sgr ansi.Style) {
	fore, back := p.palette[style.Fore], p.palette[style.Back]
	if style.Bold {
		sgr = sgr.Bold()
	}
	if p.profile < colorprofile.ANSI256 {
		switch {
		case style.Fore == themes.OnBadge:
			sgr, fore = sgr.Reverse(true), back
		case style.Back == themes.AddedWord || style.Back == themes.RemovedWord:
			sgr = sgr.Underline(true)
		case style.Fore == themes.Muted || style.Fore == themes.Border || style.Fore == themes.Comment:
			sgr = sgr.Faint()
		}
	} else if style.Back != themes.Text && back != nil {
		sgr = sgr.BackgroundColor(back)
	}
	if fore != nil {
		sgr = sgr.ForegroundColor(fore)
	}
	return sgr
}

// Spinner returns a frame of the mark for work under way.
func Spinner(frame int) string { return string([]rune(spinner)[frame%8]) }

const spinner = "⠋⠙⠹⠸⠼⠴⠦⠇"

// Each of the screen's glyphs stands above its ASCII form.
var (
	glyphs = []rune("╭╮╰╯─│┏┓┗┛━┃▐▌✓✗▸▾▲◂●○◆·…–−→←↑↓↩‖⋯■┬" + spinner)
	plain  = []rune("++++-|####=##>+x>v^<*o*-~--><^v<=~#+" + `|/-\|/-\`)
)

func asciiGlyph(r rune) rune {
	for i := 0; r > '~' && i < len(glyphs); i++ {
		if glyphs[i] == r {
			return plain[i]
		}
	}
	return r
}
