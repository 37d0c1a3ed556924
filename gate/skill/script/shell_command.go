package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/gate/source"
)

var (
	// wrappers are the words that may stand before an interpreter, as in `uv run python`.
	wrappers     = source.SetOf("sudo env exec time nohup npx bunx uv poetry pipenv timeout run")
	interpreters = source.SetOf("python python3 py node bash sh zsh bun deno tsx ts-node ruby perl Rscript pwsh source .")
	// noScriptFlags make an interpreter run something other than a file, or only check one.
	noScriptFlags = source.SetOf("-m -c -e -p -n --check")
	// takeValue are the words before a script whose next word is a value of theirs.
	takeValue   = source.SetOf("timeout --with --project --directory --python")
	outputFlags = source.SetOf("-o --out --output --output-file --output-dir --out-dir --outdir --outfile --dest --output-path")
	inputFlags  = source.SetOf("--in --input --input-file --input-dir --source --src --from --config")
	// readAll are the commands that read each operand, and readLast those that take a program first.
	readAll  = source.SetOf("cat head tail wc sort uniq cut less ls diff")
	readLast = source.SetOf("jq yq grep awk sed")
)

// IsInterpreter reports whether a command line that begins with the word may start a script.
func IsInterpreter(word string) bool { return wrappers[word] || interpreters[word] }

// command notes what one simple command does.
func (s *shellReader) command(words []string, at syntax.Node) {
	name, args := words[0], words[1:]
	if !strings.ContainsAny(name, "/* ") && name != "" {
		s.Imports = append(s.Imports, Import{Name: name, Line: s.line(at)})
	}
	if name == "source" || name == "." {
		s.sourcesFile = true
	}
	if i := scriptAt(words); i >= 0 {
		args = words[i+1:]
		if script := PathOf(s.resolve(words[i])); script.Name != "" {
			s.Calls = append(s.Calls, Call{script, args, s.line(at)})
		}
	}
	switch name {
	case "cd", "pushd":
		s.dir = s.resolve(append(args, "*")[0])
	case "command", "which", "type", "hash":
		s.provided = append(s.provided, args...)
	case "read":
		for _, arg := range args {
			delete(s.vars, arg)
		}
	case "echo", "printf", "exit", "set", "rm", "chmod", "dirname", "basename":
	default:
		for i, arg := range args {
			if flag, given, joined := strings.Cut(arg, "="); joined {
				s.note(operandAccess("", []string{flag, given}, 1), given, at)
			} else {
				s.note(operandAccess(name, args, i), arg, at)
			}
		}
	}
}

// scriptAt returns the index of the script that the words start, or -1.
func scriptAt(words []string) int {
	interpreted := false
	for i, word := range words {
		base := path.Base(word)
		switch {
		case interpreters[base], strings.HasPrefix(base, "python3."):
			interpreted = true
		case interpreted && noScriptFlags[word]:
			return -1
		case precedesScript(words, i):
		case isScript(word, i == 0):
			return i
		default:
			return -1
		}
	}
	return -1
}

// precedesScript reports whether the ith word is a wrapper, an option, an option's value, or an interpreter in a variable.
func precedesScript(words []string, i int) bool {
	word := words[i]
	if i == 0 {
		return wrappers[word] || word == "*"
	}
	return wrappers[word] || strings.HasPrefix(word, "-") || takeValue[words[i-1]]
}

func isScript(word string, isFirst bool) bool {
	if source.IsCode(word) {
		return !isFirst || strings.Contains(word, "/") // a bare command is looked up on PATH
	}
	return strings.Contains(word, "scripts/") && path.Ext(word) == ""
}

func flagAccess(flag string) Access {
	switch {
	case outputFlags[flag]:
		return Writes
	case inputFlags[flag]:
		return Reads
	}
	return Passes
}

// operandAccess tells what a command does with its ith argument. It is 0 for one that is no path.
func operandAccess(name string, args []string, i int) Access {
	isLast := i == len(args)-1
	switch name {
	case "mkdir":
		return Makes
	case "tee", "touch":
		return Writes
	case "[", "test":
		return Probes
	case "cp", "mv", "rsync", "ln":
		if isLast {
			return Writes
		}
		return Reads
	}
	arg, flag := args[i], ""
	if i > 0 {
		flag = args[i-1]
	}
	// The json of `--output json` is no path, but the out of `--output-dir out` is.
	mayBePath := strings.ContainsAny(arg, "./") || strings.HasSuffix(flag, "dir")
	hasOwnFlags := name == "grep" || name == "find" // their -o is no output
	switch {
	case !mayBePath, strings.ContainsAny(arg, " |{"):
		return 0
	case flagAccess(flag) != Passes && !hasOwnFlags:
		return flagAccess(flag)
	case readAll[name], readLast[name] && isLast && i > 0:
		return Reads
	case name == "pandoc" && i == 0 && slices.Contains(args, "-o"):
		return Reads
	}
	return Passes
}
