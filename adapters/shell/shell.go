// Package shell reads and quotes shell commands. It runs nothing.
//
// A caller that needs a script's structure, such as its branches and pipes, walks the tree that Parse returns.
package shell

import (
	"iter"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Parse reads a script as Bash, which also covers what sh accepts.
func Parse(script string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(script), "")
}

// Calls yields every simple command under node, in the order they are written, including those in substitutions.
// A statement that only assigns variables is not a call.
func Calls(node syntax.Node) iter.Seq[*syntax.CallExpr] {
	return func(yield func(*syntax.CallExpr) bool) {
		for child := range syntax.Preorder(node) {
			call, isCall := child.(*syntax.CallExpr)
			if !isCall || len(call.Args) == 0 {
				continue
			}
			if !yield(call) {
				return
			}
		}
	}
}

// Programs lists the programs that a script calls by name. A script that does not parse calls none.
func Programs(script string) []string {
	file, err := Parse(script)
	if err != nil {
		return nil
	}
	var programs []string
	for call := range Calls(file) {
		if program := Value(call.Args[0]); program != "" {
			programs = append(programs, program)
		}
	}
	return programs
}

// Source returns a node as it is written in the script it was parsed from.
func Source(script string, node syntax.Node) string {
	return script[node.Pos().Offset():node.End().Offset()]
}
