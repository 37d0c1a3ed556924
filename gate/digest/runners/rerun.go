package runners

import (
	"bytes"
	_ "embed" // for the wrapper script
	"os"
	"path/filepath"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/chain"
	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

//go:embed wrapper.sh
var wrapperScript string

// MaskedLine is what the wrapper prints when it masks a runner's failure, so that make or a script goes on.
const MaskedLine = "loopgate: going on past a failure, to reach the rest"

// Wrap has the command find wrapper.sh in place of each of the programs.
func (c *Command) Wrap(programs []string) error {
	for _, program := range programs {
		if err := c.WriteScratch("bin/"+program, wrapperScript); err != nil {
			return err
		}
	}
	c.Text = "PATH=" + shell.Quote(filepath.Join(c.Scratch, "bin")) + `:"$PATH"` + "\n" + c.Text
	return nil
}

// CountMasked returns how many failures the wrapper masked in a run, whether or not its output shows them.
func CountMasked(scratch string) int {
	listed, _ := os.ReadFile(filepath.Join(scratch, "passed-over")) // with no file, there were none
	return bytes.Count(listed, []byte("\n"))
}

// CrashedTests lists the crashers' tests, one on a line.
func CrashedTests(crashers []result.Crasher) string {
	var list strings.Builder
	for _, crasher := range crashers {
		list.WriteString(crasher.Test + "\n")
	}
	return list.String()
}

// Settings holds the places where a runner may be told to stop at its first failure.
type Settings struct {
	// Chain is the command, with the scripts that it runs.
	Chain chain.Chain
	Dir   string
	// Overridden is set for a rerun in which the wrapper has removed such flags.
	Overridden bool
}

var failFast = scan.Lazy(`(?i)(?:^|[\s=.'"(,` + "`" + `])-*fail[-_]?fast|\s--bail|--stop-on-|stopOn\w+="true"|skipAfterFailureCount`)

// MentionFailFast reports whether the command, its scripts or the further text has a usual spelling of "stop at a failure".
func (s Settings) MentionFailFast(further string) bool { return failFast.Match(s.Chain.Text + further) }

// ReadFiles joins the texts of those of the project's files that exist.
func (s Settings) ReadFiles(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := os.ReadFile(filepath.Join(s.Dir, name))
		text.WriteString(string(content) + "\n")
	}
	return text.String()
}
