package chain

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Scripts and functions that call themselves are followed only so far.
const (
	maxDepth = 12
	maxSteps = 2000
)

// reader gathers a chain.
type reader struct {
	Chain
	dryRun DryRun
	depth  int
	// branches is how many conditions and loops are around the statement being read.
	branches int
}

// shell is the state of one script.
type shell struct {
	dir       string
	errexit   bool
	functions map[string]*syntax.Stmt
	// inRecipe is set for make's dry run, which lists what a nested make runs too.
	inRecipe bool
	// first is the script's first step. Those from there up to beforeExit may lead to an exit.
	first, beforeExit int
	// exits counts the calls of exit and break.
	exits int
}

// script reads the text of a script that has a shell of its own.
func (r *reader) script(text string, sh *shell) {
	sh.first, sh.functions = len(r.Steps), map[string]*syntax.Stmt{}
	r.Closing = ""
	r.source(text, sh)
	for i := sh.first; i < len(r.Steps); i++ {
		r.Steps[i].guarded = false // the caller sees only the script's own status
	}
}

func (r *reader) source(text string, sh *shell) {
	r.Text += text + "\n"
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		r.add(Step{Words: []string{Unknown}, Stops: true, Opaque: true}, sh)
		return
	}
	r.nested(file.Stmts, sh)
}

// nested reads the body of a script or a function.
func (r *reader) nested(statements []*syntax.Stmt, sh *shell) {
	if r.depth >= maxDepth || len(r.Steps) >= maxSteps {
		r.add(Step{Words: []string{Unknown}, Stops: true, Opaque: true}, sh)
		return
	}
	r.depth++
	r.sequence(statements, sh)
	r.depth--
}

func (r *reader) add(step Step, sh *shell) {
	r.stopAlways(sh.first, sh.beforeExit)
	r.Steps = append(r.Steps, step)
	if !isComparison(step.Words[0]) {
		r.Closing = ""
	}
}

func isComparison(program string) bool { return program == "[" || program == "test" }

// stop records that the steps in a range end the script when they fail.
func (r *reader) stop(from, to int) {
	for i := from; i < to; i++ {
		r.Steps[i].Stops = r.Steps[i].Stops || !r.Steps[i].guarded
	}
}

// stopAlways is stop for steps whose status may be looked at and then lead to an exit.
func (r *reader) stopAlways(from, to int) {
	for i := from; i < to; i++ {
		r.Steps[i].Stops = true
	}
}

func (r *reader) guard(from int) {
	for i := from; i < len(r.Steps); i++ {
		r.Steps[i].guarded = true
	}
}

func (r *reader) sequence(statements []*syntax.Stmt, sh *shell) {
	// The steps in this range ran under set -e, and stop the script if any step follows.
	var from, to int
	for _, statement := range statements {
		start := len(r.Steps)
		r.statement(statement, sh)
		if len(r.Steps) == start {
			continue
		}
		r.stop(from, to)
		if sh.errexit {
			from, to = start, len(r.Steps)
		}
	}
}

// branch reads statements that may or may not run.
func (r *reader) branch(sh *shell, statements ...*syntax.Stmt) {
	r.branches++
	r.sequence(statements, sh)
	r.branches--
}

func (r *reader) statement(statement *syntax.Stmt, sh *shell) {
	start := len(r.Steps)
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		r.substitutions(command, sh)
		r.call(wordsOf(command), sh)
	case *syntax.BinaryCmd:
		r.binary(command, sh)
	case *syntax.Block:
		r.sequence(command.Stmts, sh)
	case *syntax.Subshell:
		dir := sh.dir
		r.sequence(command.Stmts, sh)
		sh.dir = dir
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			condition := len(r.Steps)
			r.branch(sh, clause.Cond...)
			r.guard(condition)
			r.branch(sh, clause.Then...)
		}
	case *syntax.CaseClause:
		for _, item := range command.Items {
			r.branch(sh, item.Stmts...)
		}
	case *syntax.ForClause:
		r.loop(command.Do, sh)
	case *syntax.WhileClause:
		r.loop(command.Do, sh)
	case *syntax.FuncDecl:
		if command.Name != nil {
			sh.functions[command.Name.Value] = command.Body
		}
	case *syntax.TimeClause:
		if command.Stmt != nil {
			r.statement(command.Stmt, sh)
		}
	case *syntax.TestClause:
		r.add(Step{Words: []string{"test"}}, sh)
	}
	if statement.Negated {
		r.guard(start)
	}
}

