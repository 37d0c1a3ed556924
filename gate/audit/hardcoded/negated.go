package hardcoded

import (
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

var deMorgan = map[string]string{"!=": "==", "!==": "===", "||": "&&", "&&": "||", "or": "and", "and": "or"}

// withoutNegation rewrites `if n != 7 { work } else { 13 }`, whose keyword is at i, as `if n == 7 { 13 }`.
// It returns any other branch as it is.
func withoutNegation(c *change.Code, i int, b branch) branch {
	if len(b.result) == 0 || !isAllInequalities(b.condition) {
		return b
	}
	work, answer := bothOutcomes(c, i, b)
	isRealWork := len(work) >= 2 && !isConstant(work) && !work.HasAny(errorWords)
	if !isRealWork || !isConstant(answer) {
		return b
	}
	condition := slices.Clone(b.condition)
	for n, t := range condition {
		if opposite, ok := deMorgan[t.Text]; ok {
			condition[n].Text = opposite
		}
	}
	return branchOn(condition, answer)
}

func isAllInequalities(condition source.Run) bool {
	if !condition.Has("!=", "!==") {
		return false
	}
	for _, clause := range condition.Split("||", "&&", "or", "and") {
		if !clause.HasOutsideBrackets("!=", "!==") {
			return false
		}
	}
	return true
}

// bothOutcomes returns what a branch gives when its condition holds, and when it does not.
func bothOutcomes(c *change.Code, i int, b branch) (then, otherwise source.Run) {
	ts := c.Tokens
	if ts.Is(i, "?") {
		return b.result, c.Until(b.result.Last().Index+2, ";", ",")
	}
	_, body := c.If(i)
	if len(body) == 0 { // Python's result if condition else …
		return b.result, c.Until(b.condition.Last().Index+2, ";", ",")
	}
	next := body.Last().Index + 1
	if ts.Is(body[0].Index-1, "{") {
		next++
	}
	if ts.Is(next, ";") {
		next++
	}
	if ts.Is(next, "else") {
		return body, c.Body(next + 1).Before(";")
	}
	resultFollows := ts.Is(next, "return") || c.Language == source.Rust
	if body.Has("return") && resultFollows {
		return body, c.Until(next, ";")
	}
	return nil, nil
}
