// Package runners defines what gate/digest needs to know about one test runner, compiler or linter.
// Each folder below holds the runners of one family, and the table in gate/digest/runners.go lists them all.
package runners

import (
	"slices"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// Runner is all that is known about one tool. Most tools need only Name, NewParser and IsCall.
// Any function may be nil.
type Runner struct {
	// Name is what the parser puts in its tally's Runner.
	Name string
	// NewParser returns a parser for one stream of output.
	NewParser func(Stream) Parser
	// Printed lists the machine-readable reports that the tool can print in place of its text.
	Printed []PrintedReport

	// IsCall reports whether a program starts this runner. Program has no folder and no ".js".
	IsCall func(program string, args []string) bool
	// Instrument has the runner name every test, passing ones too, without changing what passes.
	// It is called for every test command, since make or a script may start the runner.
	Instrument func(*Command)
	// Narrow has a call run only a change's tests. It returns the zero value for another runner's call, and when in doubt.
	Narrow func(Call, Change) Narrowed

	// StopsAtFailure reports whether the runner is set to stop at its first failure.
	// Only a runner whose output then looks like that of a whole run needs it.
	StopsAtFailure func(Settings) bool
	// Wrapped lists the programs that wrapper.sh replaces on PATH in a rerun.
	Wrapped []string
	// PrepareRerun has a command that ended early go further, and leave out this runner's crashers.
	// It is called for every rerun.
	PrepareRerun func(cmd *Command, crashers []result.Crasher) error
	// LeftOutTooMany reports whether a rerun left out other tests than the crashers.
	LeftOutTooMany func(found *result.Tally, crashers []result.Crasher) bool
}

// Parser reads one format of output.
type Parser interface {
	// Read is offered each line that no earlier parser took. A blank line is offered only after Held.
	Read(line scan.Line) Use
	// End is called once, after the last line.
	End() *result.Tally
}

// Use is what a parser did with a line.
type Use int

// The uses of a line.
const (
	// Unread leaves the line to the later parsers, and then to the generic reader.
	Unread Use = iota
	// Taken keeps the line from them.
	Taken
	// Held is Taken, and the next line is offered to this parser first.
	// What a test prints then cannot pass for another runner's results.
	Held
)

// Stream is what a parser may know about the output that it reads.
type Stream struct {
	// Root is the folder in which the command ran, with a final slash, or "".
	Root string
	// History holds the lines before the one being read.
	History *scan.History
}

// Named returns an IsCall for programs that always run tests.
func Named(programs ...string) func(string, []string) bool {
	return func(program string, _ []string) bool { return slices.Contains(programs, program) }
}

// WithArgument returns an IsCall for a program that runs tests when it is given an argument, as in "cargo test".
func WithArgument(name, argument string) func(string, []string) bool {
	return func(program string, args []string) bool { return program == name && slices.Contains(args, argument) }
}
