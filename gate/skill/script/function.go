package script

// place identifies a token from one pass to the next.
type place struct{ line, offset int }

// function is one that the script defines.
type function struct {
	result value
	// given holds the calls of the pass before, and calls those of this one.
	given, calls []arguments
}

// turnOver readies the function for another pass, and returns a measure of how much is known of it.
func (f *function) turnOver() (known int) {
	f.given, f.calls = f.calls, nil
	weigh := func(v value) {
		if v.known() {
			known += 1 + len(v.text)
		}
	}
	weigh(f.result)
	for _, call := range f.given {
		for _, v := range call.list {
			weigh(v)
		}
	}
	return known
}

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

// parameter is what every call agrees on.
func (f *function) parameter(n int, name string, standard value) value {
	agreed := standard
	for i, call := range f.given {
		v, ok := call.get(n, name)
		if !ok {
			v = standard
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

func (r *reader) returns(v value) {
	if f := r.scope.function; f != nil {
		f.result = either(v, f.result)
	}
}

// definition reads the function that starts here, if one does.
func (r *reader) definition() (value, bool) {
	name, open := "", r.pos
	switch word := r.peek(0); {
	case r.python && word == "def", !r.python && word == "function" && r.isName(r.pos+1):
		name, open = r.peek(1), r.pos+2
	case r.python:
		return value{}, false
	case word == "function":
		open++
	case r.peek(1) == "=>" && r.isName(r.pos), word == "(" && r.token(r.after(open)).Text == "=>":
		return r.define("", open), true
	case r.isName(r.pos) && r.peek(1) == "(" && r.token(r.after(r.pos+1)).Text == "{" && word != "switch":
		name, open = "this."+word, r.pos+1
	default:
		return value{}, false
	}
	if r.token(open).Text != "(" {
		return value{}, false
	}
	return r.define(name, open), true
}

// define reads a function whose parameters are at an index.
func (r *reader) define(name string, open int) value {
	start := r.pos
	at := place{r.line(), r.token(start).Offset}
	if r.functions[at] == nil {
		r.functions[at] = &function{}
	}
	f, outer := r.functions[at], r.scope
	if r.python && r.token(open+1).Text == "self" {
		name = "self." + name
	}
	if name == "self.__init__" || name == "this.constructor" {
		name = r.class
	}
	r.globals.names[name] = value{kind: routine, function: f}
	f.result, r.scope = value{}, &scope{names: map[string]value{}, outer: outer, function: f}
	r.parameters(f, open)
	r.pos = r.after(open)
	if r.python {
		r.walk(r.blockEnd(start))
	} else {
		r.body()
	}
	r.scope = outer
	return value{kind: routine, function: f}
}

func (r *reader) parameters(f *function, open int) {
	if r.isName(open) {
		r.scope.names[r.token(open).Text] = f.parameter(0, "", value{})
	}
	n := 0
	for _, item := range r.items(open) {
		name, standard := r.token(item[0]).Text, value{}
		if name == "self" {
			continue
		}
		for i := item[0]; i < item[1]; i = r.after(i) {
			if r.token(i).Text == "=" {
				r.pos = i + 1
				standard = r.expression()
				break
			}
		}
		if given := f.parameter(n, name, standard); name == "{" {
			r.unpack(item[0], given)
		} else {
			r.scope.names[name] = given
		}
		n++
	}
}

// body reads what follows a JavaScript function's parameters.
func (r *reader) body() {
	if r.eat("=>") && r.peek(0) != "{" {
		r.returns(r.expression())
		return
	}
	for r.peek(0) != "{" && !r.startsLine(r.pos) {
		r.pos++ // a return type
	}
	if r.peek(0) == "{" {
		r.brackets()
	}
}
