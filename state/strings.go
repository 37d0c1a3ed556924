package state

import (
	"fmt"
	"strings"

	"loopgate/state/words"
)

func located(file string, line int, text string) string {
	if file == "" {
		return text
	}
	return words.At(file, line) + ": " + text
}

func (f Finding) String() string { return f.Rule + ": " + located(f.File, f.Line, f.Text) }

func (o Objection) String() string {
	return strings.TrimSpace(o.Priority + " " + located(o.File, o.Line, o.Text))
}

func (c Comment) String() string {
	where := words.At(c.File, c.Line)
	if c.EndLine > c.Line {
		where += fmt.Sprintf("-%d", c.EndLine)
	}
	if c.Old {
		where += " (removed lines)"
	}
	return where + ": " + c.Text
}
