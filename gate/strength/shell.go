package strength

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
	"loopgate/state/lazy"
)

var shellTests = map[string]string{
	"-lt": "-le", "-le": "-lt", "-gt": "-ge", "-ge": "-gt", "-eq": "-ne", "-ne": "-eq",
	"=": "!=", "==": "!=", "!=": "=", "-z": "-n", "-n": "-z",
}

var destructiveCommand = lazy.Regexp(`\brm\s+(-\S+\s+)*(-\w*[rR]|--recursive)|\s--?delete\b|\bsudo\s`)

func shellSpan(node syntax.Node) span {
	return span{int(node.Pos().Offset()), int(node.End().Offset())}
}

func readShell(f *file) {
	tree, err := shell.Parse(f.code.Text)
	// A script's paths come from variables and commands anywhere in it, so one that deletes folders gets no mutant.
	if err != nil || destructiveCommand().Match(f.After) {
		return
	}
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			f.functions = append(f.functions, function{shellSpan(node), shellSpan(node.Body).start})
		case *syntax.Stmt:
			f.shellStatement(node)
		case *syntax.IfClause:
			if len(node.Cond) == 1 {
				f.negateShellCondition(node.Cond[0])
			}
		case *syntax.WhileClause:
			f.excludeShellLoopControl(node)
		case *syntax.BinaryTest:
			f.shellOperator(int(node.OpPos.Offset()), node.Op.String(), shellTests)
		case *syntax.BinaryArithm:
			f.shellOperator(int(node.OpPos.Offset()), node.Op.String(), opposites)
			f.shellOperator(int(node.OpPos.Offset()), node.Op.String(), boundaries)
		case *syntax.Assign:
			if node.Value != nil && node.Value.Lit() != "" {
				f.number(shellSpan(node.Value))
			}
		}
		return true
	})
}

func (f *file) shellOperator(offset int, text string, swaps map[string]string) {
	if swapped, ok := swaps[text]; ok && bytes.HasPrefix(f.After[offset:], []byte(text)) {
		f.swap(span{offset, offset + len(text)}, swapped, operator)
	}
}

func (f *file) shellStatement(node *syntax.Stmt) {
	call, isCall := node.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 {
		return
	}
	name, arguments := call.Args[0].Lit(), call.Args[1:]
	if slices.ContainsFunc(node.Redirs, isToStderr) || isLogger(name) {
		f.exclude(shellSpan(node))
		return
	}
	switch name {
	case ".", "source", "set":
		f.exclude(shellSpan(node))
	case "[", "test":
		for _, word := range arguments {
			f.shellOperator(shellSpan(word).start, word.Lit(), shellTests)
		}
	case "exit", "return":
		if len(arguments) == 1 {
			f.changeShellStatus(arguments[0])
		}
	case "cd", "pushd", "popd", "mktemp", "dirname", "basename", "pwd", "realpath", "readlink":
		// Without these, what follows would run in the wrong folder or on an empty path.
	case ":", "true", "shift", "read", "break", "continue", "trap":
	default:
		prints := name == "echo" || name == "printf"
		if prints && len(arguments) > 0 {
			f.wrap(shellSpan(arguments[len(arguments)-1]), "1", "", returned, "output changed")
		} else if name != "echo" && !isHousekeeping(name) {
			f.wrap(shellSpan(call.Args[0]), "true ", "", statement, "command removed")
		}
	}
}

// isToStderr knows >&2.
func isToStderr(r *syntax.Redirect) bool {
	return r.Op == syntax.DplOut && r.N == nil && r.Word.Lit() == "2"
}

func (f *file) changeShellStatus(status *syntax.Word) {
	other := "0"
	if status.Lit() == "0" {
		other = "1"
	}
	f.swap(shellSpan(status), other, returned)
}

func (f *file) negateShellCondition(test *syntax.Stmt) {
	closing := "; }"
	if test.Semicolon.IsValid() { // the span takes it in
		closing = " };"
	}
	f.wrap(shellSpan(test), "! { ", closing, condition, negated)
}

// excludeShellLoopControl excludes a loop's condition and the assignments that lead to its end.
func (f *file) excludeShellLoopControl(loop *syntax.WhileClause) {
	header := span{shellSpan(loop).start, int(loop.DoPos.Offset())}
	f.exclude(header)
	syntax.Walk(loop, func(node syntax.Node) bool {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && strings.Contains(f.text(header), assign.Name.Value) {
			f.exclude(shellSpan(assign))
		}
		return true
	})
}
