package script

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shell reads a shell script, or the commands in a skill's instructions.
type shell struct {
	Facts
	// skill and file are unset for the commands of a document.
	skill Skill
	file  string
	vars  map[string]string
	// dir is where the commands run, "" being where they started.
	dir string
	// offset is added to the parser's lines.
	offset int
	// provided names the functions, and the programs that the script looks for or can do without.
	provided []string
	sources  bool
}

func parseShell(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
}

func readShell(script *Script, skill Skill, args []string) Facts {
	self := path.Join(Home, script.File)
	s := shell{skill: skill, file: script.File, vars: map[string]string{"0": self, "BASH_SOURCE": self}}
	for i, arg := range args {
		s.vars[strconv.Itoa(i+1)] = arg
	}
	if file, err := parseShell(script.Text); err == nil {
		syntax.Walk(file, s.visit)
	}
	for i, needed := range s.Imports {
		s.Imports[i].Optional = s.sources || slices.Contains(s.provided, needed.Name)
	}
	return s.Facts
}

// Commands reads command lines that begin at a line of a document. Those that do not parse are passed over.
func Commands(text string, line int) Facts {
	s := shell{vars: map[string]string{}, offset: line - 1}
	if file, err := parseShell(text); err == nil {
		for _, statement := range file.Stmts {
			// A manual's `cd folder && command` lines each start afresh.
			if _, chained := statement.Cmd.(*syntax.BinaryCmd); chained {
				s.apart(statement, false)
			} else {
				syntax.Walk(statement, s.visit)
			}
		}
		return s.Facts
	}
	for command := range strings.Lines(text) {
		if file, err := parseShell(strings.TrimSuffix(command, "\\\n")); err == nil {
			syntax.Walk(file, s.visit)
		}
		s.offset++
	}
	return s.Facts
}

func (s *shell) line(node syntax.Node) int { return int(node.Pos().Line()) + s.offset }

func (s *shell) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			s.vars[node.Name.Value] = s.word(node.Value)
		}
	case *syntax.FuncDecl:
		if node.Name != nil {
			s.provided = append(s.provided, node.Name.Value)
		}
		s.apart(node.Body, true)
		return false
	case *syntax.CmdSubst:
		s.apart(&syntax.Block{Stmts: node.Stmts}, false)
		return false
	case *syntax.Subshell:
		s.apart(&syntax.Block{Stmts: node.Stmts}, false)
		return false
	case *syntax.WordIter:
		delete(s.vars, node.Name.Value)
		for _, item := range s.words(node.Items) {
			if strings.Contains(item, "/") {
				s.touch(Reads, item, node)
			}
		}
	case *syntax.UnaryTest:
		if word, ok := node.X.(*syntax.Word); ok {
			s.touch(Probes, s.word(word), node)
		}
	case *syntax.Stmt:
		s.statement(node)
	case *syntax.BinaryCmd:
		s.pipe(node)
		if tried := s.wordsOf(node.X); node.Op == syntax.OrStmt && len(tried) > 0 {
			s.provided = append(s.provided, tried[0])
		}
	}
	return true
}

// apart reads commands whose change of folder does not last. A function has arguments of its own.
func (s *shell) apart(node syntax.Node, function bool) {
	dir, args := s.dir, map[string]string{}
	for n := 1; function && n < 10; n++ {
		if arg, ok := s.vars[strconv.Itoa(n)]; ok {
			args[strconv.Itoa(n)] = arg
			delete(s.vars, strconv.Itoa(n))
		}
	}
	syntax.Walk(node, s.visit)
	s.dir = dir
	maps.Copy(s.vars, args)
}

func (s *shell) from(text string) string {
	if s.dir == "" {
		return text
	}
	return join(s.dir, text)
}

func (s *shell) touch(access Access, text string, at syntax.Node) {
	if access != 0 && !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "/dev/") && text != "" {
		s.use(access, s.from(text), s.line(at))
	}
}

func (s *shell) statement(node *syntax.Stmt) {
	input := ""
	for _, redirect := range node.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			s.touch(Writes, s.word(redirect.Word), redirect)
		case syntax.RdrIn:
			input = s.word(redirect.Word)
			s.touch(Reads, input, redirect)
		}
	}
	if words := s.wordsOf(node); len(words) > 0 {
		s.command(words, node)
		s.query(words, input, node)
		s.inline(words, node)
	}
}

func (s *shell) wordsOf(node *syntax.Stmt) []string {
	if call, ok := node.Cmd.(*syntax.CallExpr); ok {
		return s.words(call.Args)
	}
	return nil
}

func (s *shell) words(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = s.word(word)
	}
	return texts
}

func (s *shell) word(word *syntax.Word) string { return s.parts(word.Parts) }

func (s *shell) parts(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(s.parts(part.Parts))
		case *syntax.ParamExp:
			text.WriteString(s.parameter(part))
		case *syntax.CmdSubst:
			text.WriteString(s.substitution(part))
		default:
			text.WriteString("*")
		}
	}
	if text.Len() > maxString {
		return "*"
	}
	return text.String()
}

func (s *shell) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Repl != nil || p.Slice != nil || p.Length {
		return "*"
	}
	text, known := s.vars[p.Param.Value]
	defaults := p.Exp != nil && p.Exp.Word != nil && (p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.DefaultUnset)
	switch {
	case known && (p.Exp == nil || defaults):
		return text
	case defaults:
		return s.word(p.Exp.Word)
	}
	return "*"
}

// substitution knows the ways in which a script finds its own folder.
func (s *shell) substitution(node *syntax.CmdSubst) string {
	if len(node.Stmts) == 0 {
		return "*"
	}
	first := node.Stmts[0]
	if both, ok := first.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
		first = both.X
	}
	switch words := s.wordsOf(first); {
	case len(words) < 2:
	case words[0] == "dirname":
		return parent(words[len(words)-1])
	case oneOf(words[0], "cd realpath readlink"):
		return words[len(words)-1]
	}
	return "*"
}
