package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/gate/source"
)

const (
	wrappers     = "sudo env exec time nohup npx bunx uv poetry pipenv timeout run"
	interpreters = "python python3 py node bash sh zsh bun deno tsx ts-node ruby perl Rscript pwsh source ."
	outputFlags  = "-o --out --output --output-file --output-dir --out-dir --outdir --outfile --dest --output-path"
	inputFlags   = "--in --input --input-file --input-dir --source --src --from --config"
)

// IsInterpreter reports whether a command line that begins with the word may start a script.
func IsInterpreter(word string) bool { return oneOf(word, wrappers) || oneOf(word, interpreters) }

// command notes what one simple command does.
func (s *shell) command(words []string, at syntax.Node) {
	name, args := words[0], words[1:]
	if !strings.ContainsAny(name, "/* ") && name != "" {
		s.Imports = append(s.Imports, Import{Name: name, Line: s.line(at)})
	}
	s.sources = s.sources || name == "source" || name == "."
	if i := scriptAt(words); i >= 0 {
		args = words[i+1:]
		if script := PathOf(s.from(words[i])); script.Name != "" {
			s.Calls = append(s.Calls, Call{script, args, s.line(at)})
		}
	}
	switch name {
	case "cd", "pushd":
		s.dir = s.from(append(args, "*")[0])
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
				s.touch(operandAccess("", []string{flag, given}, 1), given, at)
			} else {
				s.touch(operandAccess(name, args, i), arg, at)
			}
		}
	}
}

// scriptAt returns the index of the script that the words start, or -1.
func scriptAt(words []string) int {
	interpreted := false
	for i, word := range words {
		switch base := path.Base(word); {
		case oneOf(base, interpreters) || strings.HasPrefix(base, "python3."):
			interpreted = true
		case interpreted && oneOf(word, "-m -c -e -p -n --check"):
			return -1
		case oneOf(word, wrappers), i > 0 && (strings.HasPrefix(word, "-") || oneOf(words[i-1], "timeout --with --project --directory --python")), i == 0 && word == "*":
		case source.IsCode(word) && (i > 0 || strings.Contains(word, "/")), strings.Contains(word, "scripts/") && path.Ext(word) == "":
			return i
		default:
			return -1
		}
	}
	return -1
}

func flagAccess(flag string) Access {
	switch {
	case oneOf(flag, outputFlags):
		return Writes
	case oneOf(flag, inputFlags):
		return Reads
	}
	return Passes
}

// operandAccess tells what a command does with its ith argument. It is 0 for one that is no path.
func operandAccess(name string, args []string, i int) Access {
	last := i == len(args)-1
	switch name {
	case "mkdir":
		return Makes
	case "tee", "touch":
		return Writes
	case "[", "test":
		return Probes
	case "cp", "mv", "rsync", "ln":
		if last {
			return Writes
		}
		return Reads
	}
	switch arg := args[i]; {
	case strings.ContainsAny(arg, " |{"), !strings.ContainsAny(arg, "./") && (i == 0 || !strings.HasSuffix(args[i-1], "dir")):
		return 0 // such as the json of `--output json`
	case i > 0 && flagAccess(args[i-1]) != Passes && name != "grep" && name != "find":
		return flagAccess(args[i-1])
	case oneOf(name, "cat head tail wc sort uniq cut less ls diff"), last && i > 0 && oneOf(name, "jq yq grep awk sed"):
		return Reads
	case i == 0 && name == "pandoc" && slices.Contains(args, "-o"):
		return Reads
	}
	return Passes
}
