package script

import (
	"strconv"
	"strings"

	"loopgate/gate/source"
)

// expression reads one expression, a conditional one included.
func (r *reader) expression() value {
	if r.depth >= maxDepth {
		r.pos = r.Tokens.Next(r.pos)
		return value{}
	}
	r.depth++
	defer func() { r.depth-- }()
	v := r.binary()
	switch {
	case r.python && r.sees("if") && !r.startsLine(r.pos):
		r.pos++
		r.markGuarded(r.binary())
		if r.eat("else") {
			return either(v, r.expression())
		}
	case !r.python && r.eat("?"):
		r.markGuarded(v)
		v = r.expression()
		if r.eat(":") {
			return either(v, r.expression())
		}
	}
	return v
}

// binary reads alternatives and conditions, all with one precedence.
func (r *reader) binary() value {
	v := r.comparison()
	for {
		switch r.peek(0) {
		case "or", "||", "??":
			r.pos++
			r.markGuarded(v)
			v = either(v, r.comparison())
		case "and", "&&":
			r.pos++
			r.markGuarded(v)
			r.markGuarded(r.comparison())
			v = value{}
		default:
			return v
		}
	}
}

// comparison reads a test, or arithmetic whose result does not matter. A test for a key or for null guards that field.
func (r *reader) comparison() value {
	v := r.sum()
	if r.Tokens.Match(r.pos, "not in") {
		r.pos++
	}
	switch r.peek(0) {
	case "in":
		r.pos++
		if within := r.sum(); within.kind == parsedFile && v.kind == literal {
			r.markGuarded(within.child(v.text))
		}
	case "is", "==", "!=", "===", "!==":
		r.pos++
		r.eat("not")
		if other := r.sum(); other.kind == nothing || booleans[other.text] {
			r.markGuarded(v)
		}
	case "<", ">", "<=", ">=", "-", "*":
		r.pos++
		r.sum()
	default:
		return v
	}
	return value{}
}

// sum reads text that is added together, and pathlib's joins.
func (r *reader) sum() value {
	v := r.operand()
	for {
		switch {
		case r.eat("+"):
			v = textValue(r.textOf(v) + r.textOf(r.operand()))
		case r.python && r.eat("/"):
			v = textValue(join(r.textOf(v), r.textOf(r.operand())))
		case r.python && r.eat("%"):
			r.operand()
			v = textValue(strings.NewReplacer("%s", "*", "%d", "*").Replace(r.textOf(v)))
		default:
			return v
		}
	}
}

// operand reads a value with its prefix operators.
func (r *reader) operand() value {
	negated := false
	for ; ; r.pos++ {
		switch r.peek(0) {
		case "not", "!", "typeof":
			negated = true
		case "await", "new", "async":
		default:
			v := r.chain(r.atom())
			if negated {
				r.markGuarded(v)
				return value{}
			}
			return v
		}
	}
}

// atom reads a name, a literal, a function or something in brackets.
func (r *reader) atom() value {
	if v, ok := r.definition(); ok {
		return v
	}
	token := r.Tokens.At(r.pos)
	switch token.Text {
	case "(", "[", "{":
		return r.brackets()
	case "None", "null", "undefined":
		r.pos++
		return value{kind: nothing}
	case "if", "for", "return", "try", "const", "let", "var", "else":
		return value{}
	case "lambda":
		for r.pos++; r.isName(r.pos) || r.sees(","); r.pos++ {
			r.scope.names[r.peek(0)] = value{}
		}
		return value{}
	}
	switch token.Kind {
	case source.String:
		r.pos++
		return r.quoted(token)
	case source.Identifier:
		r.pos++
		return r.lookup(token.Text)
	case source.Number:
		r.pos++
	}
	return value{}
}

// brackets reads a group, a literal or a block. Only a group of one expression has a value.
func (r *reader) brackets() (v value) {
	open, end := r.pos, r.Tokens.Next(r.pos)-1
	r.comprehension(open+1, end)
	r.pos = open + 1
	switch {
	case r.pos == end:
		v = value{kind: nothing}
	case r.Tokens.Text(open) == "(":
		v = r.expression()
		if r.pos != end {
			v = value{}
		}
	}
	r.walk(end)
	r.pos = end + 1
	return v
}

