package strength

import (
	"bytes"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// undo takes a hunk back, unless the rest of the change plainly cannot stand without it.
// Such a mutant would only break the build, or fail a gate that never runs the code.
func (f *file) undo(h hunk) (edit, bool) {
	if len(f.Before) == 0 || f.changesSignature(h) || h.orphansName() || f.holdsInlineTests(h) {
		return edit{}, false
	}
	old := string(f.Before[h.old.start:h.old.end])
	if old != "" && !strings.HasSuffix(old, "\n") {
		old += "\n"
	}
	return edit{span: h.new, before: old, rank: undone, change: Undone, line: h.lines[0], endLine: h.lines[len(h.lines)-1]}, true
}

// changesSignature reports whether the hunk adds, renames or reshapes a function that others may call.
func (f *file) changesSignature(h hunk) bool {
	was := spelling(h.was)
	unread := was
	first, _ := slices.BinarySearchFunc(f.functions, h.new.end, func(fn function, end int) int { return fn.start - end })
	for i := first - 1; i >= 0 && (i == first-1 || f.functions[i].body >= h.new.start); i-- {
		fn := f.functions[i]
		header := f.code.within(span{max(fn.start, h.new.start), max(min(fn.body, h.new.end), h.new.start, fn.start)})
		callback := f.code.at(f.code.parent[f.code.indexAt(fn.start)]) == "("
		if callback {
			continue
		}
		// Functions mostly keep their order. A search of the whole hunk for each would be quadratic.
		text := spelling(header)
		if at := strings.LastIndex(unread, text); at >= 0 {
			unread = unread[:at]
		} else if !strings.Contains(was, text) {
			return true
		}
	}
	return false
}

func spelling(tokens []source.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(" " + token.Text + " ")
	}
	return text.String()
}

// orphansName reports whether undoing would take away a declaration that is needed,
// or bring back the use of a name that the change removed elsewhere.
func (h hunk) orphansName() bool {
	was, is := countNames(h.was), countNames(h.is)
	for i, token := range h.is {
		if was[token.Text] > 0 || token.Kind != source.Identifier {
			continue
		}
		before, after := textAt(h.is, i-1), textAt(h.is, i+1)
		public := oneOf(before, "class type struct enum trait") || oneOf(textAt(h.is, i-2), "export pub exports")
		declared := oneOf(before, "const let var mut static") || after == ":=" || oneOf(after, "= , :") && h.names.before[token.Text] == 0
		if public || declared && before != "." && h.names.after[token.Text] > is[token.Text] {
			return true
		}
	}
	for i, token := range h.was {
		if name := token.Text; was[name] > 0 && textAt(h.was, i-1) != "." && h.names.after[name] == 0 && h.names.before[name] > was[name] {
			return true
		}
	}
	return false
}

func textAt(tokens []source.Token, i int) string { return (&code{tokens: tokens}).at(i) }

func (f *file) holdsInlineTests(h hunk) bool {
	return f.dialect == rust && (slices.ContainsFunc(h.is, func(t source.Token) bool { return t.Text == "test" }) ||
		slices.ContainsFunc(h.was, func(t source.Token) bool { return t.Text == "test" }))
}

// mended returns a file with a hunk undone as it can be compiled, or nil if its syntax is broken.
func (f *file) mended(content []byte) []byte {
	if f.dialect == shell {
		if _, err := parseShell(content); err != nil {
			return nil
		}
		return content
	}
	undone := newCode(f.dialect, content)
	switch {
	case f.code.balanced && !undone.balanced, f.dialect == python && !undone.wellIndented(content):
		return nil
	case f.dialect == golang:
		return f.withoutIdleImports(content, countNames(undone.tokens))
	}
	return content
}

// withoutIdleImports blanks the imports that only the undone hunk used, which Go would refuse.
func (f *file) withoutIdleImports(content []byte, names map[string]int) []byte {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, "", content, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, spec := range slices.Backward(tree.Imports) {
		name := path.Base(strings.Trim(spec.Path.Value, `"`))
		if spec.Name == nil && names[name] == 0 && bytes.Contains(f.After, []byte(name+".")) {
			content = slices.Insert(content, positions.PositionFor(spec.Pos(), false).Offset, '_', ' ')
		}
	}
	return content
}

func (c *code) column(content []byte, i int) int {
	offset := c.token(i).Offset
	return offset - bytes.LastIndexByte(content[:offset], '\n') - 1
}

// wellIndented checks Python's blocks: each header has a body, and each else or except its opening.
func (c *code) wellIndented(content []byte) bool {
	type level struct {
		indent  int
		keyword string
	}
	levels := []level{{}}
	for i := range c.tokens {
		if !c.startsStatement(i) {
			continue
		}
		indent := c.column(content, i)
		if deeper := indent > levels[len(levels)-1].indent; i > 0 && deeper != (c.at(i-1) == ":") {
			return false
		} else if deeper {
			levels = append(levels, level{indent: indent})
		}
		for ; indent < levels[len(levels)-1].indent; levels = levels[:len(levels)-1] {
			if levels[len(levels)-1].keyword == "try" {
				return false
			}
		}
		here := &levels[len(levels)-1]
		continues := c.is(i, "else elif except finally")
		if here.indent != indent || continues && !oneOf(here.keyword, "if elif for while try except else async") || here.keyword == "try" && !continues {
			return false
		}
		here.keyword = c.at(i)
	}
	return c.at(len(c.tokens)-1) != ":" && !slices.ContainsFunc(levels, func(l level) bool { return l.keyword == "try" })
}
