package audit

import (
	"sort"

	"loopgate/gate/source"
)

// function is a named function or method.
type function struct {
	name token
	// parameters is what its parentheses hold; whole runs from its name to the end of its body.
	parameters, body, whole tokens
	// outer is the index of the function around this one, or -1.
	outer int
}

var notFunctions = setOf("if for while switch catch with return function func synchronized try match elif except async super")

func (c *code) findFunctions() []function {
	var found []function
	outer := -1
	for i, t := range c.tokens {
		if !t.isName() || !c.tokens.is(i+1, "(", "=", ":", "<", "[") || notFunctions[t.text] {
			continue
		}
		f, ok := c.functionAt(i)
		if !ok {
			continue
		}
		for outer >= 0 && !found[outer].whole.holds(t) {
			outer = found[outer].outer
		}
		f.outer, outer = outer, len(found)
		found = append(found, f)
	}
	return found
}

func (c *code) functionAt(name int) (function, bool) {
	ts, open := c.tokens, name+1
	switch {
	case ts.is(name-1, "func", "def", "fn", "function") && c.lang != source.Java:
		open += len(c.rest(open, "(", "{", ";"))
	case ts.is(open, "=", ":"):
		return c.assignedFunction(name)
	case c.lang == source.Go && c.followsReceiver(name):
	case c.lang != source.JS && c.lang != source.Java, ts.is(name-1, ".", "new", "@"),
		!ts.is(ts.next(open), "{", ":", "throws"), ts.is(name-1, "?", "case"):
		return function{}, false
	}
	brace := ts.next(open) + len(c.rest(ts.next(open), "{", ";"))
	for c.lang == source.Go && ts.is(brace-1, "interface", "struct") && ts.is(brace, "{") {
		brace = ts.next(brace) + len(c.rest(ts.next(brace), "{", ";"))
	}
	if !ts.is(open, "(") || !ts.is(brace, "{") {
		return function{}, false
	}
	return function{name: ts[name], parameters: ts.inside(open), body: ts.inside(brace), whole: ts[name:ts.next(brace)]}, true
}

func (c *code) followsReceiver(name int) bool {
	before := c.tokens.at(name - 1)
	return before.text == ")" && before.up > 0 && c.tokens[before.up-1].text == "func" && c.tokens[name].up < 0
}

// assignedFunction reads JavaScript's `name = (…) => …` and `name: function (…) {…}`.
func (c *code) assignedFunction(name int) (function, bool) {
	ts, open := c.tokens, name+2
	if ts.is(open, "async") {
		open++
	}
	keyword := ts.is(open, "function")
	if keyword {
		open += len(c.rest(open, "(", ";"))
	}
	start := ts.next(open)
	if ts.is(start, ":") {
		start += len(c.rest(start, "=>", "{", ";", ","))
	}
	if c.lang != source.JS || !keyword && !ts.is(start, "=>") || start+1 >= len(ts) {
		return function{}, false
	}
	if !keyword {
		start++
	}
	f := function{name: ts[name], parameters: ts.inside(open), body: ts.inside(start), whole: ts[name:ts.next(start)]}
	if !ts.is(open, "(") {
		f.parameters = ts[open : open+1]
	}
	if !ts.is(start, "{") {
		f.body = c.rest(start, ";", ",")
		f.whole = ts[name : start+len(f.body)]
	}
	return f, true
}

// functionAround returns the innermost function that holds the token, or nil.
func (c *code) functionAround(t token) *function {
	i := sort.Search(len(c.functions), func(i int) bool { return c.functions[i].name.index > t.index }) - 1
	for steps := 0; i >= 0 && steps < maxDepth; i, steps = c.functions[i].outer, steps+1 {
		if c.functions[i].whole.holds(t) {
			return &c.functions[i]
		}
	}
	return nil
}

// inputs names the function's parameters, leaving out the receiver and the types.
func (f *function) inputs(lang source.Language) set {
	names := set{}
	for _, parameter := range f.parameters.split(",") {
		if end := parameter.find(":", "="); end > 0 {
			parameter = parameter[:end]
		}
		switch lang {
		case source.Java:
			parameter = parameter.from(len(parameter) - 1)
		case source.Go:
			parameter = parameter[:1]
		}
		for _, t := range parameter {
			if t.isName() && t.text != "self" && t.text != "cls" && t.text != "mut" {
				names[t.text] = true
			}
		}
	}
	return names
}

// statements lists the body's statements, leaving out a docstring.
func (f *function) statements() []tokens {
	list := f.body.split(";")
	if len(list) > 1 && len(list[0]) == 1 && list[0][0].kind == source.String {
		return list[1:]
	}
	return list
}

// functionsByName keeps the names that only one function has.
func (c *code) functionsByName() map[string]*function {
	byName, count := map[string]*function{}, bag{}
	for i, f := range c.functions {
		if count[f.name.text]++; count[f.name.text] == 1 {
			byName[f.name.text] = &c.functions[i]
		} else {
			delete(byName, f.name.text)
		}
	}
	return byName
}

// commentsIn returns the comments on the lines from first to last.
func (c *code) commentsIn(first, last int32) tokens {
	start := sort.Search(len(c.comments), func(i int) bool { return c.comments[i].line >= first })
	end := sort.Search(len(c.comments), func(i int) bool { return c.comments[i].line > last })
	return c.comments[start:max(start, min(end, start+maxStatement))]
}
