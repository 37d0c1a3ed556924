package script

import (
	"slices"
	"strings"
)

// ownArguments names process.argv.slice(2), and parsedArguments what argparse returns.
const ownArguments, parsedArguments = "(arguments)", "(parsed)"

// argument returns the nth word of the script's command line, from 0.
func (r *reader) argument(n int) value {
	if n < 0 || n >= len(r.args) {
		return value{}
	}
	return textValue(r.args[n])
}

// addOption gives an argparse option its value: from the command line, or else its default.
func (r *reader) addOption(args arguments) {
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
	awaitsValue := false
	for _, arg := range r.args {
		isFlag := strings.HasPrefix(arg, "-")
		if !isFlag && !awaitsValue {
			if n == 0 {
				return textValue(arg)
			}
			n--
		}
		awaitsValue = isFlag && !strings.Contains(arg, "=")
	}
	return value{}
}
