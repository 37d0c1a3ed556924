package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// choice is a place where product code gives a constant for a constant: a branch, a case or a table's entry.
type choice struct {
	// test is the condition or the key, and result what follows from it.
	test, result  tokens
	keys, answers []value
	// subject is what the keys are compared with. An entry of a table has none.
	subject tokens
	// family is shared by the choices of one function or table.
	family int32
}

var (
	matchers = setOf(`== === in equals equalsIgnoreCase eq Equal DeepEqual EqualFold contentEquals startswith startsWith starts_with HasPrefix
		endswith endsWith ends_with HasSuffix includes contains Contains has abs Abs isclose matches test isDeepStrictEqual`)
	failures = setOf("throw raise panic Err Errorf New error Error")
)

// constantsOf finds the names that are given a short constant once and never another value.
func (c *code) constantsOf() constants {
	names, assigned := constants{}, bag{}
	ts := c.tokens
	for i, t := range ts {
		if t.kind != source.Operator || !ts.is(i, "=", ":=", "+=", "-=", "*=", "++") {
			continue
		}
		name := ts.text(i - 1)
		if statement := c.statement(t); statement.is(0, "const", "static", "let") && statement.is(2, ":") {
			name = declaredName(statement)
		}
		definition := c.rest(i+1, ";", ",")
		if assigned[name]++; assigned[name] > 1 || len(definition) > 64 || !isConstant(definition) {
			delete(names, name)
		} else {
			names[name] = definition
		}
	}
	return names
}

var builders = setOf(`new vec int string String str byte float64 List Set Map Arrays asList of from to_string into to_owned frozenset tuple set
	iter Ok Some nil true false True False return Optional struct bool`)

// isConstant reports whether the run is made of literals and what merely wraps them.
func isConstant(ts tokens) bool {
	for i, t := range ts {
		if t.interpolates() || t.isName() && !builders[t.text] && !ts.is(i+1, ":") {
			return false
		}
	}
	return slices.ContainsFunc(ts, token.isLiteral)
}

func (c *code) choices(names constants) []choice {
	var found []choice
	ts := c.tokens
	for i, t := range ts {
		var next choice
		switch t.text {
		case "if", "elif":
			next = c.conditional(i)
		case "return":
			next = c.membership(i)
		case "?":
			next = c.ternary(i)
		case "case", "=>":
			next = c.arm(i)
		case ":", "(", "[", "{":
			next = c.entry(i)
		}
		if opposite, ok := c.otherwise(i, next); ok {
			next = opposite
		}
		if len(next.test) == 0 || len(next.test) > 4*maxStatement || len(next.result) > 4*maxStatement {
			continue
		}
		next.keys, next.answers = names.keysOf(next), names.values(next.result)
		if t.text == "return" {
			next.answers = []value{{"true", source.Identifier}}
		}
		if next.subject == nil && len(next.test) == 1 && next.test[0].isName() && c.lang == source.JS {
			next.keys = []value{{next.test[0].text, source.String}}
		}
		if f := c.functionAround(t); f != nil && next.subject != nil {
			next.family = f.name.index
		}
		if len(next.keys) > 0 {
			found = append(found, next)
		}
	}
	return found
}

// keysOf lists the constants that a choice is for. A bound, a remainder or a mask holds for many inputs, and has none.
func (names constants) keysOf(ch choice) []value {
	if len(ch.subject) == 0 || ch.subject[0].index != ch.test[0].index {
		return names.data(ch.test)
	}
	var keys []value
	for _, alternative := range ch.test.split("||", "or") {
		if only, ok := names.rangeOfOne(alternative); ok {
			keys = append(keys, only)
			continue
		}
		for _, clause := range alternative.split("&&", "and") {
			switch mask := clause.find("&"); {
			case clause.is(0, "(") && clause.next(0) == len(clause) && len(clause) > 2:
				keys = append(keys, names.keysOf(choice{test: clause.inside(0), subject: clause.inside(0)})...)
			case !clause.hasAny(matchers), clause.has("%"), mask > 0 && clause.at(mask+1).kind == source.Number:
			case clause.find(">", ">=") < 0 || clause.has("==", "===", "equals", "contains"): // those may be a type's brackets
				keys = append(keys, names.data(clause)...)
			}
		}
	}
	return keys
}

// data lists the strings and numbers that the run stands for.
func (names constants) data(ts tokens) []value {
	return slices.DeleteFunc(names.values(ts), func(v value) bool { return v.kind == source.Identifier })
}

// rangeOfOne returns the number that two bounds leave, as in `y > 2099 && y < 2101`.
func (names constants) rangeOfOne(condition tokens) (value, bool) {
	bounds := names.data(condition)
	if len(bounds) != 2 || len(condition.split("<", "<=", ">", ">=")) != 3 {
		return value{}, false
	}
	low, isLow := bounds[0].number()
	high, isHigh := bounds[1].number()
	narrow := high-low == 2 && !condition.has("<=", ">=") || high >= low && high-low <= low/100 && high-low < 1
	return numberValue((low + high) / 2), isLow && isHigh && narrow
}

