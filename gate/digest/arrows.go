package digest

import "strings"

// arrowFindings reads rustc, Clippy and Ruff, which print a message and then " --> file:line".
type arrowFindings struct {
	tally
	recent  *recent
	inside  bool
	current *failure
}

func (p *arrowFindings) read(l line) use {
	if where, found := strings.CutPrefix(l.text, "--> "); found {
		return p.begin(where)
	}
	if !p.inside {
		return unread
	}
	label := strings.TrimLeft(l.text, "|=^-_ ")
	switch {
	case l.text == "":
		p.inside, p.current = false, nil
	case p.current == nil || !p.current.broken:
	case containsAny(label, "clippy", "`-D ", "#[deny(") && !strings.Contains(p.current.name, "error[E"):
		p.current.broken = false
	case startsWith(l.text, "| ", "= note: expected") && containsAny(label, "expected", "found"):
		p.current.say(label)
	}
	return held
}

func (p *arrowFindings) begin(where string) use {
	at, found := findPlace("at " + where)
	title := p.recent.previous()
	isRust := startsWith(title, "error")
	switch {
	case !found:
		return unread
	case isRust:
		p.runner = "rustc"
	case hasLintCode(title):
		p.runner = "ruff"
	default:
		p.inside, p.current = true, nil
		return held
	}
	p.static, p.inside, p.current = true, true, p.finding(at, title)
	p.current.broken = isRust || startsWith(title, "invalid-syntax")
	return held
}

func (p *arrowFindings) end() *tally { return p.distinct() }
