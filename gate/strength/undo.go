package strength

import (
	"bytes"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/source"
)

// undo takes a hunk back, unless the rest of the change plainly cannot stand without it.
// Such a mutant would only break the build, or fail a gate that never runs the code.
func (f *file) undo(h hunk) (edit, bool) {
	if len(f.Before) == 0 || f.holdsInlineTests(h) {
		return edit{}, false
	}
	if f.changesSignature(h) || h.addsNeededName() || h.dropsLostName() {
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
	old := spelling(h.oldTokens)
	unread := old
	count, _ := slices.BinarySearchFunc(f.functions, h.new.end, func(fn function, end int) int { return fn.start - end })
	for i, fn := range slices.Backward(f.functions[:count]) {
		if fn.body < h.new.start && i < count-1 {
			break // this header and the earlier ones are above the hunk
		}
		isCallback := f.code.isInside(f.code.IndexAt(fn.start), "(")
		if isCallback {
			continue
		}
		start := max(fn.start, h.new.start)
		header := spelling(f.code.within(span{start, max(start, min(fn.body, h.new.end))}))
		// Functions mostly keep their order. A search of the whole hunk for each would be quadratic.
		if at := strings.LastIndex(unread, header); at >= 0 {
			unread = unread[:at]
		} else if !strings.Contains(old, header) {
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

// addsNeededName reports whether the hunk declares a name that is public, or is used outside the hunk.
func (h hunk) addsNeededName() bool {
	ts := h.newTokens
	inOld, inNew := countNames(h.oldTokens), countNames(ts)
	for i, token := range ts {
		name := token.Text
		if !token.IsName() || inOld[name] > 0 {
			continue
		}
		if ts.Is(i-1, "class", "type", "struct", "enum", "trait") || ts.Is(i-2, "export", "pub", "exports") {
			return true
		}
		isFirstAssigned := ts.Is(i+1, "=", ",", ":") && h.names.before[name] == 0
		isDeclared := ts.Is(i-1, "const", "let", "var", "mut", "static") || ts.Is(i+1, ":=") || isFirstAssigned
		isUsedOutside := h.names.after[name] > inNew[name]
		if isDeclared && isUsedOutside && !ts.Is(i-1, ".") {
			return true
		}
	}
	return false
}

// dropsLostName reports whether the old side uses a name that the change also removed outside the hunk, where it may have been declared.
func (h hunk) dropsLostName() bool {
	inOld := countNames(h.oldTokens)
	for i, token := range h.oldTokens {
		name := token.Text
		isVariable := token.IsName() && !h.oldTokens.Is(i-1, ".")
		wasOutside := h.names.before[name] > inOld[name]
		if isVariable && wasOutside && h.names.after[name] == 0 {
			return true
		}
	}
	return false
}

func (f *file) holdsInlineTests(h hunk) bool {
	if f.dialect != rust {
		return false
	}
	return h.oldTokens.Has("test") || h.newTokens.Has("test")
}

// compilable returns a file with a hunk undone as it can be compiled, or nil if its syntax is broken.
func (f *file) compilable(content []byte) []byte {
	if f.dialect == bash {
		if _, err := shell.Parse(string(content)); err != nil {
			return nil
		}
		return content
	}
	undone := newCode(f.dialect, content)
	switch {
	case f.code.Balanced && !undone.Balanced, f.dialect == python && !undone.isWellIndented():
		return nil
	case f.dialect == golang:
		return f.withoutUnusedImports(content, countNames(undone.Tokens))
	}
	return content
}

// withoutUnusedImports blanks the imports that only the undone hunk used, which Go would refuse.
func (f *file) withoutUnusedImports(content []byte, names map[string]int) []byte {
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
