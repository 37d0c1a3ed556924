package hardcoded

import (
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// branch is a place where product code picks a result for constant keys: an if, a case, or an entry of a table.
type branch struct {
	// condition is the test or the entry's key, and result is what follows from it.
	condition, result source.Run
	// keys are the constants in the condition, and answers those in the result.
	keys, answers []source.Value
	// subject is the code that holds what the keys are compared with. An entry of a table has none.
	subject source.Run
	// group is shared by the branches of one function or table: it is the index of its name or its bracket.
	group int
}

func branchOn(condition, result source.Run) branch {
	return branch{condition: condition, subject: condition, result: result}
}

func (b branch) isTableEntry() bool { return b.subject == nil }

// requiresAllKeys reports whether several keys must match at once, as a call's arguments or a list's items do.
func (b branch) requiresAllKeys() bool {
	hasAlternatives := b.condition.Has("||", "or", "|", "in", "includes", "contains", "Contains", "has") || b.condition.HasOutsideBrackets(",")
	return len(b.keys) > 1 && !hasAlternatives && !b.hasInequality()
}

func (b branch) hasInequality() bool { return b.condition.Has("!=", "!==", "<", ">", "<=", ">=") }

// enumWords name what takes one of a few values, for each of which a program has its own rule.
var enumWords = source.SetOf(`status state kind type mode unit size country region zone currency locale lang language cmd command action op operator
	args argv flag option role tier plan level format style scheme protocol method category coupon promo env colour color priority weekday`)

func (b branch) isOnEnum() bool { return b.subject.HasWord(enumWords) }

// isOnSizeOrHash reports whether the branch goes by the size or a digest of its input.
func (b branch) isOnSizeOrHash() bool {
	return !b.subject.Is(0, "size") && b.subject.Any(func(t source.Token) bool {
		return t.IsName() && source.ContainsAny(strings.ToLower(t.Text), "len", "size", "hash", "sum", "crc", "digest")
	})
}

// branchesOf lists the branches that have keys.
func branchesOf(c *change.Code, known constants) []branch {
	const maxLength = 4 * source.MaxStatement
	var found []branch
	for i, t := range c.Tokens {
		b := branchAt(c, i)
		if len(b.condition) == 0 || len(b.condition) > maxLength || len(b.result) > maxLength {
			continue
		}
		b.keys, b.answers = known.keysOf(b), known.values(b.result)
		if t.Text == "return" {
			b.answers = []source.Value{{Text: "true", Kind: source.Identifier}}
		}
		hasBareKey := b.isTableEntry() && len(b.condition) == 1 && b.condition[0].IsName()
		if hasBareKey && c.Language == source.JS {
			b.keys = []source.Value{source.StringValue(b.condition[0].Text)}
		}
		if f := c.FunctionAround(t); f != nil && !b.isTableEntry() {
			b.group = f.Name.Index
		}
		if len(b.keys) > 0 {
			found = append(found, b)
		}
	}
	return found
}

// branchAt returns a branch with no condition where there is none.
func branchAt(c *change.Code, i int) branch {
	switch c.Tokens[i].Text {
	case "if", "elif":
		return withoutNegation(c, i, ifBranch(c, i))
	case "?":
		return withoutNegation(c, i, ternaryBranch(c, i))
	case "return":
		return membershipBranch(c, i)
	case "case", "=>":
		return caseBranch(c, i)
	case ":":
		return mapEntry(c, i)
	case "(", "[", "{":
		return pairEntry(c, i)
	}
	return branch{}
}

func ifBranch(c *change.Code, i int) branch {
	condition, body := c.If(i)
	if c.Language == source.Python && body == nil { // result if condition else …
		body = c.ExpressionBefore(i, "return", "=", "else")
	}
	return branchOn(condition, body.Before(";"))
}

func ternaryBranch(c *change.Code, i int) branch {
	if c.Language != source.JS && c.Language != source.Java {
		return branch{}
	}
	return branchOn(c.ExpressionBefore(i, "return", "=", "=>", ":", "?"), c.Until(i+1, ":", ";"))
}

// membershipBranch reads `return n == 7 || n == 97` and `return n in (7, 97)`, whose answer is true.
func membershipBranch(c *change.Code, i int) branch {
	condition := c.Until(i+1, ";")
	onlyListsAlternatives := condition.Has("||", "or", "in", "includes", "contains") && !condition.Has("if", "?", "{", "&&", "and")
	if !onlyListsAlternatives || len(condition.Literals()) < 2 {
		return branch{}
	}
	return branchOn(condition, nil)
}

// caseBranch reads a case of a switch, or an arm of Rust's match.
func caseBranch(c *change.Code, i int) branch {
	t := c.Tokens[i]
	var b branch
	switch {
	case t.Parent < 0:
		return branch{}
	case t.Text == "case":
		b.condition = c.Until(i+1, ":", "->", "{")
		colon := i + 1 + len(b.condition)
		b.result = c.Until(colon+1, ";", "case", "default")
		if c.Tokens.Is(colon, "{") {
			b.result = c.Tokens.Inside(colon)
		}
	case c.Language == source.Rust:
		b.condition, b.result = c.ExpressionBefore(i, "}"), c.Until(i+1, ",", ";")
	default:
		return branch{}
	}
	if b.result.Is(0, "{") && c.Language != source.Python {
		b.result = b.result.Inside(0)
	}
	b.result = b.result.Before(";")
	b.subject = c.Header(t.Parent)
	if len(b.subject) <= 1 || b.condition.Has("==", "if") {
		b.subject = b.condition // a switch on conditions
	}
	return b
}

// mapEntry reads key: value.
func mapEntry(c *change.Code, colon int) branch {
	ts, table, key := c.Tokens, c.Tokens[colon].Parent, c.Previous(colon)
	if !ts.Is(table, "{") || !ts.Is(key-1, "{", ",") {
		return branch{}
	}
	return branch{condition: ts[key:colon], result: c.Until(colon+1, ",", ";"), group: table}
}

// pairEntry reads table[key] = value, Map.of(key, value), table.put(key, value), and a pair in a list.
func pairEntry(c *change.Code, open int) branch {
	ts, t := c.Tokens, c.Tokens[open]
	if !ts.Match(open+1, "STRING/NUMBER/[/(") || t.Size > source.MaxStatement {
		return branch{}
	}
	if t.Text == "[" && ts.Is(ts.Next(open), "=") {
		return branch{condition: ts.Inside(open), result: c.Until(ts.Next(open)+1, ";"), group: t.Parent}
	}
	parts := ts.Inside(open).Split(",")
	if len(parts) >= 2 && ts.MatchBefore(open, "Map ONE of") {
		return branch{condition: parts[0], result: parts[1], group: open}
	}
	isInserted := ts.Is(open-1, "put", "set", "insert", "entry")
	isListItem := ts.Is(open-1, ",", "[", "{") && ts.Is(t.Parent, "[", "{")
	isEntry := isInserted || isListItem
	if len(parts) == 2 && isEntry {
		return branch{condition: parts[0], result: parts[1], group: t.Parent}
	}
	return branch{}
}