// comprehension binds the variables of `x for x in xs` before its first part is read.
func (r *reader) comprehension(start, end int) {
	if !r.python {
		return
	}
	// The loop is read twice, so the work doubles with each level. Few levels are allowed.
	const levelCost, limit = 6, 24
	for i := start; i < end; i = r.Tokens.Next(i) {
		if r.Tokens.Is(i, "for") && r.depth < limit {
			r.pos = i
			r.depth += levelCost
			r.loop()
			r.depth -= levelCost
		}
	}
}

// chain reads the members, subscripts and calls that follow a value.
func (r *reader) chain(v value) value {
	for {
		switch {
		case r.eat("."):
			v = r.selector(v)
		case r.eat("?."):
			r.markGuarded(v)
			v = r.selector(v)
		case r.startsLine(r.pos):
			return v
		case r.sees("["):
			v = r.subscript(v)
		case r.sees("("):
			v = r.call(v, r.arguments())
		default:
			return v
		}
	}
}

// selector reads the member or the method call after a dot.
func (r *reader) selector(of value) value {
	if !r.isName(r.pos) {
		return of
	}
	name := r.peek(0)
	r.pos++
	if r.sees("(") {
		return r.method(of, name)
	}
	return r.member(of, name)
}

// member returns of.name.
func (r *reader) member(of value, name string) value {
	switch {
	case of.kind == parsedFile && !r.python:
		return r.field(of, name, false)
	case of.kind == module:
		return of.module.globals.names[name]
	case of.kind == literal && name == "parent":
		return textValue(parent(of.text))
	case of.kind == literal && name == "parents":
		return value{kind: named, text: "parents", keys: of.text}
	case of.kind != named:
		return value{}
	}
	switch dotted := of.text + "." + name; dotted {
	case "import.meta.url", "import.meta.filename":
		return r.lookup("__filename")
	case "import.meta.dirname", "import.meta.dir":
		return r.lookup("__dirname")
	default:
		return r.lookup(dotted)
	}
}

func (r *reader) subscript(of value) value {
	end := r.Tokens.Next(r.pos) - 1
	r.pos++
	n, err := strconv.Atoi(r.peek(0))
	key := r.expression()
	whole := r.pos == end
	r.walk(end)
	r.pos = end + 1
	switch {
	case whole && err == nil:
		return r.index(of, n)
	case whole && of.kind == parsedFile && key.kind == literal:
		return r.field(of, key.text, r.python)
	case r.sees("="):
		r.markExtended(of)
	}
	return value{}
}

// index returns of[n].
func (r *reader) index(of value, n int) value {
	switch {
	case of.kind == parsedFile:
		return of.child(Each)
	case of.kind != named:
	case of.text == "parents":
		for range min(n, 8) + 1 {
			of.keys = parent(of.keys)
		}
		return textValue(of.keys)
	case of.text == "sys.argv":
		return r.argument(n - 1)
	case of.text == "process.argv":
		return r.argument(n - 2)
	case of.text == ownArguments:
		return r.argument(n)
	}
	return value{}
}

func (r *reader) arguments() arguments {
	var args arguments
	open := r.pos
	for _, item := range r.items(open) {
		r.comprehension(item.start, item.end)
		name := ""
		r.pos = item.start
		if r.python && r.peek(1) == "=" {
			name = r.peek(0)
			r.pos += 2
		}
		v := r.expression()
		r.walk(item.end)
		switch {
		case name == "":
			args.list = append(args.list, v)
		case args.named == nil:
			args.named = map[string]value{name: v}
		default:
			args.named[name] = v
		}
	}
	r.pos = r.Tokens.Next(open)
	return args
}

// quoted gives a string's content, with what it interpolates.
func (r *reader) quoted(token source.Token) value {
	start := strings.IndexAny(token.Text, "\"'`")
	if start < 0 || token.Text[0] == '/' {
		return value{}
	}
	body, opener := strings.Trim(token.Text[start:], token.Text[start:start+1]), "${"
	if r.python {
		opener = "{"
	}
	if token.Text[0] != '`' && !strings.ContainsAny(token.Text[:start], "fF") {
		return textValue(body)
	}
	var text strings.Builder
	outer, line := r.stream, r.line()
	for {
		before, rest, found := strings.Cut(body, opener)
		text.WriteString(before)
		if r.python && strings.HasPrefix(rest, "{") {
			body = rest[1:]
			continue
		}
		inner, rest, closed := strings.Cut(rest, "}")
		if !found || !closed {
			return textValue(text.String())
		}
		line += strings.Count(before, "\n")
		r.stream = stream{Code: parse(r.script.Language, inner), firstLine: line}
		text.WriteString(r.textOf(r.expression()))
		r.stream, body = outer, rest
	}
}
