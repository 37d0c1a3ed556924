// Package enter is the sandbox's side of starting a confined program on Linux. A process that
// package sandbox has started in new namespaces lays out its mounts here, and then becomes the program.
//
// That happens while packages are initialised, and Go initialises a package once its imports are
// ready. So this one imports only a few basic packages, and runs before the rest of loopgate has cost any time.
package enter

// Name is the first argument of a process that is to enter the sandbox. The others are an access
// and a path for each mount, outermost first, then End, the program's path and its arguments.
const (
	Name = "loopgate-sandbox"
	End  = "--"
)

// Access is what a confined program can do with a path and all that is below it.
type Access string

// The kinds of access.
const (
	Writable Access = "writable"
	ReadOnly Access = "read-only"
	// Hidden shows a folder as empty, and takes no writes.
	Hidden Access = "hidden"
	// Discarded takes writes that last only as long as the program. Where the system cannot do that, they stay.
	Discarded Access = "discarded"
)

// ReportFD is a socket to the parent. The process waits for the end of its input before it starts
// the program, and says on it why it failed. It closes when the program starts.
const ReportFD = 3

// A report begins with one of these, which say whether the sandbox or the program is at fault.
const (
	SandboxFailed = "sandbox: "
	ProgramFailed = "program: "
)
