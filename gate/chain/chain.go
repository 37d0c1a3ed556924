// Package chain reads a shell command as the programs that it runs, following
// shell scripts, package scripts and make, and says whose failure keeps a later
// one from running.
package chain

// Chain is what a command runs.
type Chain struct {
	Steps []Step
	// Prints holds what its scripts echo, with Unknown for each expansion.
	Prints []string
	// Closing is what it echoes after its last program, whichever way it went, or "".
	// The script that does so begins at the step ClosingFrom.
	Closing     string
	ClosingFrom int
	// Text is the command, with the source of every script that was followed.
	Text string
}

// Step is one call of a program.
type Step struct {
	// Words has Unknown for each part that only the shell can expand.
	Words []string
	// Stops is set when its failure keeps a later step from running.
	Stops bool
	// Opaque is set when it runs steps of its own that could not be followed.
	Opaque bool

	// guarded is set when the script looks at the step's status, so that set -e does not.
	guarded bool
}

// Unknown stands for the value of a variable or a substitution.
const Unknown = "\x00"

// DryRun returns what a call of make would run in a folder, or false if make cannot say.
type DryRun func(words []string, dir string) (string, bool)

// Read follows a command that runs in dir.
func Read(command, dir string, dryRun DryRun) Chain {
	r := &reader{dryRun: dryRun}
	r.script(command, &shellState{dir: dir})
	return r.Chain
}