// substitutions reads the x=$(…) of a statement that only assigns, whose status is that command's.
func (r *reader) substitutions(call *syntax.CallExpr, sh *shell) {
	if len(call.Args) > 0 {
		return
	}
	syntax.Walk(call, func(node syntax.Node) bool {
		substitution, found := node.(*syntax.CmdSubst)
		if found {
			dir := sh.dir
			r.branch(sh, substitution.Stmts...)
			sh.dir = dir
		}
		return !found
	})
}

func (r *reader) binary(command *syntax.BinaryCmd, sh *shell) {
	start := len(r.Steps)
	r.statement(command.X, sh)
	middle := len(r.Steps)
	if command.Op == syntax.OrStmt {
		r.guard(start)
	}
	r.branch(sh, command.Y)
	if command.Op == syntax.AndStmt && len(r.Steps) > middle {
		r.stop(start, middle)
	}
}

// loop reads a body whose every step is followed by those of the next turn.
func (r *reader) loop(body []*syntax.Stmt, sh *shell) {
	start, exits := len(r.Steps), sh.exits
	r.branch(sh, body...)
	if sh.errexit {
		r.stop(start, len(r.Steps))
	}
	if sh.exits > exits {
		r.stopAlways(start, len(r.Steps))
	}
}

// housekeeping lists the commands that test nothing, so that nothing is lost when they do not run.
var housekeeping = strings.Fields(`: true false export unset shift trap read return continue wait umask pwd popd
	mkdir mktemp rm rmdir cp mv ln chmod touch cat tee sleep kill dirname basename date`)

func (r *reader) call(words []string, sh *shell) {
	if len(words) == 0 {
		return
	}
	switch name, args := words[0], words[1:]; {
	case sh.functions[name] != nil:
		r.nested([]*syntax.Stmt{sh.functions[name]}, sh)
	case name == "exit", name == "break":
		sh.beforeExit = len(r.Steps)
		sh.exits++
	case name == "set":
		sh.errexit = errexitAfter(args, sh.errexit)
	case name == "cd", name == "pushd":
		// A folder that is computed is most often the project's root, where the command began.
		if len(args) == 1 && !strings.Contains(args[0], Unknown) {
			sh.dir = within(sh.dir, args[0])
		}
	case name == "echo", name == "printf":
		r.print(name, args, sh)
	case !slices.Contains(housekeeping, name):
		r.program(words, sh)
	}
}

func within(dir, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

// errexitAfter applies the options of set, or of a shell.
func errexitAfter(options []string, errexit bool) bool {
	for i, option := range options {
		isShort := len(option) > 1 && strings.ContainsAny(option[:1], "-+") && option[1] != '-'
		if isShort && strings.Contains(option, "e") {
			errexit = option[0] == '-'
		} else if option == "errexit" && i > 0 {
			errexit = strings.HasPrefix(options[i-1], "-")
		}
	}
	return errexit
}

var printfVerbs = strings.NewReplacer("%s", Unknown, "%d", Unknown, `\n`, "")

func (r *reader) print(program string, args []string, sh *shell) {
	text := strings.Join(args, " ")
	if program == "printf" && len(args) > 0 {
		text = printfVerbs.Replace(args[0])
	}
	text = strings.TrimSpace(text)
	r.Prints = append(r.Prints, text)
	if r.branches == 0 && strings.Trim(text, Unknown+" ") != "" {
		r.Closing, r.ClosingFrom = text, sh.first
	}
}

func wordsOf(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = textOf(arg.Parts)
	}
	return words
}

func textOf(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(textOf(part.Parts))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}