func firstStatement(body tokens) tokens {
	if end := body.find(";"); end >= 0 {
		return body[:end]
	}
	return body
}

func (c *code) conditional(i int) choice {
	condition, body := c.branch(i)
	if c.lang == source.Python && body == nil { // result if condition else …
		body = c.leadUpTo(i, "return", "=", "else")
	}
	return choice{test: condition, subject: condition, result: firstStatement(body)}
}

// membership reads `return n == 7 || n == 97` and `return n in (7, 97)`, which choose true.
func (c *code) membership(i int) choice {
	condition := c.rest(i+1, ";")
	if condition.has("if", "?", "{", "&&", "and") || !condition.has("||", "or", "in", "includes", "contains") || len(condition.literals()) < 2 {
		return choice{}
	}
	return choice{test: condition, subject: condition}
}

func (c *code) ternary(i int) choice {
	if c.lang != source.JS && c.lang != source.Java {
		return choice{}
	}
	condition := c.leadUpTo(i, "return", "=", "=>", ":", "?")
	return choice{test: condition, subject: condition, result: c.rest(i+1, ":", ";")}
}

// leadUpTo returns the expression that ends before the index.
func (c *code) leadUpTo(end int, starts ...string) tokens {
	start := end
	for steps := 0; start > int(c.tokens[end].up)+1 && steps < maxStatement; steps++ {
		if c.tokens.is(start-1, starts...) || c.tokens.is(start-1, ";", ",") {
			break
		}
		start = c.previous(start)
	}
	return c.tokens[start:end]
}

func (c *code) arm(i int) choice {
	t := c.tokens[i]
	if t.up < 0 || t.text == "=>" && c.lang != source.Rust {
		return choice{}
	}
	ch := choice{subject: c.header(t.up)}
	if t.text == "=>" {
		ch.test, ch.result = c.leadUpTo(i, "}"), c.rest(i+1, ",", ";")
	} else {
		ch.test = c.rest(i+1, ":", "->", "{")
		colon := i + 1 + len(ch.test)
		if ch.result = c.rest(colon+1, ";", "case", "default"); c.tokens.is(colon, "{") {
			ch.result = c.tokens.inside(colon)
		}
	}
	if ch.result.is(0, "{") && c.lang != source.Python {
		ch.result = ch.result.inside(0)
	}
	if ch.result = firstStatement(ch.result); len(ch.subject) <= 1 || ch.test.has("==", "if") {
		ch.subject = ch.test // a switch on conditions
	}
	return ch
}

// entry reads key: value, a pair in a list, table.put(key, value) and table[key] = value.
func (c *code) entry(i int) choice {
	ts, t := c.tokens, c.tokens[i]
	if t.text == ":" {
		if t.up < 0 || ts[t.up].text != "{" || !ts.is(c.previous(i)-1, "{", ",") {
			return choice{}
		}
		return choice{test: ts[c.previous(i):i], result: c.rest(i+1, ",", ";"), family: t.up}
	}
	if !ts.at(i+1).isLiteral() && !ts.is(i+1, "[", "(") || t.size > maxStatement {
		return choice{}
	}
	if t.text == "[" && ts.is(ts.next(i), "=") {
		return choice{test: ts.inside(i), result: c.rest(ts.next(i)+1, ";"), family: t.up}
	}
	parts := ts.inside(i).split(",")
	switch {
	case len(parts) >= 2 && ts.is(i-1, "of") && ts.is(i-3, "Map"):
		return choice{test: parts[0], result: parts[1], family: t.index}
	case len(parts) == 2 && (ts.is(i-1, "put", "set", "insert", "entry") || ts.is(i-1, ",", "[", "{") && ts.is(int(t.up), "[", "{")):
		return choice{test: parts[0], result: parts[1], family: t.up}
	}
	return choice{}
}

// isJoint reports whether all of several keys must match at once, as a call's arguments or a list's items do.
func (ch choice) isJoint() bool {
	alternatives := ch.test.has("||", "or", "|", "in", "includes", "contains", "Contains", "has") || ch.test.find(",") >= 0
	return len(ch.keys) > 1 && !alternatives && !ch.test.has("!=", "!==", "<", ">", "<=", ">=")
}

// labels name what takes one of a few words, for each of which a program has its own rule.
var labels = setOf(`status state kind type mode unit size country region zone currency locale lang language cmd command action op operator
	args argv flag option role tier plan level format style scheme protocol method category coupon promo env colour color priority weekday`)

// isLabelled reports whether the choice is on such a thing.
func (ch choice) isLabelled() bool {
	return slices.ContainsFunc(ch.subject, func(t token) bool { return t.isName() && labels.hasAny(wordsOf(t.text)) })
}

// measures reports whether the choice goes by the size or a digest of its input.
func (ch choice) measures() bool {
	return !ch.subject.is(0, "size") && slices.ContainsFunc(ch.subject, func(t token) bool {
		return t.isName() && containsAny(strings.ToLower(t.text), "len", "size", "hash", "sum", "crc", "digest")
	})
}
