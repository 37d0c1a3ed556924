package script

import (
	"path"
	"strings"
)

func (r *reader) importStatement() {
	switch {
	case r.python && r.eat("from"):
		r.fromImport()
	case r.python:
		r.pos++
		r.pythonImport()
	case r.Tokens.Match(r.pos, "from STRING"): // export … from
		r.pos++
		r.require(r.atom())
	case r.sees("import") && !r.Tokens.Is(r.pos+1, "(", ".", ":"):
		r.moduleImport()
	default:
		r.simpleStatement()
	}
}

// pythonImport reads the `a.b as c, d` of an import.
func (r *reader) pythonImport() {
	for {
		name := r.dotted()
		loaded := r.load(name)
		if r.eat("as") {
			r.scope.names[r.peek(0)] = loaded
			r.pos++
		} else if loaded.kind == module {
			r.scope.names[name] = loaded
		}
		if !r.eat(",") {
			return
		}
	}
}

// dotted reads the name of a Python module, such as ..a.b.
func (r *reader) dotted() string {
	var name strings.Builder
	for wantName := true; !r.sees("import"); r.pos++ {
		isDot := r.sees(".", "..", "...")
		isWantedName := wantName && r.isName(r.pos)
		if !isDot && !isWantedName {
			break
		}
		name.WriteString(r.peek(0))
		wantName = isDot
	}
	return name.String()
}

func (r *reader) fromImport() {
	name := r.dotted()
	if r.startsLine(r.pos) || !r.eat("import") {
		return // raise … from, or yield from
	}
	loaded, end := r.load(name), r.pos+1
	if r.sees("(") {
		end = r.Tokens.Next(r.pos)
	}
	for ; r.pos < end || !r.atStatementEnd(); r.pos++ {
		if r.isName(r.pos) {
			r.scope.names[r.peek(0)] = r.member(loaded, r.peek(0))
		}
	}
}

// moduleImport reads JavaScript's import declaration.
func (r *reader) moduleImport() {
	first, typeOnly := r.pos+1, r.peek(1) == "type"
	r.pos++
	for r.pos < len(r.Tokens) && !r.Tokens[r.pos].IsString() {
		r.pos = r.Tokens.Next(r.pos)
	}
	last, name := r.pos, r.atom()
	if typeOnly {
		return
	}
	loaded := r.require(name)
	for i := first; i < last; i = r.Tokens.Next(i) {
		if r.Tokens.Text(i) == "{" {
			r.unpack(i, loaded)
		} else if r.isName(i) && loaded.known() {
			r.scope.names[r.Tokens.Text(i)] = loaded
		}
	}
}

// require loads a JavaScript module, or a JSON file as one.
func (r *reader) require(name value) value {
	text := r.textOf(name)
	if strings.HasPrefix(text, ".") && path.Ext(text) == ".json" {
		text = join(r.lookup("__dirname").text, text)
	}
	switch {
	case strings.HasPrefix(text, "/") && path.Ext(text) == ".json":
		r.note(Reads, text)
		return value{kind: parsedFile, text: text}
	case strings.Contains(text, "*") || strings.HasPrefix(text, "/"):
		return value{}
	}
	return r.load(text)
}

// load notes an import. One of the skill's own modules is read, for the values that it offers.
func (r *reader) load(name string) value {
	if name == "" {
		return value{}
	}
	r.found.Imports = append(r.found.Imports, Import{name, r.line(), r.pos <= r.optionalTo})
	own := r.skill.Module(r.script.File, name)
	if own == nil || r.importDepth >= maxImportDepth {
		return value{kind: named, text: strings.TrimPrefix(name, "node:")}
	}
	if own.module == nil {
		own.module = newReader(own, r.skill, nil, r.importDepth+1)
	}
	return value{kind: module, module: own.module}
}
