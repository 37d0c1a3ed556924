package runners

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// Run is a command that has ended, whose report files can now be read.
type Run struct {
	// Root is the folder in which the command ran, with a final slash, or "".
	Root string
	Exit int
	// UpToDate is set when a build tool said that the tests need not run again.
	UpToDate bool
	// Tallies holds what the parsers found in the text. A report corrects or replaces its runner's tally.
	Tallies *result.Tallies
}

// PrintedReport is a machine-readable report that a tool prints in place of its text.
type PrintedReport struct {
	// Opens and Closes are how its first and last lines start. If they are the same, it is one long line.
	Opens, Closes string
	// Prefix is what came before the first line, for a format that is recognised only by a later one.
	Prefix string
	// Decode records the report's tests and findings. Root is as in Run.
	Decode func(text, root string, found *result.Tally) error
}

// maxReport is how many bytes of a report file are read.
const maxReport = 64 << 20

// ReadReport opens a report file and has it decoded.
func ReadReport(file string, decode func(io.Reader) error) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	return decode(io.LimitReader(in, maxReport))
}

// RelativePath makes a path from a report relative to root. Reports hold paths with their links resolved.
func RelativePath(file, root string) string {
	if resolved, err := filepath.EvalSymlinks(root); err == nil && root != "" {
		file = strings.TrimPrefix(file, resolved+"/")
	}
	return scan.Relative(file, root)
}
