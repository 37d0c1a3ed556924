package strength

import (
	"slices"

	"loopgate/gate/source"
)

// pythonLevel is one depth of indentation, with the first word of the last statement at that depth.
type pythonLevel struct {
	indent  int
	keyword string
}

// awaitsHandler reports whether an except or a finally must come next at this depth.
func (l pythonLevel) awaitsHandler() bool { return l.keyword == "try" }

// admits reports whether a statement with the keyword may come next at this depth.
func (l pythonLevel) admits(keyword string) bool {
	if laterClauses[keyword] {
		return earlierClauses[l.keyword]
	}
	return !l.awaitsHandler()
}

// A later clause of a compound statement must follow an earlier one.
var (
	earlierClauses = source.SetOf("if elif for while try except else async")
	laterClauses   = source.SetOf("else elif except finally")
)

// isWellIndented checks Python's blocks: each header has a body, and each else or except its opening.
func (c *code) isWellIndented() bool {
	levels := []pythonLevel{{}}
	for i, token := range c.Tokens {
		if !c.startsStatement(i) {
			continue
		}
		indent := c.Column(token)
		isDeeper, followsHeader := indent > levels[len(levels)-1].indent, c.is(i-1, ":")
		if i > 0 && isDeeper != followsHeader {
			return false
		}
		if isDeeper {
			levels = append(levels, pythonLevel{indent: indent})
		}
		for indent < levels[len(levels)-1].indent {
			if levels[len(levels)-1].awaitsHandler() {
				return false
			}
			levels = levels[:len(levels)-1]
		}
		level := &levels[len(levels)-1]
		if level.indent != indent || !level.admits(token.Text) {
			return false
		}
		level.keyword = token.Text
	}
	return c.Tokens.Last().Text != ":" && !slices.ContainsFunc(levels, pythonLevel.awaitsHandler)
}
