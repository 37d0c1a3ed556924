package digest

// parsers lists the formats, in the order in which a line is offered to them.
// A format whose lines other tools print too follows them without taking them,
// until its summary shows whose they were.
func parsers(root string, before *recent) []parser {
	return []parser{
		&goTest{root: root, recent: before},
		&tap{},
		&nodeSpec{recent: before},
		&pytest{},
		&unittest{recent: before},
		&cargo{},
		&vitest{},
		&playwright{},
		&jest{},
		&mocha{},
		&junit{},
		&arrowFindings{recent: before},
		&lineFindings{recent: before},
	}
}
