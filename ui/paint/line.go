// Package paint builds the screen from lines of styled text. Text can only get
// into a Line through the sanitiser, and escapes are only added by a Painter,
// so whatever is drawn is text and has a known width. Lip Gloss draws the
// borders, joins the blocks and writes the styles.
package paint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"loopgate/themes"
	"loopgate/ui/text"
)

// Style is how a span looks. A Back of themes.Text is no background.
type Style struct {
	Fore, Back themes.Role
	Bold       bool
	// Verbatim text is a file's own, which ASCII mode leaves alone.
	Verbatim bool
}

type span struct {
	text string
	Style
}

// Line is a run of styled text. No method changes its receiver.
type Line []span

// maxText bounds the work that one piece of outside text can cause in a frame.
const maxText = 16 << 10

// In returns text in a role's colour. Wrap honours its newlines; Fit makes them spaces.
func In(role themes.Role, s string) Line {
	if len(s) > maxText {
		s = text.Head(s, maxText) + "…"
	}
	return Line{{stableWidth(text.Clean(s)), Style{Fore: role}}}
}

// Code returns a line of a file, with nothing dropped.
func Code(s string) Line { return Line{{stableWidth(text.Code(s)), Style{Verbatim: true}}} }

// Plain is text in the terminal's own colour.
func Plain(s string) Line { return In(themes.Text, s) }

// Strong is bold text.
func Strong(s string) Line { return Plain(s).Bold() }

// Muted is text that matters less.
func Muted(s string) Line { return In(themes.Muted, s) }

// Accent is text that points at something: a key, a place, what is live.
func Accent(s string) Line { return In(themes.Accent, s) }

// Good is text about what passed.
func Good(s string) Line { return In(themes.Good, s) }

// Bad is text about what failed.
func Bad(s string) Line { return In(themes.Bad, s) }

// Warn is text about what waits for a person.
func Warn(s string) Line { return In(themes.Warn, s) }

// Badge is a label on a filled background.
func Badge(role themes.Role, s string) Line { return In(themes.OnBadge, " "+s+" ").Bold().On(role) }

// Space is n blank cells.
func Space(n int) Line { return Rule(themes.Text, " ", n) }

// Rule repeats one of the screen's own glyphs.
func Rule(role themes.Role, glyph string, n int) Line {
	return Line{{strings.Repeat(glyph, max(n, 0)), Style{Fore: role}}}
}

// Cat joins lines end to end.
func Cat(parts ...Line) Line { return slices.Concat(parts...) }

// Join puts a separator between the parts that are not empty.
func Join(separator Line, parts ...Line) (line Line) {
	for _, part := range parts {
		if part.Empty() {
			continue
		}
		if len(line) > 0 {
			line = append(line, separator...)
		}
		line = append(line, part...)
	}
	return line
}

// Dotted joins facts with a middle dot.
func Dotted(parts ...Line) Line { return Join(Muted(" · "), parts...) }

// stableWidth reduces each cluster on whose width terminals disagree, such as a
// joined emoji, to its first character. Otherwise it would push a border aside.
func stableWidth(s string) string {
	const firstCombiningMark = 0x300
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= firstCombiningMark }) {
		return s
	}
	var out strings.Builder
	for s != "" {
		cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
		s = s[len(cluster):]
		out.WriteString(stableCluster(cluster, width))
	}
	return out.String()
}

func stableCluster(cluster string, width int) string {
	wideSequence := width > 1 && utf8.RuneCountInString(cluster) > 1
	if !wideSequence && width == ansi.StringWidthWc(cluster) {
		return cluster
	}
	_, size := utf8.DecodeRuneInString(cluster)
	first := cluster[:size]
	if ansi.StringWidth(first) != ansi.StringWidthWc(first) {
		return string(utf8.RuneError)
	}
	return first
}

// size is the length of the line's text in bytes.
func (l Line) size() (bytes int) {
	for _, s := range l {
		bytes += len(s.text)
	}
	return bytes
}

// String is the line's text.
func (l Line) String() string {
	if len(l) == 1 {
		return l[0].text
	}
	var out strings.Builder
	for _, s := range l {
		out.WriteString(s.text)
	}
	return out.String()
}

// Empty reports whether the line has no text.
func (l Line) Empty() bool {
	return !slices.ContainsFunc(l, func(s span) bool { return s.text != "" })
}

// Bold makes the whole line bold.
func (l Line) Bold() Line { return l.restyled(func(s *Style) { s.Bold = true }) }

// Tinted gives the whole line one colour.
func (l Line) Tinted(role themes.Role) Line { return l.restyled(func(s *Style) { s.Fore = role }) }

// On gives a background to the parts that have none.
func (l Line) On(role themes.Role) Line {
	return l.restyled(func(s *Style) {
		if s.Back == themes.Text {
			s.Back = role
		}
	})
}

func (l Line) restyled(change func(*Style)) Line {
	l = slices.Clone(l)
	for i := range l {
		change(&l[i].Style)
	}
	return l
}

// Slice returns the bytes of the line's text from one offset to another.
func (l Line) Slice(from, to int) (part Line) {
	for _, s := range l {
		start, end := max(from, 0), min(to, len(s.text))
		if start < end {
			part = append(part, span{s.text[start:end], s.Style})
		}
		from -= len(s.text)
		to -= len(s.text)
		if to <= 0 {
			break
		}
	}
	return part
}

// Range is a stretch of a line's text, in bytes, and the role that it is to have.
type Range struct {
	From, To int
	Role     themes.Role
}

// Marked restyles stretches of the line. They must be in order, and must not overlap.
func (l Line) Marked(ranges []Range, change func(*Style, themes.Role)) Line {
	if len(ranges) == 0 {
		return l
	}
	marked := make(Line, 0, len(l)+2*len(ranges))
	at := 0
	for _, r := range ranges {
		marked = append(marked, l.Slice(at, r.From)...)
		for _, s := range l.Slice(r.From, r.To) {
			change(&s.Style, r.Role)
			marked = append(marked, s)
		}
		at = r.To
	}
	return append(marked, l.Slice(at, l.size())...)
}
