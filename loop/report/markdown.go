package report

import (
	"fmt"
	"strings"
	"unicode"
)

// page builds Markdown in which text from goals, agents and tests stays text.
type page struct{ strings.Builder }

// literal is Markdown that is safe already.
type literal string

var escapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "|", `\|`, "~", `\~`, "<", "&lt;", "&", "&amp;", "__", `\_\_`,
)

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

// line writes a line, escaping each argument that is a plain string.
func (p *page) line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escapes.Replace(oneLine(text))
		}
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// section writes a heading and its list, unless that is empty.
func (p *page) section(heading string, items []string) {
	if len(items) > 0 {
		p.line("\n## %s\n", heading)
	}
	for _, item := range items {
		if strings.IndexAny(item, "#>-+") == 0 {
			p.line(`- \%s`, item)
		} else {
			p.line("- %s", item)
		}
	}
}

func ticksFor(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

// code sets text in a code span that is safe in a table too.
func code(text string) literal {
	text = strings.ReplaceAll(oneLine(text), "|", `\|`)
	ticks := ticksFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return literal(ticks + text + ticks)
}

func block(text string) literal {
	ticks := ticksFor(text, 3)
	return literal(ticks + "text\n" + strings.TrimSpace(printable(text)) + "\n" + ticks)
}
