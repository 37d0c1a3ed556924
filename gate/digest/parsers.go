package digest

// parsers lists the formats, in the order in which a line is offered to them.
func parsers(before *recent) []parser {
	return []parser{
		&goTest{recent: before},
		&tap{},
	}
}
