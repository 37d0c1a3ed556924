package probe

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"loopgate/state/lazy"
)

// sharedLog merges the servers' output, saying whose it is where there are several.
type sharedLog struct {
	sync.Mutex
	to       io.Writer
	labelled bool
	last     string
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (l *sharedLog) writer(name string) io.Writer {
	return writerFunc(func(data []byte) (int, error) {
		l.Lock()
		defer l.Unlock()
		if l.labelled && l.last != name {
			fmt.Fprintf(l.to, "\n[%s]\n", name)
			l.last = name
		}
		return l.to.Write(data)
	})
}

// tail keeps the end of a program's output.
type tail struct {
	sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 64 << 10
	t.Lock()
	defer t.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(len(t.data)-kept, 0):]
	return len(data), nil
}

var (
	errorLine = lazy.Regexp(`(?i)(error|exception)\b|\b(fatal|panic|failed|cannot|unable|not found|denied|undefined)\b|(?-i:\bE(ADDR|CONN|ACCES|NOENT))`)
	// noiseLine matches stack frames, quoted code, and what package managers add to a failure.
	noiseLine = lazy.Regexp(`^(at |throw |raise |> |npm (error|ERR!) (A complete|Lifecycle|path|workspace|location|command|code \d)` +
		`|ELIFECYCLE|Node\.js v|[\^~{}\[\]│╭╰─| ]*$)`)
)

func (t *tail) lines() []string {
	t.Lock()
	defer t.Unlock()
	var lines []string
	for line := range strings.Lines(ansi.Strip(string(t.data))) {
		line = truncate(line, maxLine)
		if !noiseLine().MatchString(line) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

const maxLogLines = 8

// errors gives the first lines that mention an error.
func (t *tail) errors() []string {
	found := slices.DeleteFunc(t.lines(), func(line string) bool { return !errorLine().MatchString(line) })
	return found[:min(len(found), maxLogLines)]
}

// excerpt gives the lines around the last error, or else the last lines.
func (t *tail) excerpt() []string {
	lines := t.lines()
	end := len(lines)
	for i, line := range lines {
		if errorLine().MatchString(line) {
			end = min(i+3, len(lines))
		}
	}
	return lines[max(end-maxLogLines, 0):end]
}

// causeLine picks the line that best names what went wrong.
func causeLine(lines []string) string {
	best := ""
	for _, line := range lines {
		if strings.Contains(line, "Error:") || strings.Contains(line, "Error [") {
			return line
		}
		if errorLine().MatchString(line) || !errorLine().MatchString(best) {
			best = line
		}
	}
	return best
}
