// Package document reads a skill's instructions: their numbered steps, the paths that they mention,
// and whether the words around a path have it read or written. It knows English and Chinese, and does no I/O.
package document

import (
	"path"
	"strings"

	"loopgate/gate/skill/script"
	"loopgate/state/markdown"
)

// Document is SKILL.md, or a Markdown file that it leads to.
type Document struct {
	File, Text string
	// Prose holds the lines outside the front matter, comments and code blocks.
	Prose    []Line
	Mentions []Mention
}

// Form is how a document names a path.
type Form int

// The forms.
const (
	InProse Form = iota
	InLink
	InCommand // as an argument or a redirection
	AsCommand // as the script that a command starts
)

// Mention is a path that a document names.
type Mention struct {
	script.Use
	Form Form
	// Args are the arguments of a script that is started.
	Args []string
	// InExample is set for prose under a heading of examples.
	InExample bool
	// Context is the prose that holds the mention, or the line above its code block.
	Context string
}

// Before returns the part of the context that leads up to the path.
func (m Mention) Before() string {
	if i := strings.LastIndex(m.Context, m.Name); i >= 0 {
		return m.Context[:i]
	}
	before, _, _ := strings.Cut(m.Context, path.Base(m.Name))
	return before
}

// Read reads a document whose front matter takes the given number of lines.
func Read(file, text string, frontMatterLines int) *Document {
	doc := &Document{File: file, Text: text}
	lines := strings.Split(text, "\n")
	clear(lines[:frontMatterLines]) // blanked, so that the other lines keep their numbers
	var outline outline
	for _, block := range markdown.Read(strings.Join(lines, "\n"), markdown.Options{SkipComments: true}) {
		if block.Code != nil {
			doc.readCode(block.Code, block.Line+1, outline.last.Text)
			continue
		}
		line := outline.add(block)
		doc.Prose = append(doc.Prose, line)
		doc.readProse(line)
	}
	return doc
}
