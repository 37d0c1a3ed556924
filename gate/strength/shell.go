package strength

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var shellTests = map[string]string{
	"-lt": "-le", "-le": "-lt", "-gt": "-ge", "-ge": "-gt", "-eq": "-ne", "-ne": "-eq",
	"=": "!=", "==": "!=", "!=": "=", "-z": "-n", "-n": "-z",
}

var deletesFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\brm\s+(-\S+\s+)*(-\w*[rR]|--recursive)|\s--?delete\b|\bsudo\s`)
})

func parseShell(content []byte) (*syntax.File, error) {
	return syntax.NewParser().Parse(bytes.NewReader(content), "")
}

func shellSpan(node syntax.Node) span {
	return span{int(node.Pos().Offset()), int(node.End().Offset())}
}

func readShell(f *file) {
	tree, err := parseShell(f.After)
	// A script's paths come from variables and commands anywhere in it, so one that deletes folders gets no mutant.
	if err != nil || deletesFolders().Match(f.After) {
		return
	}
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			f.functions = append(f.functions, function{shellSpan(node), shellSpan(node.Body).start})
		case *syntax.Stmt:
			f.shellStatement(node)
		case *syntax.IfClause:
			if len(node.Cond) == 1 && !node.Cond[0].Semicolon.IsValid() {
				f.wrap(shellSpan(node.Cond[0]), "! { ", "; }", condition, negated)
			} else if len(node.Cond) == 1 {
				f.wrap(shellSpan(node.Cond[0]), "! { ", " };", condition, negated)
			}
		case *syntax.WhileClause:
			f.guardShellLoop(node)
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
	toStderr := slices.ContainsFunc(node.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.DplOut && r.N == nil && r.Word.Lit() == "2" })
	switch {
	case toStderr || isLogger(name) || oneOf(name, ". source set"):
		f.freeze(shellSpan(node))
	case oneOf(name, "[ test"):
		for _, word := range arguments {
			f.shellOperator(shellSpan(word).start, word.Lit(), shellTests)
		}
	case oneOf(name, "exit return") && len(arguments) == 1:
		status := "0"
		if arguments[0].Lit() == status {
			status = "1"
		}
		f.swap(shellSpan(arguments[0]), status, returned)
	case oneOf(name, "echo printf") && len(arguments) > 0:
		f.wrap(shellSpan(arguments[len(arguments)-1]), "1", "", returned, "output changed")
	case oneOf(name, "cd pushd popd mktemp dirname basename pwd realpath readlink"):
		// Without these, what follows would run in the wrong folder or on an empty path.
	case !isHousekeeping(name) && !oneOf(name, ": true shift read break continue trap exit return echo"):
		f.wrap(shellSpan(call.Args[0]), "true ", "", statement, "command removed")
	}
}

// guardShellLoop freezes a loop's condition and the assignments that lead to its end.
func (f *file) guardShellLoop(loop *syntax.WhileClause) {
	header := span{shellSpan(loop).start, int(loop.DoPos.Offset())}
	f.freeze(header)
	syntax.Walk(loop, func(node syntax.Node) bool {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && strings.Contains(f.text(header), assign.Name.Value) {
			f.freeze(shellSpan(assign))
		}
		return true
	})
}
