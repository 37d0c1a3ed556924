package report

import (
	"fmt"
	"strings"

	"loopgate/state/lazy"
	"loopgate/state/words"
)

// markdown builds a text in which nothing from a goal, an agent or a test can act as markup.
type markdown struct{ strings.Builder }

// escaped is Markdown that is safe already.
type escaped string

const sentenceLength = 2000

var (
	// A forge acts on mentions, references, addresses and emoji even when they are escaped, but not in code.
	forgeSyntax = lazy.Regexp(`(?i)@|#\d|gh-\d|://|www\.|\B:[\w+-]+:|\$\S*\$|^\$[^\d]`)
	// An underscore within a word is inert, and common in names.
	markup      = lazy.Regexp("[\\\\`*\\[~<&$]|\\b_+|_+\\b")
	manyTicks   = lazy.Regexp("(`{20})`+")
	blockOpener = lazy.Regexp(`^(\d*)([#>+=.)-])`)
)

// escape makes one line of Markdown that shows the text and does nothing else.
func escape(text string) escaped {
	fields := strings.Fields(words.Truncate(text, sentenceLength))
	for i, word := range fields {
		if forgeSyntax().MatchString(word) {
			fields[i] = string(code(word))
		} else {
			fields[i] = markup().ReplaceAllStringFunc(word, func(signs string) string {
				return `\` + strings.Join(strings.Split(signs, ""), `\`)
			})
		}
	}
	return escaped(strings.Join(fields, " "))
}

// compose formats Markdown, and escapes each argument that is a plain string.
func compose(format string, args ...any) escaped {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escape(text)
		}
	}
	return escaped(fmt.Sprintf(format, args...))
}

func (m *markdown) line(format string, args ...any) {
	m.WriteString(string(compose(format, args...)) + "\n")
}

// bullet writes a list's item, which must not open a heading, a quotation or another list.
func (m *markdown) bullet(text escaped) {
	m.line("- %s", escaped(blockOpener().ReplaceAllString(string(text), `$1\$2`)))
}

func (m *markdown) row(cells ...escaped) {
	for _, cell := range cells {
		m.WriteString("| " + strings.ReplaceAll(string(cell), "|", `\|`) + " ")
	}
	m.WriteString("|\n")
}

// tableHead begins a table. Its rows follow.
func (m *markdown) tableHead(heads ...escaped) {
	m.line("")
	m.row(heads...)
	m.WriteString(strings.Repeat("| --- ", len(heads)) + "|\n")
}

// fold writes a part that opens on a click. Markdown escapes do not hold in its title, so that takes no outside text.
func (m *markdown) fold(title escaped, body func()) {
	m.line("\n<details><summary>%s</summary>", title)
	body()
	m.line("\n</details>")
}

// withFewerTicks cuts long runs of backticks. GitHub honours no fence beyond a certain length, and the text would break out.
func withFewerTicks(text string) string { return manyTicks().ReplaceAllString(text, "$1…") }

// fenceFor returns a run of backticks, of some least length, that the text does not hold.
func fenceFor(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

// code sets one line of text as inline code.
func code(text string) escaped {
	text = withFewerTicks(words.Truncate(text, sentenceLength))
	if text == "" {
		return ""
	}
	ticks := fenceFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return escaped(ticks + text + ticks)
}

// block sets text as a fenced block.
func block(text string) escaped {
	const length = 6000
	text = withFewerTicks(words.Clip(strings.Trim(text, "\n"), length))
	ticks := fenceFor(text, 3)
	return escaped(ticks + "text\n" + text + "\n" + ticks)
}
