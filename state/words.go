package state

import (
	"fmt"
	"strings"
)

// Count gives a number with its noun: "1 case", "2 cases".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun == "criterion":
		return fmt.Sprintf("%d criteria", n)
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}

// Some lists the first few names and counts the rest.
func Some(names []string) string { return someOf(names, 4) }

func someOf(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-1], ", "), len(names)-shown+1)
}

// Brief folds text onto one line of at most limit characters.
func Brief(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// At gives "file:line", or as much of it as is known.
func At(file string, line int) string {
	if file == "" || line <= 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func located(file string, line int, text string) string {
	if file == "" {
		return text
	}
	return At(file, line) + ": " + text
}

func (f Finding) String() string { return f.Rule + ": " + located(f.File, f.Line, f.Text) }

func (o Objection) String() string {
	return strings.TrimSpace(o.Priority + " " + located(o.File, o.Line, o.Text))
}

func (c Comment) String() string {
	where := At(c.File, c.Line)
	if c.EndLine > c.Line {
		where += fmt.Sprintf("-%d", c.EndLine)
	}
	if c.Old {
		where += " (removed lines)"
	}
	return where + ": " + c.Text
}
