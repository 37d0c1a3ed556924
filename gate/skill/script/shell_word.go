package script

import (
	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
)

func (s *shellReader) wordsOf(node *syntax.Stmt) []string {
	if call, ok := node.Cmd.(*syntax.CallExpr); ok {
		return s.words(call.Args)
	}
	return nil
}

func (s *shellReader) words(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = s.word(word)
	}
	return texts
}

func (s *shellReader) word(word *syntax.Word) string {
	text := shell.Word(word, s.expand)
	if len(text) > maxString {
		return "*"
	}
	return text
}

func (s *shellReader) expand(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.ParamExp:
		return s.parameter(part)
	case *syntax.CmdSubst:
		return s.substitution(part)
	}
	return "*"
}

// parameter knows $name and ${name:-default}.
func (s *shellReader) parameter(p *syntax.ParamExp) string {
	isTransformed := p.Repl != nil || p.Slice != nil || p.Length
	if p.Param == nil || isTransformed {
		return "*"
	}
	if p.Exp != nil && !givesDefault(p.Exp) {
		return "*"
	}
	if text, known := s.vars[p.Param.Value]; known {
		return text
	}
	if p.Exp != nil {
		return s.word(p.Exp.Word)
	}
	return "*"
}

func givesDefault(e *syntax.Expansion) bool {
	isDefault := e.Op == syntax.DefaultUnsetOrNull || e.Op == syntax.DefaultUnset
	return isDefault && e.Word != nil
}

// substitution knows the ways in which a script finds its own folder.
func (s *shellReader) substitution(node *syntax.CmdSubst) string {
	if len(node.Stmts) == 0 {
		return "*"
	}
	first := node.Stmts[0]
	if both, ok := first.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
		first = both.X
	}
	words := s.wordsOf(first)
	if len(words) < 2 {
		return "*"
	}
	switch words[0] {
	case "dirname":
		return parent(words[len(words)-1])
	case "cd", "realpath", "readlink":
		return words[len(words)-1]
	}
	return "*"
}
