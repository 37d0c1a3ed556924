package script

import (
	"path"

	"loopgate/gate/source"
)

// reader walks a Python or JavaScript file from top to bottom. It needs no
// valid syntax: what it does not understand it steps over, and knows nothing of.
type reader struct {
	*stream
	script *Script
	skill  Skill
	args   []string
	python bool

	scope     *scope
	globals   *scope
	functions map[place]*function
	// class is the last one that began.
	class string
	// depth counts nested expressions, and imported counts nested modules.
	depth, imported int
	// optionalTo is the index up to which the script is in a try or an if, and triedTo in a try.
	optionalTo, triedTo int
	// positional counts the arguments that the script has declared without a flag.
	positional int

	// unsettled is set when another pass may learn more: a file was read, or a path was not wholly known.
	unsettled bool

	found    Facts
	accesses []access
	guarded  map[value]bool
	added    []value
}

type scope struct {
	names    map[string]value
	outer    *scope
	function *function
}

const (
	// passes lets a value travel out of one function, and into another that stands above it.
	passes      = 6
	maxDepth    = 150
	maxImported = 1
)

func newReader(script *Script, skill Skill, args []string, imported int) *reader {
	if script.tokens == nil {
		script.tokens = newStream(script.Language, script.Text, 1)
	}
	r := &reader{
		stream: new(*script.tokens), script: script, skill: skill, args: args, imported: imported,
		python: script.Language == Python, functions: map[place]*function{},
	}
	self := textValue(path.Join(Home, script.File))
	r.globals = &scope{names: map[string]value{"__file__": self, "__filename": self, "__dirname": textValue(path.Dir(self.text))}}
	for pass, known := 0, 0; pass < passes; pass++ {
		r.pos, r.scope, r.optionalTo, r.triedTo, r.positional, r.unsettled = 0, r.globals, 0, 0, 0, false
		r.found, r.accesses, r.guarded, r.added = Facts{}, nil, map[value]bool{}, nil
		r.walk(len(r.tokens))
		before := known
		known = 0
		for _, f := range r.functions {
			known += f.turnOver()
		}
		if !r.unsettled || len(r.functions) == 0 || known == before && pass > 0 {
			break
		}
	}
	return r
}

func (r *reader) facts() Facts {
	r.found.Fields = r.fields()
	return r.found
}

func (r *reader) lookup(name string) value {
	for s := r.scope; s != nil; s = s.outer {
		if v, ok := s.names[name]; ok {
			return v
		}
	}
	return value{kind: named, text: name}
}

// assign keeps a document over an empty stand-in, which is how a script allows for a missing file.
func (s *scope) assign(name string, v value) {
	if v.kind != nothing || s.names[name].kind != document {
		s.names[name] = v
	}
}

// walk reads statements up to an index.
func (r *reader) walk(end int) {
	if r.depth++; r.depth > maxDepth {
		r.pos = max(r.pos, end)
	}
	defer func() { r.depth-- }()
	for r.pos < min(end, len(r.tokens)) {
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
	if oneOf(name, "self this") && r.peek(1) == "." && r.peek(3) == "=" {
		name += "." + r.peek(2)
		r.pos += 4
		r.globals.assign(name, r.expression())
		return
	}
	v := r.expression()
	switch {
	case r.eat("="), r.eat("??="), r.eat("||="):
		r.filled(v)
	case r.python && r.eat("as"):
		r.scope.assign(r.peek(0), v)
		r.pos++
	}
}

// skipToValue steps over "name =" or "name: Type =".
func (r *reader) skipToValue() bool {
	i := r.pos + 1
	if r.peek(1) == ":" && (r.python && r.startsLine(r.pos) || oneOf(r.peek(-1), "const let var")) {
		for i < len(r.tokens) && r.tokens[i].Text != "=" && !r.startsLine(i) {
			i = r.after(i)
		}
	}
	if r.token(i).Text != "=" {
		return false
	}
	r.pos = i + 1
	return true
}

func (r *reader) condition(word string) {
	start := r.pos
	r.pos++
	end := 0
	if r.python && r.startsLine(start) && word != "assert" {
		end = r.blockEnd(start)
	} else if word == "try" {
		end = r.after(r.pos)
	}
	r.optionalTo = max(r.optionalTo, end)
	switch word {
	case "else":
	case "try":
		r.triedTo = max(r.triedTo, end)
	case "except":
		if r.peek(0) == "KeyError" || r.peek(1) == "KeyError" {
			r.forgive(start)
		}
	default:
		r.tested(r.test())
	}
}

// test reads a condition, and not the statement that may follow its brackets on the same line.
func (r *reader) test() value {
	if !r.python && r.peek(0) == "(" {
		return r.brackets()
	}
	return r.expression()
}

// forgive marks as tested what was read in the try block before an except.
func (r *reader) forgive(except int) {
	try := except
	for try > 0 && (r.tokens[try].Text != "try" || r.column(try) != r.column(except)) {
		try--
	}
	for _, read := range r.accesses {
		if read.line >= r.tokens[try].Line {
			r.tested(read.value)
		}
	}
}

// loop binds a loop's variables: to the items of a document, or to the files of a folder.
func (r *reader) loop() {
	r.pos++
	if !r.python {
		r.eat("await")
		r.eat("(")
	}
	var names []string
	for ; r.pos < len(r.tokens) && !oneOf(r.peek(0), "in of = ; :"); r.pos++ {
		if r.isName(r.pos) && !oneOf(r.peek(0), "const let var") {
			names = append(names, r.peek(0))
		}
	}
	overItems := r.peek(0) == "of" || r.python
	r.pos++
	over := r.binary()
	for _, name := range names {
		r.scope.names[name] = value{}
		if len(names) == 1 && overItems && over.kind == document {
			r.scope.names[name] = over.child(Each)
		}
	}
}

// destructure reads JavaScript's `{a, b: c, d = 1} = value`.
func (r *reader) destructure() {
	open := r.pos
	if !oneOf(r.peek(0), "{ [") || r.token(r.after(open)).Text != "=" {
		return
	}
	r.pos = r.after(open) + 1
	r.unpack(open, r.expression())
}

func (r *reader) unpack(open int, from value) {
	resume := r.pos
	for n, item := range r.items(open) {
		r.pos = item[0] + 1
		key := r.token(item[0])
		var part value
		switch {
		case key.Kind != source.Identifier:
			continue
		case r.token(open).Text == "[":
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
			r.tested(part)
			part = either(part, r.expression())
		}
		r.scope.names[name] = part
	}
	r.pos = resume
}
