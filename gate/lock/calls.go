package lock

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
)

// call is one simple command within a shell command.
type call struct {
	words []string
	// indirect is set when its exit status is not the command's: another command reads its output, or it is only sourced.
	indirect bool
}

// calls lists a shell command's calls. One that does not parse has none; the shell will say so.
func calls(command string) []call {
	parsed, err := shell.Parse(command)
	if err != nil {
		return nil
	}
	captured := capturedParts(parsed)
	var found []call
	for node := range shell.Calls(parsed) {
		words := wordsOf(node)
		if words[0] == "" {
			continue
		}
		sourced := words[0] == "." || words[0] == "source"
		isCaptured := slices.ContainsFunc(captured, func(outer syntax.Node) bool { return isWithin(node, outer) })
		found = append(found, call{words: words, indirect: sourced || isCaptured})
	}
	return found
}

// capturedParts lists the parts of a script whose output goes to another command, by a pipe or a substitution.
func capturedParts(script *syntax.File) []syntax.Node {
	var captured []syntax.Node
	for node := range syntax.Preorder(script) {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			captured = append(captured, node)
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				captured = append(captured, node.X)
			}
		}
	}
	return captured
}

func isWithin(inner, outer syntax.Node) bool {
	return !outer.Pos().After(inner.Pos()) && !inner.End().After(outer.End())
}

func wordsOf(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = shell.Value(arg)
	}
	return words
}
