// Package markdown reads the block structure of Markdown: headings, list items and fenced code.
//
// It is more forgiving than CommonMark, because task cards and skills are written for an agent
// and seldom rendered. Indentation never turns a line into code or ends a block, any item may
// follow any line, and a block of Markdown may hold other blocks without a longer fence.
package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"loopgate/state/lazy"
)

// Block is a line of prose, or a fenced code block.
type Block struct {
	// Line is the number of its first line, from 1. Text is that line as it was written.
	Line int
	Text string
	// Level is a heading's, and 0 for any other line.
	Level int
	// Marker is a list item's bullet or number, such as "-", "2." or "3、".
	Marker string
	// Content is the line without its indentation, and without the marker of a heading or an item.
	Content string
	// Code is nil for a line of prose.
	Code *Code
}

// Code is the inside of a fenced block.
type Code struct {
	// Language is in lower case.
	Language string
	// Lines are those between the fences, as they were written.
	Lines []string
}

// Options say what to leave out.
type Options struct {
	// SkipComments leaves out the HTML comments that begin a line.
	SkipComments bool
}

// Read returns the blocks of a document in order. Blank lines are left out.
func Read(document string, options Options) []Block {
	r := reader{lines: strings.Split(document, "\n")}
	for _, line := range r.lines {
		r.starts = append(r.starts, len(r.source))
		r.source = append(r.source, strings.ReplaceAll(strings.TrimSpace(line), "\t", " ")...)
		r.source = append(r.source, '\n')
	}
	r.walk(newParser(options).Parse(text.NewReader(r.source)))
	return r.blocks
}

type reader struct {
	lines []string
	// source is the document without indentation, as goldmark gets it. starts holds the offset of each line in it.
	source []byte
	starts []int
	blocks []Block
}

func (r *reader) walk(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node.Kind() {
		case ast.KindList, ast.KindBlockquote:
			r.walk(node)
		case ast.KindListItem, ast.KindHeading, ast.KindTextBlock, ast.KindFencedCodeBlock:
			r.add(node)
		}
	}
}

func (r *reader) add(node ast.Node) {
	index, startsLine := slices.BinarySearch(r.starts, node.Pos())
	if !startsLine {
		index--
	}
	block := Block{Line: index + 1, Text: r.lines[index], Content: strings.TrimSpace(r.lines[index])}
	fenced, isCode := node.(*ast.FencedCodeBlock)
	switch {
	case isCode:
		block.Code = &Code{Language: languageOf(fenced, r.source), Lines: r.lines[index+1:][:fenced.Lines().Len()]}
	case startsLine: // a heading or an item in a quotation is not the document's own
		block.splitMarker(node, r.source)
	}
	r.blocks = append(r.blocks, block)
}

// informalItem matches the list items that CommonMark does not know.
var informalItem = lazy.Regexp(`^(?:•\s|\d+[、）])`)

// splitMarker fills in Level or Marker, and takes the marker off Content.
func (b *Block) splitMarker(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Heading:
		if node.Lines().Len() > 0 {
			b.Level, b.Content = node.Level, string(node.Lines().Value(source))
		}
		return
	case *ast.ListItem:
		b.Marker = strings.Fields(b.Content)[0]
	default:
		b.Marker = strings.TrimSpace(informalItem().FindString(b.Content))
	}
	b.Content = strings.TrimSpace(b.Content[len(b.Marker):])
}

func languageOf(block *ast.FencedCodeBlock, source []byte) string {
	return strings.ToLower(string(block.Language(source)))
}
