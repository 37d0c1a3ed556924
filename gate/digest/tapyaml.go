package digest

import "strings"

// tapYAML reads the block of diagnostics below a TAP result.
type tapYAML struct {
	open   bool
	seen   bool
	timed  bool // it has Node's duration_ms
	indent int
	margin int // of its keys
	key    string
	at     place
}

func (y *tapYAML) read(l line, p *tapPoint) {
	if l.indent == y.indent && l.text == "..." {
		y.open, y.seen = false, true
		if p.failure != nil && y.at.file != "" {
			p.failure.at(y.at)
		}
		return
	}
	value := l.text
	if y.key == "" {
		y.margin = l.indent
	}
	top := l.indent == y.margin && l.text != ""
	if top {
		y.key, value, _ = strings.Cut(l.text, ":")
		value = strings.TrimSpace(value)
		y.timed = y.timed || y.key == "duration_ms"
		p.isSuite = p.isSuite || y.key == "type" && value == "'suite'"
	}
	if top && startsWith(value, "|", ">-") {
		value = ""
	}
	if p.failure != nil && !p.failure.parent && (value != "" || top && y.isValue()) {
		y.field(p.failure, value, top)
	}
}

func (y *tapYAML) isValue() bool { return y.key == "expected" || y.key == "actual" }

func (y *tapYAML) field(f *failure, value string, top bool) {
	switch y.key {
	case "duration_ms", "type", "code", "operator", "source", "signal", "exitCode", "compare", "generatedMessage", "tapCaught",
		"stdio", "cwd", "externalID", "command", "args", "env", "jobId":
	case "failureType":
		f.parent = value == "'subtestsFailed'"
		f.broken = value == "'hookFailed'"
	case "stack":
		f.frame("at " + strings.TrimPrefix(value, "at "))
	case "location", "at":
		if at, found := findPlace("at " + strings.Trim(value, "'")); found && !isForeign(value) {
			y.at = at
		}
	case "error", "message":
		if top {
			value = strings.Trim(value, `'"`)
		}
		f.note(value)
	case "name":
		if value != "'AssertionError'" {
			f.say(strings.Trim(value, "'"))
		}
	default:
		switch {
		case top:
			f.note(y.key + ": " + value)
		case y.isValue():
			f.sum += steadyHash(value)
			f.extend(value)
		default:
			f.note(value)
		}
	}
}
