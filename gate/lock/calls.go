package lock

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
)

// call is one simple command within a shell command.
type call struct {
	words []string
	// judged is set when another command reads its output, or it is only sourced: its own status is not the verdict.
	judged bool
}

// calls lists a shell command's calls. One that does not parse has none; the shell will say so.
func calls(command string) []call {
	parsed, err := shell.Parse(command)
	if err != nil {
		return nil
	}
	var found []call
	var read []syntax.Node
	for node := range syntax.Preorder(parsed) {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			read = append(read, node)
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				read = append(read, node.X)
			}
		case *syntax.CallExpr:
			if words := wordsOf(node); len(words) > 0 && words[0] != "" {
				inside := slices.ContainsFunc(read, func(outer syntax.Node) bool { return !outer.Pos().After(node.Pos()) && !node.End().After(outer.End()) })
				found = append(found, call{words, inside || words[0] == "." || words[0] == "source"})
			}
		}
	}
	return found
}

func wordsOf(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = shell.Value(arg)
	}
	return words
}

// Programs lists the programs that a shell command calls by name.
func Programs(command string) []string {
	var programs []string
	for _, call := range calls(command) {
		programs = append(programs, call.words[0])
	}
	return programs
}
