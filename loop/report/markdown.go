package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"loopgate/state/words"
)

// markdown builds a text in which words from goals, agents and tests stay words.
type markdown struct{ strings.Builder }

// literal is Markdown that is safe already.
type literal string

const sentenceLength = 400

var (
	// A forge acts on mentions, references, addresses and emoji even when they are escaped, but not in code.
	active = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)@|#\d|gh-\d|://|www\.|\B:[\w+-]+:|\$\S*\$|^\$[^\d]`)
	})
	// An underscore within a word is inert, and common in names.
	markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*\\[~<&$]|\\b_+|_+\\b") })
	opener = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([#>+=.)-])`) })
)

// inert makes one line of Markdown that shows the text and does nothing else.
func inert(text string) literal {
	words := strings.Fields(words.Truncate(text, sentenceLength))
	for i, word := range words {
		if active().MatchString(word) {
			words[i] = string(code(word))
		} else {
			words[i] = markup().ReplaceAllStringFunc(word, func(signs string) string {
				return `\` + strings.Join(strings.Split(signs, ""), `\`)
			})
		}
	}
	return literal(strings.Join(words, " "))
}

// compose formats Markdown, making inert each argument that is a plain string.
func compose(format string, args ...any) literal {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = inert(text)
		}
	}
	return literal(fmt.Sprintf(format, args...))
}

func (m *markdown) line(format string, args ...any) {
	m.WriteString(string(compose(format, args...)) + "\n")
}

// item writes a list's item, which must not open a heading, a quotation or another list.
func (m *markdown) item(text literal) {
	m.line("- %s", literal(opener().ReplaceAllString(string(text), `$1\$2`)))
}

func (m *markdown) row(cells ...literal) {
	for _, cell := range cells {
		m.WriteString("| " + strings.ReplaceAll(string(cell), "|", `\|`) + " ")
	}
	m.WriteString("|\n")
}

// table begins one.
func (m *markdown) table(heads ...literal) {
	m.line("")
	m.row(heads...)
	m.WriteString(strings.Repeat("| --- ", len(heads)) + "|\n")
}

// fold writes a part that opens on a click. Markdown escapes do not hold in its title, so that takes no outside text.
func (m *markdown) fold(title literal, body func()) {
	m.line("\n<details><summary>%s</summary>", title)
	body()
	m.line("\n</details>")
}

func ticksFor(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

func code(text string) literal {
	if text = words.Truncate(text, sentenceLength); text == "" {
		return ""
	}
	ticks := ticksFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return literal(ticks + text + ticks)
}

func block(text string) literal {
	const length = 6000
	text = clip(strings.Trim(text, "\n"), length)
	ticks := ticksFor(text, 3)
	return literal(ticks + "text\n" + text + "\n" + ticks)
}
