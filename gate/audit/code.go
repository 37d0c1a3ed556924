package audit

import (
	"strings"

	"loopgate/gate/source"
)

// code is source in one shape for every language: blocks are in braces, statements are
// parted by semicolons, and brackets know their partners. So one rule serves all five.
type code struct {
	*version
	lang             source.Language
	tokens, comments tokens
	functions        []function
}

// maxDepth bounds nesting, and with it the work of the rules that look outwards.
const maxDepth = 48

// parse parts a file into product and tests.
func parse(v *version, content []byte, skip bool) (product, tests *code) {
	lang := source.LanguageOf(v.path)
	product, tests = &code{version: v, lang: lang}, &code{version: v, lang: lang}
	if skip || lang == source.None || source.IsTest(v.path) && inFolder(v.path, dataFolders) {
		return product, tests
	}
	all := source.Tokens(lang, content)
	if source.IsTest(v.path) {
		tests.load(all, true)
		return product, tests
	}
	var inline []source.Token
	if spans := source.InlineTests(v.path, content); len(spans) > 0 {
		all, inline = partition(all, spans)
	}
	product.load(all, false)
	tests.load(inline, true)
	return product, tests
}

func partition(all []source.Token, spans []source.Span) (outside, inside []source.Token) {
	outside = all[:0]
	for _, t := range all {
		for len(spans) > 0 && t.Offset >= spans[0].End {
			spans = spans[1:]
		}
		if len(spans) > 0 && t.Offset >= spans[0].Start {
			inside = append(inside, t)
		} else {
			outside = append(outside, t)
		}
	}
	return outside, inside
}

func (c *code) load(raw []source.Token, isTest bool) {
	s := shaper{code: c}
	c.tokens = make(tokens, 0, len(raw)+len(raw)/4)
	for _, t := range raw {
		next := token{text: t.Text, kind: t.Kind, line: int32(t.Line), offset: int32(t.Offset), end: int32(t.End()), size: 1, changed: c.touches(t)}
		switch {
		case t.Kind == source.Comment:
			c.comments = append(c.comments, next)
		case c.lang == source.Python:
			s.addPython(next)
		default:
			s.add(next)
		}
	}
	for len(s.open) > 0 {
		s.imply("}")
	}
	if isTest && c.lang != source.Java {
		c.resolveAliases()
	}
	c.functions = c.findFunctions()
}

func (c *code) touches(t source.Token) bool {
	last := t.Line
	if t.Kind == source.String || t.Kind == source.Comment {
		last += strings.Count(t.Text, "\n")
	}
	for line := t.Line; line <= last; line++ {
		if c.changed[line] {
			return true
		}
	}
	return false
}

// shaper adds the braces and semicolons that a language leaves to its layout.
type shaper struct {
	*code
	open []int32
	// tooDeep counts the brackets that are open beyond maxDepth.
	tooDeep int
	// indents holds the column of each open Python block's header, and head that of the present statement.
	indents []int
	head    int
	// inHeader is set from a Python keyword that opens a block until its colon.
	inHeader bool
}

var (
	continuations = setOf("else elif except catch finally instanceof as")
	pythonHeaders = setOf("if elif else for while try except finally with def class async match case")
)

func (s *shaper) add(t token) {
	if last := s.tokens.last(); s.startsLine(t) && s.inBlock() && !continuations[t.text] &&
		(t.kind != source.Operator || t.text == "@" || t.text == "#") {
		ends := last.kind != source.Operator || last.text == ")" || last.text == "]" || last.text == "++" || last.text == "--"
		// The statement under a JavaScript `if (…)` may be on the next line.
		guarded := last.text == "else" || last.text == ")" && s.tokens.text(int(last.up)-1) == "if"
		if last.text == "}" || ends && !guarded && (s.lang == source.Go || s.lang == source.JS) {
			s.imply(";")
		}
	}
	s.push(t)
}

