package audit

import (
	"slices"

	"loopgate/gate/source"
)

var deMorgan = map[string]string{"!=": "==", "!==": "===", "||": "&&", "&&": "||", "or": "and", "and": "or"}

// otherwise turns round a choice, made at i, that does the work unless its input is a certain value.
func (c *code) otherwise(i int, ch choice) (choice, bool) {
	if !c.tokens.is(i, "if", "elif", "?") || !ch.test.has("!=", "!==") || len(ch.result) == 0 ||
		slices.ContainsFunc(ch.test.split("||", "&&", "or", "and"), func(clause tokens) bool { return clause.find("!=", "!==") < 0 }) {
		return choice{}, false
	}
	work, answer := c.outcomes(i, ch)
	if len(work) < 2 || isConstant(work) || work.hasAny(failures) || !isConstant(answer) {
		return choice{}, false
	}
	test := slices.Clone(ch.test)
	for n, t := range test {
		if opposite, ok := deMorgan[t.text]; ok {
			test[n].text = opposite
		}
	}
	return choice{test: test, subject: test, result: answer}, true
}

// outcomes returns what a choice gives when its condition holds, and when it does not.
func (c *code) outcomes(i int, ch choice) (then, otherwise tokens) {
	ts := c.tokens
	if ts.is(i, "?") {
		return ch.result, c.rest(int(ch.result.last().index)+2, ";", ",")
	}
	_, body := c.branch(i)
	if len(body) == 0 { // Python's result if condition else …
		return ch.result, c.rest(int(ch.test.last().index)+2, ";", ",")
	}
	next := int(body.last().index) + 1
	if ts.is(int(body[0].index)-1, "{") {
		next++
	}
	if ts.is(next, ";") {
		next++
	}
	switch {
	case ts.is(next, "else"):
		return body, firstStatement(c.body(next + 1))
	case body.has("return") && (ts.is(next, "return") || c.lang == source.Rust):
		return body, c.rest(next, ";")
	}
	return nil, nil
}
