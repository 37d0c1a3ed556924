package script

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
	"loopgate/gate/source"
)

// shellReader reads a shell script, or the commands in a skill's instructions.
type shellReader struct {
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
	// sourcesFile is set once another file is sourced, which may define any command.
	sourcesFile bool
}

func readShell(script *Script, skill Skill, args []string) Facts {
	self := path.Join(Home, script.File)
	s := shellReader{skill: skill, file: script.File, vars: map[string]string{"0": self, "BASH_SOURCE": self}}
	for i, arg := range args {
		s.vars[strconv.Itoa(i+1)] = arg
	}
	if file, err := shell.Parse(script.Text); err == nil {
		syntax.Walk(file, s.visit)
	}
	for i, needed := range s.Imports {
		s.Imports[i].Optional = s.sourcesFile || slices.Contains(s.provided, needed.Name)
	}
	return s.Facts
}

// Commands reads command lines that begin at a line of a document. Those that do not parse are passed over.
func Commands(text string, line int) Facts {
	s := shellReader{vars: map[string]string{}, offset: line - 1}
	if file, err := shell.Parse(text); err == nil {
		for _, statement := range file.Stmts {
			// A manual's `cd folder && command` lines each start afresh.
			if _, chained := statement.Cmd.(*syntax.BinaryCmd); chained {
				s.readIsolated(statement)
			} else {
				syntax.Walk(statement, s.visit)
			}
		}
		return s.Facts
	}
	for command := range strings.Lines(text) {
		if file, err := shell.Parse(strings.TrimSuffix(command, "\\\n")); err == nil {
			syntax.Walk(file, s.visit)
		}
		s.offset++
	}
	return s.Facts
}

func (s *shellReader) line(node syntax.Node) int { return int(node.Pos().Line()) + s.offset }

func (s *shellReader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			s.vars[node.Name.Value] = s.word(node.Value)
		}
	case *syntax.FuncDecl:
		if node.Name != nil {
			s.provided = append(s.provided, node.Name.Value)
		}
		s.readFunction(node.Body)
		return false
	case *syntax.CmdSubst:
		s.readIsolated(&syntax.Block{Stmts: node.Stmts})
		return false
	case *syntax.Subshell:
		s.readIsolated(&syntax.Block{Stmts: node.Stmts})
		return false
	case *syntax.WordIter:
		delete(s.vars, node.Name.Value)
		for _, item := range s.words(node.Items) {
			if strings.Contains(item, "/") {
				s.note(Reads, item, node)
			}
		}
	case *syntax.UnaryTest:
		if word, ok := node.X.(*syntax.Word); ok {
			s.note(Probes, s.word(word), node)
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

// readIsolated reads commands whose change of folder does not last.
func (s *shellReader) readIsolated(node syntax.Node) {
	dir := s.dir
	syntax.Walk(node, s.visit)
	s.dir = dir
}

// readFunction reads a function's body, in which $1 to $9 are not the script's arguments.
func (s *shellReader) readFunction(body syntax.Node) {
	hidden := map[string]string{}
	for name := range strings.SplitSeq("123456789", "") {
		if arg, ok := s.vars[name]; ok {
			hidden[name] = arg
			delete(s.vars, name)
		}
	}
	s.readIsolated(body)
	maps.Copy(s.vars, hidden)
}

// resolve returns a path as it is seen from the folder in which the commands started.
func (s *shellReader) resolve(text string) string {
	if s.dir == "" {
		return text
	}
	return join(s.dir, text)
}

// note records an access to a word, unless the word is an option or a device.
func (s *shellReader) note(access Access, text string, at syntax.Node) {
	if access != 0 && text != "" && !source.HasAnyPrefix(text, "-", "/dev/") {
		s.use(access, s.resolve(text), s.line(at))
	}
}

func (s *shellReader) statement(node *syntax.Stmt) {
	input := ""
	for _, redirect := range node.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			s.note(Writes, s.word(redirect.Word), redirect)
		case syntax.RdrIn:
			input = s.word(redirect.Word)
			s.note(Reads, input, redirect)
		}
	}
	if words := s.wordsOf(node); len(words) > 0 {
		s.command(words, node)
		s.query(words, input, node)
		s.inline(words, node)
	}
}
