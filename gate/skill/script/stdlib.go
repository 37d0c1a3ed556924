package script

import (
	"path"
	"strings"
	"sync"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// This file knows what the functions of Python's and Node's standard libraries do with paths.

// accessOf tells what a function or method does with the path that it is given.
var accessOf = sync.OnceValue(func() map[string]Access {
	table := map[string]Access{}
	for access, names := range map[Access]string{
		Reads: `read_text read_bytes readFileSync readFile createReadStream readTextFile listdir scandir iterdir walk readdirSync readdir
			read_csv read_json read_excel read_parquet load_workbook`,
		Writes: `write_text write_bytes touch writeFileSync writeFile appendFileSync appendFile createWriteStream writeTextFile
			to_csv to_json to_excel to_parquet savefig save`,
		Makes:  "mkdir makedirs mkdirSync",
		Probes: "exists isfile isdir is_file is_dir existsSync access accessSync",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = access
		}
	}
	return table
})

var (
	formatField = lazy.Regexp(`\{[^{}]*\}`)
	booleans    = source.SetOf("True False true false")
	// keepContent are the methods that give a file's content in another form.
	keepContent = source.SetOf("read decode toString trim strip text")
	// keepPath are the functions that give a path in another form.
	keepPath = source.SetOf("abspath realpath normpath normalize expanduser fileURLToPath str String")
)

// method reads the arguments of of.name(…), and returns its result.
func (r *reader) method(of value, name string) value {
	if of.kind == named || of.kind == module {
		if of.text == "process.argv" && name == "slice" && r.peek(1) == "2" {
			r.arguments()
			return value{kind: named, text: ownArguments}
		}
		return r.call(r.member(of, name), r.arguments())
	}
	args := r.arguments()
	switch of.kind {
	case parsedFile:
		return r.parsedFileMethod(of, name, args)
	case content:
		if keepContent[name] {
			return of
		}
		return value{}
	case literal:
		return r.pathMethod(of.text, name, args)
	}
	return r.call(value{kind: named, text: "." + name}, args)
}

func (r *reader) parsedFileMethod(of value, name string, args arguments) value {
	key := r.textOf(args.at(0))
	switch name {
	case "get", "pop":
		field := r.field(of, key, false)
		if len(args.list) > 1 && field.known() {
			r.accesses[len(r.accesses)-1].defaulted = true
		}
		return field
	case "hasOwnProperty":
		r.markGuarded(of.child(key))
	case "setdefault", "update", "append", "push":
		r.markExtended(of)
	case "map", "forEach", "filter", "find":
		if f := args.at(0).function; f != nil {
			f.calls = append(f.calls, arguments{list: []value{of.child(Each)}})
		}
	}
	return value{}
}

func (r *reader) pathMethod(text, name string, args arguments) value {
	switch name {
	case "resolve", "absolute", "expanduser", "as_posix", "toString":
		return textValue(text)
	case "joinpath":
		return textValue(join(append([]string{text}, r.texts(args)...)...))
	case "with_name":
		return textValue(join(parent(text), r.textOf(args.at(0))))
	case "with_suffix":
		return textValue(strings.TrimSuffix(text, path.Ext(text)) + r.textOf(args.at(0)))
	case "format":
		return textValue(formatField().ReplaceAllString(text, "*"))
	case "glob":
		return r.note(Reads, join(text, r.textOf(args.at(0))))
	case "rglob":
		return r.note(Reads, join(text, "*"))
	case "open":
		mode, _ := args.get(0, "mode")
		return r.open(text, mode)
	}
	return r.note(accessOf()[name], text)
}

func (r *reader) texts(args arguments) []string {
	var texts []string
	for _, arg := range args.list {
		texts = append(texts, r.textOf(arg))
	}
	return texts
}

// note records an access to a path. For a read it returns the file's content.
func (r *reader) note(access Access, text string) value {
	if access == 0 {
		return value{}
	}
	r.found.use(access, text, r.line())
	if access == Writes && strings.Contains(text, "*") {
		r.needsPass = true
	}
	if access != Reads {
		return value{}
	}
	if r.pos <= r.triedTo {
		r.found.use(Probes, text, r.line())
	}
	r.needsPass = true
	return value{kind: content, text: text}
}

func (r *reader) open(text string, mode value) value {
	if mode.kind == literal && strings.ContainsAny(mode.text, "wax") {
		return r.note(Writes, text)
	}
	return r.note(Reads, text)
}

// call notes what a call does, and returns its result.
func (r *reader) call(callee value, args arguments) value {
	if f := callee.function; f != nil {
		f.calls = append(f.calls, args)
		r.notePassed(args)
		r.needsPass = r.needsPass || f.result.kind == parsedFile
		return f.result
	}
	name, first := callee.text[strings.LastIndexByte(callee.text, '.')+1:], args.at(0)
	if v, ok := r.pathFunction(callee.text, name, args); ok {
		return v
	}
	switch name {
	case "open", "openSync":
		mode, _ := args.get(1, "mode")
		return r.open(r.textOf(first), mode)
	case "load", "loads", "safe_load", "full_load", "parse":
		if first.kind == content {
			return value{kind: parsedFile, text: first.text}
		}
	case "glob", "iglob", "globSync":
		return r.note(Reads, r.textOf(first))
	case "import":
		r.optionalTo = max(r.optionalTo, r.pos) // loaded only when it is needed
		return r.require(first)
	case "require":
		return r.require(first)
	case "add_argument":
		r.addOption(args)
		return value{}
	case "parse_args":
		return value{kind: named, text: parsedArguments}
	case "getenv", "get":
		return either(args.at(1), value{})
	case "assign":
		r.markExtended(first)
	case "copy", "copy2", "copyfile", "copytree", "move", "rename", "copyFileSync", "copyFile", "cpSync", "renameSync":
		r.note(Reads, r.textOf(first))
		return r.note(Writes, r.textOf(args.at(1)))
	case "print", "log", "error", "exit", "write":
		return value{}
	}
	if access := accessOf()[name]; access != 0 {
		return r.note(access, r.textOf(first))
	}
	r.notePassed(args)
	return value{}
}

// notePassed notes the paths that go to a function whose use of them may be unknown.
func (r *reader) notePassed(args arguments) {
	for _, arg := range args.list {
		if arg.kind == literal && strings.ContainsAny(arg.text, "./") && !strings.Contains(arg.text, " ") {
			r.note(Passes, arg.text)
		}
	}
}

// pathFunction knows the functions that only build a path. name is the last part of dotted.
func (r *reader) pathFunction(dotted, name string, args arguments) (value, bool) {
	first := r.textOf(args.at(0))
	ofPathModule := name == dotted || strings.Contains(dotted, "path.") // and not a list's join
	joins := name == "join" || name == "resolve"
	switch {
	case name == "Path", name == "PurePath", joins && ofPathModule:
		return textValue(join(r.texts(args)...)), true
	case name == "dirname":
		return textValue(parent(first)), true
	case keepPath[name]:
		return textValue(first), true
	case name == "URL" && len(args.list) == 2:
		return textValue(join(parent(r.textOf(args.at(1))), first)), true
	case name == "cwd", name == "getcwd":
		return textValue("."), true
	}
	return value{}, false
}
