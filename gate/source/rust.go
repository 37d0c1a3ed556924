package source

import (
	"path"
	"strings"
)

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// item is a Rust declaration with its attributes.
type item struct {
	Span
	// key tells the item from its siblings, such as "fn add".
	key, name string
	tokens    Run
	// head counts the tokens up to the brace that opens children.
	head     int
	children []item
	// isTest is set on a test function and on whatever is compiled only for tests.
	isTest, isTestFunction bool
}

// maxNesting bounds how deep modules are opened.
const maxNesting = 16

// HasInlineTests reports whether the file is Rust with #[cfg(test)] items or #[test] functions.
func HasInlineTests(file string, content []byte) bool { return len(InlineTests(file, content)) > 0 }

// InlineTests returns where a Rust file keeps its tests, in order.
func InlineTests(file string, content []byte) []Span {
	if path.Ext(file) != ".rs" {
		return nil
	}
	return testSpans(rustItems(content))
}

func testSpans(items []item) []Span {
	var spans []Span
	for _, it := range items {
		if it.isTest {
			spans = append(spans, it.Span)
		} else {
			spans = append(spans, testSpans(it.children)...)
		}
	}
	return spans
}

func (it item) holdsTests() bool { return it.isTest || len(testSpans(it.children)) > 0 }

func rustItems(content []byte) []item { return splitItems(Parse(Rust, content).Tokens, 0) }

func splitItems(tokens Run, depth int) []item {
	var items []item
	for len(tokens) > 0 {
		it := firstItem(tokens, depth)
		items = append(items, it)
		tokens = tokens[len(it.tokens):]
	}
	return items
}

func firstItem(tokens Run, depth int) item {
	var it item
	start := 0
	for tokens.Match(start, "# [") {
		end := groupEnd(tokens, start+1)
		attribute := tokens[start+2 : end].Join()
		switch {
		case marksTestFunction(attribute):
			it.isTest, it.isTestFunction = true, true
		case compilesOnlyForTests(attribute):
			it.isTest = true
		}
		start = end
	}
	body, end := itemEnd(tokens, start)
	it.tokens, it.head = tokens[:end], min(body+1, end)
	it.Span = Span{tokens[0].Offset, tokens[end-1].End()}
	keyword, name := declared(tokens[start:body])
	it.key, it.name = keyword+" "+name, name
	holdsItems := keyword == "mod" || keyword == "impl"
	if holdsItems && body+1 < end && depth < maxNesting {
		it.children = splitItems(tokens[body+1:end-1], depth+1)
	}
	return it
}

// itemEnd returns the index of the item's brace (or of its end, if it has none) and its end.
func itemEnd(tokens Run, start int) (body, end int) {
	if start+2 < len(tokens) && tokens.Match(start, "# !") { // an inner attribute stands alone
		end = groupEnd(tokens, start+2)
		return end, end
	}
	endsAtSemicolon := false
	for at := start; at < len(tokens); at = tokens.Next(at) {
		switch {
		case tokens.Is(at, ";"):
			return at + 1, at + 1
		case tokens.Is(at, "use"), tokens.Match(at, "const/static ONE :"):
			endsAtSemicolon = true
		case tokens.Is(at, "{") && !endsAtSemicolon:
			return at, groupEnd(tokens, at)
		}
	}
	return len(tokens), len(tokens)
}

// groupEnd is Next, except that a bracket which is never closed ends with the run.
func groupEnd(tokens Run, at int) int { return min(tokens.Next(at), len(tokens)) }

// compilesOnlyForTests and marksTestFunction take an attribute after its "#[", with no spaces.
func compilesOnlyForTests(attribute string) bool {
	if conditions, ok := strings.CutPrefix(attribute, "cfg(all("); ok {
		return strings.HasPrefix(conditions, "test,") || strings.HasSuffix(conditions, ",test))]")
	}
	return attribute == "cfg(test)]"
}

func marksTestFunction(attribute string) bool {
	name, _, _ := strings.Cut(strings.TrimSuffix(attribute, "]"), "(")
	return name == "test" || name == "rstest" || name == "test_case" || strings.HasSuffix(name, "::test")
}

// declared returns an item's keyword and name. Where it has no name, its head stands for one.
func declared(head Run) (keyword, name string) {
	for i, token := range head {
		switch token.Text {
		case "impl", "use":
			return token.Text, head[i+1:].Join()
		case "macro_rules":
			return token.Text, head.Text(i + 2)
		case "fn", "mod", "struct", "enum", "trait", "type", "static", "const":
			if i+1 < len(head) && !head.Is(i+1, "fn") {
				return token.Text, head[i+1].Text
			}
		}
	}
	return "", head.Join()
}
