package node

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// tapYAML reads the block of diagnostics below a TAP result, a line at a time.
type tapYAML struct {
	open, ended bool
	fromNode    bool // it has Node's duration_ms
	indent      int  // of its "---"
	keyIndent   int
	key         string
	at          scan.Place
}

func (y *tapYAML) read(l scan.Line, point *tapPoint) {
	if l.Indent == y.indent && l.Text == "..." {
		y.open, y.ended = false, true
		if point.failure != nil && y.at.File != "" {
			point.failure.AddPlace(y.at)
		}
		return
	}
	if y.key == "" {
		y.keyIndent = l.Indent
	}
	value, hasKey := l.Text, l.Indent == y.keyIndent && l.Text != ""
	if hasKey {
		value = y.readKey(l.Text, point)
	}
	if point.failure == nil || point.failure.Parent {
		return
	}
	// A bare "expected:" is kept, as the label of the lines below it.
	isLabel := hasKey && y.inComparedValue()
	if value != "" || isLabel {
		y.readValue(point.failure, value, hasKey)
	}
}

// readKey reads "key: value" and returns the value, which is "" if it follows as a block.
func (y *tapYAML) readKey(text string, point *tapPoint) string {
	key, value, _ := strings.Cut(text, ":")
	y.key, value = key, strings.TrimSpace(value)
	switch {
	case key == "duration_ms":
		y.fromNode = true
	case key == "type" && value == "'suite'":
		point.isSuite = true
	}
	if scan.StartsWith(value, "|", ">-") {
		return ""
	}
	return value
}

func (y *tapYAML) inComparedValue() bool { return y.key == "expected" || y.key == "actual" }

// readValue reads one line of the current key's value. HasKey is set for the line that the key is on.
func (y *tapYAML) readValue(f *result.Failure, value string, hasKey bool) {
	switch y.key {
	case "duration_ms", "type", "code", "operator", "source", "signal", "exitCode", "compare", "generatedMessage", "tapCaught",
		"stdio", "cwd", "externalID", "command", "args", "env", "jobId":
	case "failureType":
		f.Parent = value == "'subtestsFailed'"
		f.Broken = value == "'hookFailed'"
	case "stack":
		f.AddFrame("at " + strings.TrimPrefix(value, "at "))
	case "location", "at":
		if at, found := scan.FindPlace("at " + strings.Trim(value, "'")); found && !scan.IsLibraryFrame(value) {
			y.at = at
		}
	case "error", "message":
		if hasKey {
			value = strings.Trim(value, `'"`)
		}
		f.Read(value)
	case "name":
		if value != "'AssertionError'" {
			f.AddLine(strings.Trim(value, "'"))
		}
	default:
		switch {
		case hasKey:
			f.Read(y.key + ": " + value)
		case y.inComparedValue():
			f.ContinueLine(value)
		default:
			f.Read(value)
		}
	}
}
