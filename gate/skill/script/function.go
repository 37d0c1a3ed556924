package script

// position identifies a token from one pass to the next.
type position struct{ line, offset int }

// function is one that the script defines.
type function struct {
	result value
	// calls holds the arguments of each call seen in this pass, and earlierCalls those of the pass before.
	calls, earlierCalls []arguments
}

// endPass readies the function for another pass, and returns a measure of how much is known of it.
func (f *function) endPass() (known int) {
	f.earlierCalls, f.calls = f.calls, nil
	known = f.result.weight()
	for _, call := range f.earlierCalls {
		for _, v := range call.list {
			known += v.weight()
		}
	}
	return known
}

// arguments are those of one call.
type arguments struct {
	list  []value
	named map[string]value
}

// get returns an argument by its place or its name.
func (a arguments) get(n int, name string) (value, bool) {
	if n >= 0 && n < len(a.list) {
		return a.list[n], true
	}
	v, ok := a.named[name]
	return v, ok
}

func (a arguments) at(n int) value {
	v, _ := a.get(n, "")
	return v
}

// parameter returns the value of a parameter if every call gives it the same one.
func (f *function) parameter(n int, name string, byDefault value) value {
	agreed := byDefault
	for i, call := range f.earlierCalls {
		v, ok := call.get(n, name)
		if !ok {
			v = byDefault
		}
		if i > 0 && v != agreed {
			return value{}
		}
		agreed = v
	}
	if !agreed.known() {
		return value{}
	}
	return agreed
}

// returns notes a value that the present function may return.
func (r *reader) returns(v value) {
	if f := r.scope.function; f != nil {
		f.result = either(v, f.result)
	}
}

// definition reads the function that starts here, if one does.
func (r *reader) definition() (value, bool) {
	ts, i := r.Tokens, r.pos
	switch {
	case r.python:
		if ts.Match(i, "def ONE (") {
			return r.define(r.peek(1), i+2), true
		}
	case ts.Match(i, "function NAME ("):
		return r.define(r.peek(1), i+2), true
	case ts.Match(i, "function ("):
		return r.define("", i+1), true
	case r.sees("function", "switch"):
	case ts.Match(i, "NAME =>"), r.sees("(") && ts.Match(i, "ANY =>"):
		return r.define("", i), true
	case ts.Match(i, "NAME (") && ts.Match(i+1, "ANY {"): // a method
		return r.define("this."+r.peek(0), i+1), true
	}
	return value{}, false
}

// define reads a function whose parameters are at an index.
func (r *reader) define(name string, open int) value {
	start := r.pos
	at := position{r.line(), r.Tokens.At(start).Offset}
	if r.functions[at] == nil {
		r.functions[at] = &function{}
	}
	f, outer := r.functions[at], r.scope
	if r.python && r.Tokens.Is(open+1, "self") {
		name = "self." + name
	}
	if name == "self.__init__" || name == "this.constructor" {
		name = r.class
	}
	r.globals.names[name] = value{kind: ownFunction, function: f}
	f.result = value{}
	r.scope = &scope{names: map[string]value{}, outer: outer, function: f}
	r.parameters(f, open)
	r.pos = r.Tokens.Next(open)
	if r.python {
		r.walk(r.IndentedBlockEnd(start))
	} else {
		r.body()
	}
	r.scope = outer
	return value{kind: ownFunction, function: f}
}

// parameters binds a function's parameters to what its calls gave in the pass before.
func (r *reader) parameters(f *function, open int) {
	if r.isName(open) {
		r.scope.names[r.Tokens.Text(open)] = f.parameter(0, "", value{})
	}
	n := 0
	for _, item := range r.items(open) {
		name, byDefault := r.Tokens.Text(item.start), value{}
		if name == "self" {
			continue
		}
		for i := item.start; i < item.end; i = r.Tokens.Next(i) {
			if r.Tokens.Is(i, "=") {
				r.pos = i + 1
				byDefault = r.expression()
				break
			}
		}
		given := f.parameter(n, name, byDefault)
		if name == "{" {
			r.unpack(item.start, given)
		} else {
			r.scope.names[name] = given
		}
		n++
	}
}

// body reads what follows a JavaScript function's parameters.
func (r *reader) body() {
	if r.eat("=>") && !r.sees("{") {
		r.returns(r.expression())
		return
	}
	for !r.sees("{") && !r.startsLine(r.pos) {
		r.pos++ // a return type
	}
	if r.sees("{") {
		r.brackets()
	}
}
