package source

import (
	"path"
	"slices"
	"strings"
)

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// item is a Rust declaration with its attributes.
type item struct {
	Span
	// key tells the item from its siblings, such as "fn add".
	key, name string
	tokens    []Token
	// head counts the tokens up to the brace that opens children.
	head     int
	children []item
	// test is set on a test function and on whatever is compiled only for tests.
	test, function bool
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
		if it.test {
			spans = append(spans, it.Span)
		} else {
			spans = append(spans, testSpans(it.children)...)
		}
	}
	return spans
}

func rustItems(content []byte) []item {
	code := slices.DeleteFunc(Tokens(Rust, content), func(t Token) bool { return t.Kind == Comment })
	return splitItems(code, 0)
}

func splitItems(tokens []Token, depth int) []item {
	var items []item
	for len(tokens) > 0 {
		it := firstItem(tokens, depth)
		items, tokens = append(items, it), tokens[len(it.tokens):]
	}
	return items
}

func firstItem(tokens []Token, depth int) item {
	var it item
	at := 0
	for at+1 < len(tokens) && tokens[at].Text == "#" && tokens[at+1].Text == "[" {
		end := groupEnd(tokens, at+1)
		testOnly, testFunction := testAttribute(tokens[at+2 : end])
		it.test, it.function = it.test || testOnly || testFunction, it.function || testFunction
		at = end
	}
	body, end := itemEnd(tokens, at)
	it.tokens, it.head = tokens[:end], min(body+1, end)
	it.Span = Span{tokens[0].Offset, tokens[end-1].End()}
	var keyword string
	keyword, it.name = declared(tokens[at:body])
	it.key = keyword + " " + it.name
	if (keyword == "mod" || keyword == "impl") && body+1 < end && depth < maxNesting {
		it.children = splitItems(tokens[body+1:end-1], depth+1)
	}
	return it
}

// itemEnd returns the index of the item's brace (or of its end, if it has none) and its end.
func itemEnd(tokens []Token, start int) (body, end int) {
	if start+2 < len(tokens) && tokens[start].Text == "#" && tokens[start+1].Text == "!" {
		end = groupEnd(tokens, start+2)
		return end, end
	}
	toSemicolon := false
	for at := start; at < len(tokens); at = groupEnd(tokens, at) {
		switch tokens[at].Text {
		case ";":
			return at + 1, at + 1
		case "use":
			toSemicolon = true
		case "const", "static":
			toSemicolon = toSemicolon || at+2 < len(tokens) && tokens[at+2].Text == ":"
		case "{":
			if !toSemicolon {
				return at, groupEnd(tokens, at)
			}
		}
	}
	return len(tokens), len(tokens)
}

// groupEnd returns the index after the token, or after the bracket that closes it.
func groupEnd(tokens []Token, at int) int {
	for depth := 0; at < len(tokens); at++ {
		switch tokens[at].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return at + 1
		}
	}
	return at
}

func testAttribute(tokens []Token) (testOnly, testFunction bool) {
	text := joined(tokens)
	if rest, ok := strings.CutPrefix(text, "cfg(all("); ok {
		return strings.HasPrefix(rest, "test,") || strings.HasSuffix(rest, ",test))]"), false
	}
	name, _, _ := strings.Cut(strings.TrimSuffix(text, "]"), "(")
	return text == "cfg(test)]", name == "test" || name == "rstest" || name == "test_case" || strings.HasSuffix(name, "::test")
}

// declared returns an item's keyword and name. Where it has no name, its head stands for one.
func declared(head []Token) (keyword, name string) {
	for i, token := range head {
		switch token.Text {
		case "impl", "use":
			return token.Text, joined(head[i+1:])
		case "macro_rules":
			return token.Text, joined(head[min(i+2, len(head)):min(i+3, len(head))])
		case "fn", "mod", "struct", "enum", "trait", "type", "static", "const":
			if i+1 < len(head) && head[i+1].Text != "fn" {
				return token.Text, head[i+1].Text
			}
		}
	}
	return "", joined(head)
}

func joined(tokens []Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}
