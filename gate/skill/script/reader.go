package script

import "path"

// reader walks a Python or JavaScript file from top to bottom. It needs no
// valid syntax: what it does not understand it steps over, and knows nothing of.
type reader struct {
	stream
	script *Script
	skill  Skill
	args   []string
	python bool

	scope     *scope
	globals   *scope
	functions map[position]*function
	// class is the name of the last class that began.
	class string
	// depth counts nested expressions, and importDepth nested modules.
	depth, importDepth int

	passState
}

// passState is what one pass over the script finds. The next pass starts it afresh.
type passState struct {
	// optionalTo is the index up to which the script is in a try or an if, and triedTo in a try.
	optionalTo, triedTo int
	// positional counts the arguments that the script has declared without a flag.
	positional int
	// needsPass is set when another pass may learn more: a file was read, or a path was not wholly known.
	needsPass bool

	found    Facts
	accesses []access
	// guarded holds the fields whose absence the script allows for, and extended the parsed files that it adds to.
	guarded  map[value]bool
	extended []value
}

type scope struct {
	names    map[string]value
	outer    *scope
	function *function
}

const (
	// Each pass lets a value travel out of one function, and into another that stands above it.
	maxPasses      = 6
	maxDepth       = 150
	maxImportDepth = 1
)

// newReader reads a script, again and again while that teaches it more about the script's functions.
func newReader(script *Script, skill Skill, args []string, importDepth int) *reader {
	if script.code == nil {
		script.code = parse(script.Language, script.Text)
	}
	r := &reader{
		stream: stream{Code: script.code, firstLine: 1}, script: script, skill: skill, args: args, importDepth: importDepth,
		python: script.Language == Python, functions: map[position]*function{},
	}
	self := textValue(path.Join(Home, script.File))
	r.globals = &scope{names: map[string]value{"__file__": self, "__filename": self, "__dirname": textValue(path.Dir(self.text))}}
	knownBefore := -1
	for range maxPasses {
		known := r.readOnce()
		if !r.needsPass || len(r.functions) == 0 || known == knownBefore {
			break
		}
		knownBefore = known
	}
	return r
}

// readOnce makes one pass, and returns a measure of how much is then known of the functions.
func (r *reader) readOnce() (known int) {
	r.pos, r.scope = 0, r.globals
	r.passState = passState{guarded: map[value]bool{}}
	r.walk(len(r.Tokens))
	for _, f := range r.functions {
		known += f.endPass()
	}
	return known
}

func (r *reader) facts() Facts {
	r.found.Fields = r.fields()
	return r.found
}

// lookup returns a variable's value. A name that the script has not set is taken to come from outside.
func (r *reader) lookup(name string) value {
	for s := r.scope; s != nil; s = s.outer {
		if v, ok := s.names[name]; ok {
			return v
		}
	}
	return value{kind: named, text: name}
}

// assign sets a variable, except that an empty value does not replace a parsed file:
// `config = {}` is how a script allows for a missing file.
func (s *scope) assign(name string, v value) {
	if v.kind != nothing || s.names[name].kind != parsedFile {
		s.names[name] = v
	}
}
