package paint

import (
	"cmp"
	"slices"

	"charm.land/lipgloss/v2"

	"loopgate/themes"
)

// Box is a pane's frame.
type Box struct {
	// Title and Note sit in the top border, at the left and the right. Foot sits in the bottom one.
	Title, Note, Foot Line
	// Edge is the border's colour. The zero value means themes.Border.
	Edge themes.Role
	// Heavy thickens the border, which shows the focus even without colour.
	Heavy bool
	// Flush leaves the left margin to the rows, for a cursor.
	Flush bool
	// Thumb is the rows from and to which the right border shows the scroll position.
	Thumb [2]int
}

// Margins is how much narrower a box's rows are than the box.
const Margins = 4

// Draw frames rows in exactly width by height cells.
func (b Box) Draw(rows []Line, width, height int) []Line {
	if width < Margins || height < 2 {
		return Block(nil, width, height)
	}
	style := b.style()
	// Lip Gloss draws at least one row between the borders, so a box with none drops it afterwards.
	inside := Block(rows, width-style.GetHorizontalFrameSize(), max(height-2, 1))
	framed := decode(style.Render(encode(inside)))
	framed = slices.Delete(framed, height-1, len(framed)-1)

	// Lip Gloss has no labels or scroll bars in borders, so they are laid over its frame.
	framed[0] = withLabels(framed[0], b.Title, b.Note, width)
	framed[height-1] = withLabels(framed[height-1], nil, b.Foot, width)
	for y := max(b.Thumb[0], 0); y < min(b.Thumb[1], height-2); y++ {
		framed[1+y] = framed[1+y].Put(width-1, Rule(themes.Muted, "▐", 1))
	}
	return framed
}

func (b Box) style() lipgloss.Style {
	border := lipgloss.RoundedBorder()
	if b.Heavy {
		border = lipgloss.ThickBorder()
	}
	style := lipgloss.NewStyle().Border(border).BorderForeground(roleColour(cmp.Or(b.Edge, themes.Border))).Padding(0, 1)
	if b.Flush {
		return style.UnsetPaddingLeft()
	}
	return style
}

// withLabels puts a label at each end of a border. The left one is cut to fit, and the right one is left out.
func withLabels(border, left, right Line, width int) Line {
	room := width - 2 // between the corners
	if !left.Empty() && room > 2 {
		left = padded(left.Cut(room - 2))
		border = border.Put(1, left)
		room -= left.Width()
	}
	// The right label needs a space and a cell of the border on each side.
	if !right.Empty() && right.Width()+4 <= room {
		right = padded(right.Cut(room))
		border = border.Put(width-2-right.Width(), right)
	}
	return border
}

func padded(label Line) Line { return Cat(Space(1), label, Space(1)) }
