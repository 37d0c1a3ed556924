package paint

import "loopgate/themes"

// Box is a pane's frame.
type Box struct {
	// Title and Note sit in the top border, at the left and the right. Foot sits in the bottom one.
	Title, Note, Foot Line
	// Edge is the border's colour. The zero value is the quiet one.
	Edge themes.Role
	// Heavy marks the pane that has the keys, for those who see no colour too.
	Heavy bool
	// Flush leaves the left margin to the rows, for a cursor.
	Flush bool
	// Thumb is the rows from and to which the right border shows the scroll position.
	Thumb [2]int
}

// Margins is how much narrower a box's rows are than the box.
const Margins = 4

var (
	lightEdges = [6]string{"╭", "╮", "╰", "╯", "─", "│"}
	heavyEdges = [6]string{"┏", "┓", "┗", "┛", "━", "┃"}
)

// Draw frames rows in exactly width by height cells.
func (b Box) Draw(rows []Line, width, height int) []Line {
	if width < Margins || height < 2 {
		return Block(nil, width, height)
	}
	if b.Edge == themes.Text {
		b.Edge = themes.Border
	}
	edges := lightEdges
	if b.Heavy {
		edges = heavyEdges
	}
	side, thumb, space := Rule(b.Edge, edges[5], 1), Rule(themes.Muted, "▐", 1), Space(1)
	left := Cat(side, space)
	if b.Flush {
		left = side
	}
	framed := append(make([]Line, 0, height), b.border(edges[0], edges[4], edges[1], b.Title, b.Note, width))
	for i, row := range Block(rows, width-2-left.Width(), height-2) {
		right := side
		if i >= b.Thumb[0] && i < b.Thumb[1] {
			right = thumb
		}
		framed = append(framed, Cat(left, row, space, right))
	}
	return append(framed, b.border(edges[2], edges[4], edges[3], nil, b.Foot, width))
}

func (b Box) border(open, rule, shut string, left, right Line, width int) Line {
	room := width - 2
	left = padded(left, room)
	if room -= left.Width(); right.Width()+4 > room {
		right = nil
	}
	if right = padded(right, room); right != nil {
		right = Cat(right, Rule(b.Edge, rule, 1))
	}
	return Cat(Rule(b.Edge, open, 1), left, Rule(b.Edge, rule, room-right.Width()), right, Rule(b.Edge, shut, 1))
}

func padded(label Line, room int) Line {
	if label.Empty() || room < 3 {
		return nil
	}
	return Cat(Space(1), label.Cut(room-2), Space(1))
}

// Block cuts or pads rows to exactly width by height cells.
func Block(rows []Line, width, height int) []Line {
	block := make([]Line, max(height, 0))
	for i := range block {
		if i < len(rows) {
			block[i] = rows[i]
		}
		block[i] = block[i].Fit(width)
	}
	return block
}

// Beside sets blocks of one height next to each other.
func Beside(blocks ...[]Line) (rows []Line) {
	for _, block := range blocks {
		for i, row := range block {
			if i == len(rows) {
				rows = append(rows, nil)
			}
			rows[i] = append(rows[i], row...)
		}
	}
	return rows
}
