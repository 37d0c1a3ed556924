package runners

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Command is a test command that is being prepared to run.
type Command struct {
	// Original is the command as the user gave it, and Text as it will run.
	Original, Text string
	// Call is the parsed command. It is zero, and so matches no program,
	// unless the command is a plain call that no runner has rewritten yet.
	Call Call
	// Dir is where the command will run. Scratch is an empty private folder for reports and scripts, or "".
	Dir, Scratch string
	// Env holds NAME=value pairs to add to the command's environment.
	Env []string
	// Profile is where a cover profile will be written, or "".
	Profile string
	// ReportReaders are called after the run, to read the report files that it wrote.
	ReportReaders []func(Run)
}

// NewCommand returns a command that no runner has changed yet.
func NewCommand(text, dir, scratch string) *Command {
	call, _ := ParseCall(text)
	return &Command{Original: text, Text: text, Call: call, Dir: dir, Scratch: scratch}
}

// Rewrite replaces the command's text. Only one runner gets to do so.
func (c *Command) Rewrite(text string) { c.Text, c.Call = text, Call{} }

// Setenv sets a variable to the values, joined by spaces, unless all are empty.
func (c *Command) Setenv(name string, values ...string) {
	if value := strings.TrimSpace(strings.Join(values, " ")); value != "" {
		c.Env = append(c.Env, name+"="+value)
	}
}

// AppendEnv adds options to the value that a variable has in this process.
func (c *Command) AppendEnv(name, options string) { c.Setenv(name, os.Getenv(name), options) }

// WriteScratch writes an executable file below the scratch folder.
func (c *Command) WriteScratch(name, content string) error {
	file := filepath.Join(c.Scratch, name)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o700))
}
