package probe

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"loopgate/state/lazy"

	"github.com/charmbracelet/x/ansi"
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
	// chatter is stack frames, quoted code, and what package managers add to a failure.
	chatter = lazy.Regexp(`^(at |throw |raise |> |npm (error|ERR!) (A complete|Lifecycle|path|workspace|location|command|code \d)|ELIFECYCLE|Node\.js v|[\^~{}\[\]│╭╰─| ]*$)`)
)

func (t *tail) lines() []string {
	t.Lock()
	defer t.Unlock()
	var lines []string
	for line := range strings.Lines(ansi.Strip(string(t.data))) {
		if line = brief(line, maxLine); !chatter().MatchString(line) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

const toldLines = 8

// errors gives the first lines that speak of an error.
func (t *tail) errors() []string {
	found := slices.DeleteFunc(t.lines(), func(line string) bool { return !errorLine().MatchString(line) })
	return found[:min(len(found), toldLines)]
}

// telling gives the lines around the last error, or else the last lines.
func (t *tail) telling() []string {
	lines := t.lines()
	end := len(lines)
	for i, line := range lines {
		if errorLine().MatchString(line) {
			end = min(i+3, len(lines))
		}
	}
	return lines[max(end-toldLines, 0):end]
}

// cause picks the line that best names what went wrong.
func cause(lines []string) string {
	best := ""
	for _, line := range lines {
		named := strings.Contains(line, "Error:") || strings.Contains(line, "Error [")
		if named || errorLine().MatchString(line) || !errorLine().MatchString(best) {
			best = line
		}
		if named {
			break
		}
	}
	return best
}
