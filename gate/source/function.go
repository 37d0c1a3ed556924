package source

import "slices"

// Function is a named function or method of normalized code.
type Function struct {
	Name Token
	// Parameters is what its parentheses hold. Whole runs from its name to the end of its body.
	Parameters, Body, Whole Run
	// Outer is the index in Code.Functions of the function around this one, or -1.
	Outer int
}

// callLikeKeywords may stand before parentheses, as the name of a function does.
var callLikeKeywords = SetOf("if for while switch catch with return function func synchronized try match elif except async super")

// IsCallLikeKeyword reports whether a word before parentheses is a keyword, and not the name of a function.
func IsCallLikeKeyword(word string) bool { return callLikeKeywords[word] }

func (c *Code) findFunctions() []Function {
	var found []Function
	outer := -1
	for i, t := range c.Tokens {
		if !t.IsName() || callLikeKeywords[t.Text] {
			continue
		}
		f, ok := c.functionNamedAt(i)
		if !ok {
			continue
		}
		for outer >= 0 && !found[outer].Whole.Holds(t) {
			outer = found[outer].Outer
		}
		f.Outer = outer
		outer = len(found)
		found = append(found, f)
	}
	return found
}

func (c *Code) functionNamedAt(name int) (Function, bool) {
	ts := c.Tokens
	switch {
	case !ts.Is(name+1, "(", "=", ":", "<", "["):
		return Function{}, false
	case ts.Is(name-1, "func", "def", "fn", "function") && c.Language != Java:
		return c.declaredFunction(name, c.SkipTo(name+1, "(", "{", ";"))
	case ts.Is(name+1, "=", ":"):
		return c.assignedFunction(name)
	case c.Language == Go && c.FollowsReceiver(name), c.namesMethod(name):
		return c.declaredFunction(name, name+1)
	}
	return Function{}, false
}

// FollowsReceiver reports whether the name at an index is that of a Go method.
func (c *Code) FollowsReceiver(name int) bool {
	before := c.Tokens.At(name - 1)
	return before.Text == ")" && c.Tokens.Is(before.Parent-1, "func") && c.Tokens[name].Parent < 0
}

// namesMethod tells a method of JavaScript or Java, which no keyword announces, from a call.
func (c *Code) namesMethod(name int) bool {
	if c.Language != JS && c.Language != Java {
		return false
	}
	isCall := c.Tokens.Is(name-1, ".", "new", "@", "?", "case")
	return !isCall && c.Tokens.Match(name+1, "ANY {/:/throws")
}

// declaredFunction reads a function whose parameters open at an index.
func (c *Code) declaredFunction(name, open int) (Function, bool) {
	ts := c.Tokens
	brace := c.SkipTo(ts.Next(open), "{", ";")
	for c.Language == Go && ts.Match(brace-1, "interface/struct {") { // a part of the result's type
		brace = c.SkipTo(ts.Next(brace), "{", ";")
	}
	if !ts.Is(open, "(") || !ts.Is(brace, "{") {
		return Function{}, false
	}
	return Function{Name: ts[name], Parameters: ts.Inside(open), Body: ts.Inside(brace), Whole: ts[name:ts.Next(brace)]}, true
}

// assignedFunction reads JavaScript's `name = (…) => …` and `name: function (…) {…}`.
func (c *Code) assignedFunction(name int) (Function, bool) {
	if c.Language != JS {
		return Function{}, false
	}
	ts, open := c.Tokens, name+2
	if ts.Is(open, "async") {
		open++
	}
	isArrow := !ts.Is(open, "function")
	if !isArrow {
		open = c.SkipTo(open, "(", ";")
	}
	start := ts.Next(open)
	if ts.Is(start, ":") { // the result's type
		start = c.SkipTo(start, "=>", "{", ";", ",")
	}
	if start+1 >= len(ts) {
		return Function{}, false
	}
	if isArrow {
		if !ts.Is(start, "=>") {
			return Function{}, false
		}
		start++
	}
	f := Function{Name: ts[name], Parameters: ts.Inside(open), Body: ts.Inside(start), Whole: ts[name:ts.Next(start)]}
	if !ts.Is(open, "(") {
		f.Parameters = ts[open : open+1]
	}
	if !ts.Is(start, "{") {
		f.Body = c.Until(start, ";", ",")
		f.Whole = ts[name : start+len(f.Body)]
	}
	return f, true
}

// FunctionAround returns the innermost function that holds the token, or nil.
func (c *Code) FunctionAround(t Token) *Function {
	// Start from the last function that begins at or before the token, and go outwards.
	i, isName := slices.BinarySearchFunc(c.Functions, t.Index, func(f Function, index int) int { return f.Name.Index - index })
	if !isName {
		i--
	}
	for steps := 0; i >= 0 && steps < MaxDepth; steps++ {
		if c.Functions[i].Whole.Holds(t) {
			return &c.Functions[i]
		}
		i = c.Functions[i].Outer
	}
	return nil
}

// FunctionsByName holds the functions whose name no other function has.
func (c *Code) FunctionsByName() map[string]*Function {
	byName, seen := map[string]*Function{}, Set{}
	for i := range c.Functions {
		name := c.Functions[i].Name.Text
		if seen[name] {
			delete(byName, name)
		} else {
			byName[name] = &c.Functions[i]
		}
		seen[name] = true
	}
	return byName
}

var notInputs = SetOf("self cls mut")

// Inputs names a function's parameters, without the receiver and the types.
func (c *Code) Inputs(f *Function) Set {
	names := Set{}
	for _, parameter := range f.Parameters.Split(",") {
		if end := parameter.Find(":", "="); end > 0 {
			parameter = parameter[:end]
		}
		switch c.Language {
		case Java:
			parameter = parameter.From(len(parameter) - 1)
		case Go:
			parameter = parameter[:1]
		}
		for _, t := range parameter {
			if t.IsName() && !notInputs[t.Text] {
				names[t.Text] = true
			}
		}
	}
	return names
}

// Statements lists the statements of the body, without a docstring.
func (f *Function) Statements() []Run {
	list := f.Body.Split(";")
	if len(list) > 1 && len(list[0]) == 1 && list[0][0].IsString() {
		return list[1:]
	}
	return list
}
