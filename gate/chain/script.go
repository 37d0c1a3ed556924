package chain

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/shell"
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

// shellState is the state of the shell that runs one script.
type shellState struct {
	dir       string
	errexit   bool // set -e
	functions map[string]*syntax.Stmt
	// inRecipe is set for make's dry run, which lists what a nested make runs too.
	inRecipe bool
	// first is the script's first step. Those from there up to beforeExit may lead to an exit.
	first, beforeExit int
	// exits counts the calls of exit and break.
	exits int
}

// script reads the text of a script that has a shell of its own.
func (r *reader) script(text string, sh *shellState) {
	sh.first, sh.functions = len(r.Steps), map[string]*syntax.Stmt{}
	r.Closing = ""
	r.source(text, sh)
	for i := sh.first; i < len(r.Steps); i++ {
		r.Steps[i].guarded = false // the caller sees only the script's own status
	}
}

// source reads a script in the present shell, as the dot command does.
func (r *reader) source(text string, sh *shellState) {
	r.Text += text + "\n"
	file, err := shell.Parse(text)
	if err != nil {
		r.addUnknown(sh)
		return
	}
	r.nested(file.Stmts, sh)
}

// nested reads the body of a script or a function.
func (r *reader) nested(statements []*syntax.Stmt, sh *shellState) {
	if r.depth >= maxDepth || len(r.Steps) >= maxSteps {
		r.addUnknown(sh)
		return
	}
	r.depth++
	r.sequence(statements, sh)
	r.depth--
}

func (r *reader) add(step Step, sh *shellState) {
	r.markStopsEvenIfGuarded(sh.first, sh.beforeExit) // they may lead to an exit that skips this step
	r.Steps = append(r.Steps, step)
	if !isComparison(step.Words[0]) {
		r.Closing = ""
	}
}

// addUnknown stands for code that could not be read, and so may do anything.
func (r *reader) addUnknown(sh *shellState) {
	r.add(Step{Words: []string{Unknown}, Stops: true, Opaque: true}, sh)
}

func isComparison(program string) bool { return program == "[" || program == "test" }

// markStops records that the steps in a range end the script when they fail.
func (r *reader) markStops(from, to int) {
	for i := from; i < to; i++ {
		if !r.Steps[i].guarded {
			r.Steps[i].Stops = true
		}
	}
}

// markStopsEvenIfGuarded is markStops for steps whose status may be looked at and then lead to an exit.
func (r *reader) markStopsEvenIfGuarded(from, to int) {
	for i := from; i < to; i++ {
		r.Steps[i].Stops = true
	}
}

// markGuarded records that the script tests the status of the steps from an index on.
func (r *reader) markGuarded(from int) {
	for i := from; i < len(r.Steps); i++ {
		r.Steps[i].guarded = true
	}
}

func (r *reader) sequence(statements []*syntax.Stmt, sh *shellState) {
	// The steps in this range ran under set -e, and stop the script if any step follows.
	var from, to int
	for _, statement := range statements {
		start := len(r.Steps)
		r.statement(statement, sh)
		if len(r.Steps) == start {
			continue
		}
		r.markStops(from, to)
		if sh.errexit {
			from, to = start, len(r.Steps)
		}
	}
}

// branch reads statements that may or may not run.
func (r *reader) branch(sh *shellState, statements ...*syntax.Stmt) {
	r.branches++
	r.sequence(statements, sh)
	r.branches--
}

func (r *reader) statement(statement *syntax.Stmt, sh *shellState) {
	start := len(r.Steps)
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		r.substitutions(command, sh)
		r.call(shell.Words(command.Args, shell.Placeholder(Unknown)), sh)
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
			r.markGuarded(condition)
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
		r.markGuarded(start)
	}
}

// substitutions reads the x=$(…) of a statement that only assigns, whose status is that command's.
func (r *reader) substitutions(call *syntax.CallExpr, sh *shellState) {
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

func (r *reader) binary(command *syntax.BinaryCmd, sh *shellState) {
	start := len(r.Steps)
	r.statement(command.X, sh)
	middle := len(r.Steps)
	if command.Op == syntax.OrStmt {
		r.markGuarded(start)
	}
	r.branch(sh, command.Y)
	if command.Op == syntax.AndStmt && len(r.Steps) > middle {
		r.markStops(start, middle)
	}
}

// loop reads a body whose every step is followed by those of the next turn.
func (r *reader) loop(body []*syntax.Stmt, sh *shellState) {
	start, exits := len(r.Steps), sh.exits
	r.branch(sh, body...)
	if sh.errexit {
		r.markStops(start, len(r.Steps))
	}
	if sh.exits > exits {
		r.markStopsEvenIfGuarded(start, len(r.Steps))
	}
}

// housekeeping lists the commands that test nothing, so that nothing is lost when they do not run.
var housekeeping = strings.Fields(`: true false export unset shift trap read return continue wait umask pwd popd
	mkdir mktemp rm rmdir cp mv ln chmod touch cat tee sleep kill dirname basename date`)

func (r *reader) call(words []string, sh *shellState) {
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

// errexitAfter returns whether set -e is on after the options of set, or of a shell.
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

// print records what a call of echo or printf prints.
func (r *reader) print(program string, args []string, sh *shellState) {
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
