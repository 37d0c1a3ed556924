package runners

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
	"loopgate/gate/digest/scan"
)

// Call is a plain call: a shell command that runs one program, perhaps after a cd.
// It has no pipe or redirection, so making the program print more cannot change what happens.
type Call struct {
	Source      string
	Args        []string // the program and its arguments, as they were typed
	Assignments []string // NAME=value before the program
	Dir         string   // the argument of cd, or ""

	words []*syntax.Word
}

// ParseCall reads a plain call. It returns the zero Call for any other command.
func ParseCall(command string) (Call, bool) {
	file, err := shell.Parse(command)
	if err != nil || len(file.Stmts) != 1 {
		return Call{}, false
	}
	both, isBinary := file.Stmts[0].Cmd.(*syntax.BinaryCmd)
	if !isBinary || both.Op != syntax.AndStmt {
		return callOf(command, file.Stmts[0])
	}
	cd, _ := callOf(command, both.X)
	if !cd.Is("cd") || len(cd.Args) != 2 {
		return Call{}, false
	}
	call, plain := callOf(command, both.Y)
	if plain {
		call.Dir = strings.Trim(cd.Args[1], `"'`)
	}
	return call, plain
}

func callOf(source string, statement *syntax.Stmt) (Call, bool) {
	expression, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(expression.Args) == 0 {
		return Call{}, false
	}
	// A redirection such as 2>&1 changes nothing, since both streams are read together.
	redirected := slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut })
	if redirected || statement.Background {
		return Call{}, false
	}
	call := Call{Source: source, words: expression.Args}
	for _, word := range expression.Args {
		call.Args = append(call.Args, shell.Source(source, word))
	}
	for _, assignment := range expression.Assigns {
		call.Assignments = append(call.Assignments, shell.Source(source, assignment))
	}
	return call, true
}

// Is reports whether the call is of program, with these first arguments.
func (c Call) Is(program string, args ...string) bool {
	if len(c.Args) <= len(args) {
		return false
	}
	return path.Base(c.Args[0]) == program && slices.Equal(c.Args[1:1+len(args)], args)
}

// Index returns the position of an argument in Args, or -1.
func (c Call) Index(arg string) int { return slices.Index(c.Args, arg) }

// HasFlag reports whether one of the flags is given, with or without "=value".
func (c Call) HasFlag(flags ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(flags, scan.Before(arg, "=")) })
}

// Edit returns the command with text added after the argument at index, and without the dropped arguments.
func (c Call) Edit(index int, text string, dropped ...string) string {
	var out strings.Builder
	copied := uint(0)
	for i, word := range c.words {
		end := word.End().Offset()
		if !slices.Contains(dropped, c.Args[i]) {
			out.WriteString(c.Source[copied:end])
		}
		copied = end
		if i == index && text != "" {
			out.WriteString(" " + text)
		}
	}
	return out.String() + c.Source[copied:]
}
