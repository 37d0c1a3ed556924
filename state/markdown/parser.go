package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// newParser returns a parser of blocks only, for one document.
func newParser(options Options) parser.Parser {
	parsers := []parser.BlockParser{
		parser.NewListParser(),
		parser.NewListItemParser(),
		parser.NewATXHeadingParser(),
		parser.NewBlockquoteParser(),
		&fenceParser{BlockParser: parser.NewFencedCodeBlockParser()},
		lineParser{},
	}
	if options.SkipComments {
		parsers = append(parsers, commentParser{parser.NewHTMLBlockParser()})
	}
	var inOrder []util.PrioritizedValue
	for priority, p := range parsers {
		inOrder = append(inOrder, util.Prioritized(p, priority))
	}
	return parser.NewParser(parser.WithBlockParsers(inOrder...))
}

// lineParser takes the place of the paragraph parser, and makes each line a block.
// A paragraph would swallow a list that follows it and does not start at 1.
type lineParser struct{}

func (lineParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if util.IsBlank(line) {
		return nil, parser.NoChildren
	}
	node := ast.NewTextBlock()
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

func (lineParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (lineParser) Close(ast.Node, text.Reader, parser.Context)                 {}
func (lineParser) Trigger() []byte                                             { return nil }
func (lineParser) CanInterruptParagraph() bool                                 { return true }
func (lineParser) CanAcceptIndentedLine() bool                                 { return true }

// commentParser narrows the HTML parser to comments. Tags such as <steps> hold ordinary Markdown.
type commentParser struct{ parser.BlockParser }

func (p commentParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// fenceParser lets a block of Markdown hold blocks that name a language and have the same fence.
type fenceParser struct {
	parser.BlockParser
	// fence opened the present block, and nested counts the blocks that are open inside it.
	fence  []byte
	nested int
}

func (p *fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.fence, _ = splitFence(line)
		p.nested = 0
	}
	return node, state
}

func (p *fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, segment := reader.PeekLine()
	fence, info := splitFence(line)
	if !bytes.HasPrefix(fence, p.fence) || bytes.ContainsRune(info, '`') {
		return p.BlockParser.Continue(node, reader, pc)
	}
	switch {
	case len(info) > 0 && holdsMarkdown(node, reader.Source()):
		p.nested++
	case len(info) == 0 && p.nested > 0:
		p.nested--
	default:
		return p.BlockParser.Continue(node, reader, pc)
	}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// splitFence splits a line after the backticks or tildes that begin it.
func splitFence(line []byte) (fence, info []byte) {
	line = bytes.TrimSpace(line)
	info = bytes.TrimLeft(line, "`~")
	return line[:len(line)-len(info)], info
}

func holdsMarkdown(fenced ast.Node, source []byte) bool {
	language := languageOf(fenced.(*ast.FencedCodeBlock), source)
	return language == "markdown" || language == "md"
}
