package change

import (
	"slices"

	"loopgate/gate/audit/alias"
	"loopgate/gate/source"
)

// Code is the product or the tests of one version of a file. It is normalized, so that one rule serves every
// language, and the tokens on changed lines are marked. In tests, aliases are resolved.
type Code struct {
	*source.Code
	Path string
}

// Quote shows tokens in a finding, as the file has them.
func (c *Code) Quote(r source.Run) string { return Quote(c.Written(r)) }

// QuoteLine shows the line that the token is on.
func (c *Code) QuoteLine(t source.Token) string { return c.Quote(c.Tokens.OnLine(t.Line)) }

// Part is the product or the tests of a file, before and after. Where there is no such part, the code has no tokens.
type Part struct{ Old, New *Code }

// IsEmpty reports whether neither version has a token.
func (p Part) IsEmpty() bool { return len(p.Old.Tokens)+len(p.New.Tokens) == 0 }

// Changed reports whether a line with a token on it was removed or added.
func (p Part) Changed() bool { return p.Old.Tokens.Changed() || p.New.Tokens.Changed() }

func emptyCode(v Version) *Code {
	return &Code{&source.Code{Language: source.LanguageOf(v.Path), Text: v.Text}, v.Path}
}

// parse divides a version into product and tests.
func parse(v Version) (product, tests *Code) {
	lang, isTest := source.LanguageOf(v.Path), source.IsTest(v.Path)
	isFixture := isTest && IsInDataFolder(v.Path)
	if lang == source.None || isFixture {
		return emptyCode(v), emptyCode(v)
	}
	content := []byte(v.Text)
	tokens := source.Tokens(lang, content)
	for i, t := range tokens {
		tokens[i].Changed = slices.Contains(v.changed[t.Line:t.LastLine()+1], true)
	}
	var productTokens, testTokens []source.Token
	if isTest {
		testTokens = tokens
	} else {
		productTokens, testTokens = partition(tokens, source.InlineTests(v.Path, content))
	}
	product = &Code{source.Normalize(lang, v.Text, productTokens), v.Path}
	tests = &Code{source.Normalize(lang, v.Text, testTokens), v.Path}
	alias.Resolve(tests.Code)
	return product, tests
}

// partition divides tokens by whether they lie in one of the spans. It overwrites the list that it is given.
func partition(tokens []source.Token, spans []source.Span) (outside, inside []source.Token) {
	outside = tokens[:0]
	for _, t := range tokens {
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
