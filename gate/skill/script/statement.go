package script

import "loopgate/gate/source"

// walk reads statements up to an index.
func (r *reader) walk(end int) {
	r.depth++
	if r.depth > maxDepth {
		r.pos = max(r.pos, end)
	}
	defer func() { r.depth-- }()
	for r.pos < min(end, len(r.Tokens)) {
		start := r.pos
		r.statement()
		r.pos = max(r.pos, start+1)
	}
}

func (r *reader) statement() {
	switch word := r.peek(0); word {
	case "import", "from":
		r.importStatement()
	case "for":
		r.loop()
	case "return":
		r.pos++
		r.returns(r.expression())
	case "try", "except", "if", "elif", "else", "while", "assert":
		r.condition(word)
	case "const", "let", "var":
		r.pos++
		r.destructure()
	case "class":
		r.class = r.peek(1)
		r.pos += 2
	case "with", "export", "async":
		r.pos++
	default:
		r.simpleStatement()
	}
}

func (r *reader) simpleStatement() {
	name := r.peek(0)
	if r.isName(r.pos) && r.skipToValue() {
		r.scope.assign(name, r.expression())
		return
	}
	if r.Tokens.Match(r.pos, "self/this . ONE =") {
		name += "." + r.peek(2)
		r.pos += 4
		r.globals.assign(name, r.expression())
		return
	}
	v := r.expression()
	switch {
	case r.eat("="), r.eat("??="), r.eat("||="):
		r.markExtended(v)
	case r.python && r.eat("as"):
		r.scope.assign(r.peek(0), v)
		r.pos++
	}
}

// skipToValue steps over "name =" or "name: Type =".
func (r *reader) skipToValue() bool {
	i := r.pos + 1
	if r.peek(1) == ":" && r.startsDeclaration() {
		for !r.startsLine(i) && !r.Tokens.Is(i, "=") {
			i = r.Tokens.Next(i)
		}
	}
	if !r.Tokens.Is(i, "=") {
		return false
	}
	r.pos = i + 1
	return true
}

var declarationKeywords = source.SetOf("const let var")

// startsDeclaration reports whether a colon after the present name would give its type.
func (r *reader) startsDeclaration() bool {
	if declarationKeywords[r.peek(-1)] {
		return true
	}
	return r.python && r.startsLine(r.pos)
}

// condition reads the header of a block that may not run to its end, or an assertion.
func (r *reader) condition(word string) {
	start := r.pos
	r.pos++
	end := 0
	if r.python && r.startsLine(start) && word != "assert" {
		end = r.IndentedBlockEnd(start)
	} else if word == "try" {
		end = r.Tokens.Next(r.pos)
	}
	r.optionalTo = max(r.optionalTo, end)
	switch word {
	case "else":
	case "try":
		r.triedTo = max(r.triedTo, end)
	case "except":
		if r.sees("KeyError") || r.peek(1) == "KeyError" {
			r.guardTryBlock(start)
		}
	default:
		r.markGuarded(r.test())
	}
}

// test reads a condition, and not the statement that may follow its brackets on the same line.
func (r *reader) test() value {
	if !r.python && r.sees("(") {
		return r.brackets()
	}
	return r.expression()
}

// guardTryBlock marks as guarded the fields that were read in the try block before an except.
func (r *reader) guardTryBlock(except int) {
	indent, try := r.Column(r.Tokens[except]), except
	for ; try > 0; try-- {
		if r.Tokens.Is(try, "try") && r.Column(r.Tokens[try]) == indent {
			break
		}
	}
	for _, read := range r.accesses {
		if read.line >= r.Tokens[try].Line {
			r.markGuarded(read.value)
		}
	}
}

// loop reads the header of a loop. A single variable over a parsed file stands for each of its items.
func (r *reader) loop() {
	r.pos++
	if !r.python {
		r.eat("await")
		r.eat("(")
	}
	var names []string
	for ; r.pos < len(r.Tokens) && !r.sees("in", "of", "=", ";", ":"); r.pos++ {
		if r.isName(r.pos) && !declarationKeywords[r.peek(0)] {
			names = append(names, r.peek(0))
		}
	}
	overItems := r.sees("of") || r.python
	r.pos++
	over := r.binary()
	for _, name := range names {
		r.scope.names[name] = value{}
		if len(names) == 1 && overItems && over.kind == parsedFile {
			r.scope.names[name] = over.child(Each)
		}
	}
}

// destructure reads JavaScript's `{a, b: c, d = 1} = value`.
func (r *reader) destructure() {
	open := r.pos
	if !r.sees("{", "[") || r.Tokens.At(r.Tokens.Next(open)).Text != "=" {
		return
	}
	r.pos = r.Tokens.Next(open) + 1
	r.unpack(open, r.expression())
}

// unpack binds the names in the brackets that open at an index to the parts of a value.
func (r *reader) unpack(open int, from value) {
	resume := r.pos
	for n, item := range r.items(open) {
		r.pos = item.start + 1
		key := r.Tokens.At(item.start)
		var part value
		switch {
		case key.Kind != source.Identifier:
			continue
		case r.Tokens.Text(open) == "[":
			part = r.index(from, n)
		default:
			part = r.member(from, key.Text)
		}
		name := key.Text
		if r.eat(":") {
			name = r.peek(0)
			r.pos++
		}
		if r.eat("=") {
			r.markGuarded(part)
			part = either(part, r.expression())
		}
		r.scope.names[name] = part
	}
	r.pos = resume
}