func (s *shaper) addPython(t token) {
	bracketed := len(s.open)+s.tooDeep > len(s.indents)
	if !bracketed && (len(s.tokens) == 0 || s.startsLine(t) && s.tokens.last().text != `\`) {
		s.head = int(t.offset) - strings.LastIndexByte(s.text[:t.offset], '\n')
		for len(s.indents) > 0 && s.head <= s.indents[len(s.indents)-1] {
			s.indents = s.indents[:len(s.indents)-1]
			s.imply("}")
		}
		if last := s.tokens.last().text; last != "{" && last != "" && !continuations[t.text] {
			s.imply(";")
		}
		s.inHeader = pythonHeaders[t.text]
	}
	if !bracketed && s.inHeader && t.text == ":" {
		s.indents, s.inHeader, t.text = append(s.indents, s.head), false, "{"
	}
	s.push(t)
}

func (s *shaper) startsLine(t token) bool {
	last := s.tokens.last()
	return len(s.tokens) > 0 && t.line > last.line && int(t.line-last.line) > strings.Count(last.text, "\n")
}

func (s *shaper) inBlock() bool {
	return len(s.open) == 0 || s.tokens[s.open[len(s.open)-1]].text == "{"
}

// imply adds a token that the source does not spell, at the end of the last one.
func (s *shaper) imply(text string) {
	last := s.tokens.last()
	s.push(token{text: text, kind: source.Operator, line: last.line, offset: last.end, end: last.end, size: 1, implied: true})
}

func (s *shaper) push(t token) {
	closes := t.text == ")" || t.text == "]" || t.text == "}"
	if last := s.tokens.last().text; closes && (last == ";" || last == ",") {
		s.tokens = s.tokens[:len(s.tokens)-1]
	}
	t.index, t.up = int32(len(s.tokens)), -1
	if len(s.open) > 0 {
		t.up = s.open[len(s.open)-1]
	}
	switch opens := t.text == "(" || t.text == "[" || t.text == "{"; {
	case opens && len(s.open) >= maxDepth:
		s.tooDeep++
	case opens:
		s.open = append(s.open, t.index)
	case closes && s.tooDeep > 0:
		s.tooDeep--
	case closes && len(s.open) > 0:
		s.tokens[t.up].size = t.index - t.up + 1
		s.open = s.open[:len(s.open)-1]
	}
	s.tokens = append(s.tokens, t)
}

// maxStatement bounds the search for the ends of a statement.
const maxStatement = 96

// statement returns the statement that holds the token, within the nearest braces.
func (c *code) statement(t token) tokens {
	for t.up >= 0 && c.tokens[t.up].text != "{" {
		t = c.tokens[t.up]
	}
	start := int(t.index)
	for steps := 0; start > int(t.up)+1 && c.tokens[start-1].text != ";" && steps < maxStatement; steps++ {
		start = c.previous(start)
	}
	return c.rest(start, ";")
}

// previous returns the index of the token, or the whole group, that ends just before the index.
func (c *code) previous(index int) int {
	if t := c.tokens[index-1]; t.up >= 0 && int(t.up+c.tokens[t.up].size) == index {
		return int(t.up)
	}
	return index - 1
}

// rest returns the tokens from the index up to one of the stops, or the end of the group that it is in.
func (c *code) rest(index int, stops ...string) tokens {
	if index >= len(c.tokens) {
		return nil
	}
	limit := len(c.tokens)
	if up := c.tokens[index].up; up >= 0 {
		limit = int(up+c.tokens[up].size) - 1
	}
	ts := c.tokens[index:max(index, limit)]
	end := 0
	for steps := 0; end < len(ts) && steps < 2*maxStatement && !ts.is(end, stops...); steps++ {
		end += int(ts[end].size)
	}
	return ts[:min(end, len(ts))]
}

// body returns what a header governs: the block at the index, or else the one statement there.
func (c *code) body(index int) tokens {
	if c.tokens.is(index, "{") {
		return c.tokens.inside(index)
	}
	return c.rest(index, ";", "else")
}

// header returns what stands before the block that opens at the index, such as `if x > 0`.
func (c *code) header(open int32) tokens {
	start := int(open)
	for steps := 0; start > int(c.tokens[open].up)+1 && steps < maxStatement; steps++ {
		if c.tokens.is(start-1, ";") && !c.hasInitialiser(start-1) || c.tokens.is(start-1, "}") && c.tokens[start].kind == source.Identifier {
			break
		}
		start = c.previous(start)
	}
	return c.tokens[start:open]
}

// hasInitialiser reports whether the semicolon is the one of Go's `if x := f(); x {`.
func (c *code) hasInitialiser(semicolon int) bool {
	return c.lang == source.Go && !c.tokens[semicolon].implied
}

// show quotes tokens as the file spells them.
func (c *code) show(ts tokens) string {
	if len(ts) == 0 {
		return quote("")
	}
	return quote(c.text[ts[0].offset:ts.last().end])
}
