package digest

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call is a shell command that runs one program, perhaps after a cd.
type call struct {
	source   string
	words    []*syntax.Word
	args     []string // the words as they were typed
	assigned []string // NAME=value before the program
	dir      string
}

// plainCall reads a command with no pipe, redirection or second program, where
// more output cannot change what happens.
func plainCall(command string) (call, bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return call{}, false
	}
	statement, dir := file.Stmts[0], ""
	if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
		cd, ok := callOf(command, both.X)
		if !ok || !cd.is("cd") || len(cd.args) != 2 {
			return call{}, false
		}
		statement, dir = both.Y, strings.Trim(cd.args[1], `"'`)
	}
	c, ok := callOf(command, statement)
	c.dir = dir
	return c, ok
}

func callOf(source string, statement *syntax.Stmt) (call, bool) {
	expression, ok := statement.Cmd.(*syntax.CallExpr)
	redirected := slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut })
	if !ok || len(expression.Args) == 0 || redirected || statement.Background {
		return call{}, false
	}
	typed := func(node syntax.Node) string { return source[node.Pos().Offset():node.End().Offset()] }
	c := call{source: source, words: expression.Args}
	for _, word := range expression.Args {
		c.args = append(c.args, typed(word))
	}
	for _, assignment := range expression.Assigns {
		c.assigned = append(c.assigned, typed(assignment))
	}
	return c, true
}

// is reports whether the call is of program, with these first arguments.
func (c call) is(program string, args ...string) bool {
	return len(c.args) > len(args) && path.Base(c.args[0]) == program && slices.Equal(c.args[1:1+len(args)], args)
}

func (c call) index(arg string) int { return slices.Index(c.args, arg) }

func (c call) hasFlag(flags ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// edit returns the command with text added after the argument at index, and without the dropped arguments.
func (c call) edit(index int, text string, dropped ...string) string {
	var out strings.Builder
	copied := uint(0)
	for i, word := range c.words {
		end := word.End().Offset()
		if !slices.Contains(dropped, c.args[i]) {
			out.WriteString(c.source[copied:end])
		}
		if copied = end; i == index && text != "" {
			out.WriteString(" " + text)
		}
	}
	return out.String() + c.source[copied:]
}

// resolve returns the call that an npm, pnpm or yarn script makes, or else c itself.
func (c call) resolve(dir string) call {
	if len(c.args) < 2 || !c.is("npm") && !c.is("pnpm") && !c.is("yarn") {
		return c
	}
	args := slices.DeleteFunc(slices.Clone(c.args[1:]), func(arg string) bool {
		return arg == "run" || arg == "run-script" || arg == "-s" || arg == "--silent"
	})
	var manifest struct{ Scripts map[string]string }
	data, err := os.ReadFile(filepath.Join(dir, c.dir, "package.json"))
	if err != nil || json.Unmarshal(data, &manifest) != nil || len(args) == 0 {
		return c
	}
	script, plain := plainCall(manifest.Scripts[args[0]])
	if !plain || strings.Contains(manifest.Scripts["pre"+args[0]]+manifest.Scripts["post"+args[0]], "--test") {
		return c
	}
	script.args = append(script.args, args[1:]...)
	return script
}

// quote makes text one word of a shell command.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
