package runners

import (
	"path"
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/state"
)

// Change is what a runner is told when it is asked to run only a change's tests.
type Change struct {
	// Files are the changed tests and their helpers. Like all paths here, they are from the folder in which the command runs.
	Files []string
	// Ran names the tests that the whole command ran or skipped. Naming a file can overrule
	// the settings that leave it out, so a file is chosen only if its tests are among these.
	Ran []string
	// Read returns the text of a file of the project, or "".
	Read func(file string) string
}

// FilesNamed returns the files that ran, for a runner whose tests' names begin with their file.
func (c Change) FilesNamed() []string {
	return slices.DeleteFunc(slices.Clone(c.Files), func(file string) bool {
		return !slices.ContainsFunc(c.Ran, func(name string) bool { return strings.HasPrefix(name, file+state.NameSeparator) })
	})
}

// Selection is how a call must be edited to run only the tests in some files. The zero value says that it cannot be.
type Selection struct {
	Files []string
	// Dropped are the positions of the arguments that chose the tests before. Added are those that do now.
	Dropped []int
	Added   []string
}

// Narrowed is a command that runs only the tests in Files. With no files, there is no such command.
type Narrowed struct {
	Command string
	Files   []string
}

// Apply edits the call for which the selection was made.
func (s Selection) Apply(call Call) Narrowed {
	if len(s.Files) == 0 {
		return Narrowed{}
	}
	var command strings.Builder
	copied := uint(0)
	for i, word := range call.words {
		if !slices.Contains(s.Dropped, i) {
			command.WriteString(call.Source[copied:word.End().Offset()])
		}
		copied = word.End().Offset()
	}
	for _, arg := range s.Added {
		command.WriteString(" " + shell.QuoteIfNeeded(arg))
	}
	return Narrowed{Command: command.String() + call.Source[copied:], Files: s.Files}
}

// Flags lists a runner's usual flags, with spaces between them. A word after a switch
// chooses tests, and one after a valued flag is that flag's value.
type Flags struct{ Switches, Valued string }

// Select has the runner, whose own arguments begin at from, run the added ones in place of those that chose its tests.
// It gives up on a word whose meaning is not certain, such as one after a flag that is not listed.
func (f Flags) Select(call Call, from int, files, added []string) Selection {
	selection := Selection{Files: files, Added: added}
	for i := from; i < len(call.Args); i++ {
		arg := call.Args[i]
		isLast := i == len(call.Args)-1
		switch {
		case arg == "--", strings.ContainsAny(arg, "$`"):
			return Selection{}
		case !strings.HasPrefix(strings.TrimLeft(arg, `"'`), "-"):
			selection.Dropped = append(selection.Dropped, i)
		case strings.Contains(arg, "="), slices.Contains(strings.Fields(f.Switches), arg):
		case isLast:
			return Selection{}
		case slices.Contains(strings.Fields(f.Valued), arg):
			i++
		case !strings.HasPrefix(call.Args[i+1], "-"):
			return Selection{}
		}
	}
	return selection
}

// ArgumentsOf returns where a program's own arguments begin, if the call starts it directly or through one of the launchers.
func (c Call) ArgumentsOf(program string, launchers ...string) (from int, found bool) {
	if c.Is(program) {
		return 1, true
	}
	if !slices.ContainsFunc(launchers, func(launcher string) bool { return c.Is(launcher) }) {
		return 0, false
	}
	// The last mention counts, since a launcher may be told to install the program first.
	for i, arg := range slices.Backward(c.Args) {
		if path.Base(arg) == program {
			return i + 1, true
		}
	}
	return 0, false
}
