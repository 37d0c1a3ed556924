package lint

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

type rustcParser struct {
	result.Tally
	history   *scan.History
	inSnippet bool            // below the arrow, up to a blank line
	current   *result.Failure // nil for a warning
}

func (p *rustcParser) Read(l scan.Line) runners.Use {
	if where, found := strings.CutPrefix(l.Text, "--> "); found {
		return p.readArrow(where)
	}
	if !p.inSnippet {
		return runners.Unread
	}
	label := strings.TrimLeft(l.Text, "|=^-_ ")
	switch {
	case l.Text == "":
		p.inSnippet, p.current = false, nil
	case p.current == nil || !p.current.Broken:
	case scan.Contains(label, "clippy", "`-D ", "#[deny(") && !strings.Contains(p.current.Name, "error[E"):
		p.current.Broken = false // a lint that was made an error; the code compiles
	case scan.StartsWith(l.Text, "| ", "= note: expected") && scan.Contains(label, "expected", "found"):
		p.current.AddLine(label)
	}
	return runners.Held
}

// readArrow begins a finding, whose message was the line before.
func (p *rustcParser) readArrow(where string) runners.Use {
	at, found := scan.FindPlace("at " + where)
	if !found {
		return runners.Unread
	}
	p.inSnippet, p.current = true, nil
	message := p.history.Previous()
	switch {
	case scan.StartsWith(message, "error"):
		p.Runner = "rustc"
	case hasPythonRule(message):
		p.Runner = "ruff"
	default:
		return runners.Held
	}
	p.Static = true
	p.current = p.AddFinding(at, message)
	p.current.Broken = scan.StartsWith(message, "error", "invalid-syntax")
	return runners.Held
}

func (p *rustcParser) End() *result.Tally {
	p.DropDuplicates()
	return &p.Tally
}
