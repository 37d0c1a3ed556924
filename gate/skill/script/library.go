package script

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file holds what the standard libraries' functions do.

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

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })

// ownArguments names process.argv.slice(2), and parsedArguments what argparse returns.
const ownArguments, parsedArguments = "(arguments)", "(parsed)"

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
	case document:
		return r.documentMethod(of, name, args)
	case content:
		if oneOf(name, "read decode toString trim strip text") {
			return of
		}
		return value{}
	case literal:
		return r.pathMethod(of.text, name, args)
	}
	return r.call(value{kind: named, text: "." + name}, args)
}

func (r *reader) documentMethod(of value, name string, args arguments) value {
	key := r.textOf(args.at(0))
	switch name {
	case "get", "pop":
		field := r.field(of, key, false)
		if len(args.list) > 1 && field.known() {
			r.accesses[len(r.accesses)-1].defaulted = true
		}
		return field
	case "hasOwnProperty":
		r.tested(of.child(key))
	case "setdefault", "update", "append", "push":
		r.filled(of)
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
		return textValue(placeholder().ReplaceAllString(text, "*"))
	case "glob":
		return r.touch(Reads, join(text, r.textOf(args.at(0))))
	case "rglob":
		return r.touch(Reads, join(text, "*"))
	case "open":
		mode, _ := args.get(0, "mode")
		return r.open(text, mode)
	}
	return r.touch(accessOf()[name], text)
}

func (r *reader) texts(args arguments) []string {
	var texts []string
	for _, arg := range args.list {
		texts = append(texts, r.textOf(arg))
	}
	return texts
}

func (r *reader) touch(access Access, text string) value {
	if access != 0 {
		r.found.use(access, text, r.line())
		if access == Reads && r.pos <= r.triedTo {
			r.found.use(Probes, text, r.line())
		}
		r.unsettled = r.unsettled || access == Reads || access == Writes && strings.Contains(text, "*")
	}
	if access != Reads {
		return value{}
	}
	return value{kind: content, text: text}
}

func (r *reader) open(text string, mode value) value {
	if mode.kind == literal && strings.ContainsAny(mode.text, "wax") {
		return r.touch(Writes, text)
	}
	return r.touch(Reads, text)
}

func (r *reader) call(callee value, args arguments) value {
	if f := callee.function; f != nil {
		f.calls = append(f.calls, args)
		r.pass(args)
		r.unsettled = r.unsettled || f.result.kind == document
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
			return value{kind: document, text: first.text}
		}
	case "glob", "iglob", "globSync":
		return r.touch(Reads, r.textOf(first))
	case "import":
		r.optionalTo = max(r.optionalTo, r.pos) // loaded only when it is needed
		return r.require(first)
	case "require":
		return r.require(first)
	case "add_argument":
		r.declare(args)
		return value{}
	case "parse_args":
		return value{kind: named, text: parsedArguments}
	case "getenv", "get":
		return either(args.at(1), value{})
	case "assign":
		r.filled(first)
	case "copy", "copy2", "copyfile", "copytree", "move", "rename", "copyFileSync", "copyFile", "cpSync", "renameSync":
		r.touch(Reads, r.textOf(first))
		return r.touch(Writes, r.textOf(args.at(1)))
	case "print", "log", "error", "exit", "write":
		return value{}
	}
	if access := accessOf()[name]; access != 0 {
		return r.touch(access, r.textOf(first))
	}
	r.pass(args)
	return value{}
}

// pass notes the paths that go to a function whose use of them may be unknown.
func (r *reader) pass(args arguments) {
	for _, arg := range args.list {
		if arg.kind == literal && strings.ContainsAny(arg.text, "./") && !strings.Contains(arg.text, " ") {
			r.touch(Passes, arg.text)
		}
	}
}

func (r *reader) pathFunction(dotted, name string, args arguments) (value, bool) {
	first := r.textOf(args.at(0))
	switch {
	case name == "Path", name == "PurePath", oneOf(name, "join resolve") && (name == dotted || strings.Contains(dotted, "path.")):
		return textValue(join(r.texts(args)...)), true
	case name == "dirname":
		return textValue(parent(first)), true
	case oneOf(name, "abspath realpath normpath normalize expanduser fileURLToPath str String"):
		return textValue(first), true
	case name == "URL" && len(args.list) == 2:
		return textValue(join(parent(r.textOf(args.at(1))), first)), true
	case name == "cwd", name == "getcwd":
		return textValue("."), true
	}
	return value{}, false
}

func (r *reader) argument(n int) value {
	if n < 0 || n >= len(r.args) {
		return value{}
	}
	return textValue(r.args[n])
}

// declare gives an argparse option its value: from the command line, or else its default.
func (r *reader) declare(args arguments) {
	flags := r.texts(args)
	if len(flags) == 0 {
		return
	}
	v := args.named["default"]
	if !strings.HasPrefix(flags[0], "-") {
		v = either(r.operandAt(r.positional), v)
		r.positional++
	}
	for i, arg := range r.args {
		if flag, given, joined := strings.Cut(arg, "="); joined && slices.Contains(flags, flag) {
			v = textValue(given)
		} else if slices.Contains(flags, arg) {
			v = r.argument(i + 1)
		}
	}
	name := flags[max(slices.IndexFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--") }), 0)]
	if dest := args.named["dest"]; dest.kind == literal {
		name = dest.text
	}
	r.globals.names[parsedArguments+"."+strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_")] = v
}

// operandAt returns the nth argument that is neither a flag nor follows one.
func (r *reader) operandAt(n int) value {
	for i, arg := range r.args {
		if strings.HasPrefix(arg, "-") || i > 0 && strings.HasPrefix(r.args[i-1], "-") && !strings.Contains(r.args[i-1], "=") {
			continue
		}
		if n--; n < 0 {
			return textValue(arg)
		}
	}
	return value{}
}
