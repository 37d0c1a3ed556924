package script

import (
	"path"
	"strings"

	"loopgate/gate/source"
)

func (r *reader) importStatement() {
	switch {
	case r.python && r.eat("from"):
		r.fromImport()
	case r.python:
		for r.pos++; ; {
			name := r.dotted()
			if loaded := r.load(name); r.eat("as") {
				r.scope.names[r.peek(0)] = loaded
				r.pos++
			} else if loaded.kind == module {
				r.scope.names[name] = loaded
			}
			if !r.eat(",") {
				return
			}
		}
	case r.peek(0) == "from" && r.token(r.pos+1).Kind == source.String: // export … from
		r.pos++
		r.require(r.atom())
	case r.peek(0) == "import" && !oneOf(r.peek(1), "( . :"):
		r.moduleImport()
	default:
		r.simpleStatement()
	}
}

func (r *reader) dotted() string {
	var name strings.Builder
	for wantName := true; r.peek(0) != "import"; r.pos++ {
		isDot := r.peek(0) != "" && strings.Trim(r.peek(0), ".") == ""
		if !isDot && (!wantName || !r.isName(r.pos)) {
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
	if r.peek(0) == "(" {
		end = r.after(r.pos)
	}
	for ; r.pos < end || !r.startsLine(r.pos) && r.peek(0) != ";"; r.pos++ {
		if r.isName(r.pos) {
			r.scope.names[r.peek(0)] = r.member(loaded, r.peek(0))
		}
	}
}

// moduleImport reads JavaScript's import declaration.
func (r *reader) moduleImport() {
	first, typeOnly := r.pos+1, r.peek(1) == "type"
	for r.pos++; r.pos < len(r.tokens) && r.token(r.pos).Kind != source.String; {
		r.pos = r.after(r.pos)
	}
	last, name := r.pos, r.atom()
	if typeOnly {
		return
	}
	loaded := r.require(name)
	for i := first; i < last; i = r.after(i) {
		if r.token(i).Text == "{" {
			r.unpack(i, loaded)
		} else if r.isName(i) && loaded.known() {
			r.scope.names[r.token(i).Text] = loaded
		}
	}
}

func (r *reader) require(name value) value {
	text := r.textOf(name)
	if strings.HasPrefix(text, ".") && path.Ext(text) == ".json" {
		text = join(r.lookup("__dirname").text, text)
	}
	switch {
	case strings.HasPrefix(text, "/") && path.Ext(text) == ".json":
		r.touch(Reads, text)
		return value{kind: document, text: text}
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
	if own == nil || r.imported >= maxImported {
		return value{kind: named, text: strings.TrimPrefix(name, "node:")}
	}
	if own.module == nil {
		own.module = newReader(own, r.skill, nil, r.imported+1)
	}
	return value{kind: module, module: own.module}
}
