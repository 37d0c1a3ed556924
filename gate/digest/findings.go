package digest

import (
	"cmp"
	"path"
	"strings"
)

// lineFindings reads compilers and linters that print a finding on one line:
// go vet, tsc, mypy, flake8, gcc, javac and their like, and ESLint's table.
type lineFindings struct {
	tally
	recent  *recent
	table   string // the file that ESLint is listing
	current *failure
}

func (p *lineFindings) read(l line) use {
	if p.current != nil && p.continues(l) {
		return held
	}
	p.current = nil
	if l.indent > 0 {
		return p.row(l)
	}
	p.table = ""
	text := strings.TrimPrefix(l.text, "[ERROR] ")
	if startsWith(text, "error TS") {
		p.found("tsc", place{}, text).broken = true
		return held
	}
	at, message, found := cutFinding(strings.TrimPrefix(text, "vet: "))
	if !found {
		return p.summary(text)
	}
	if startsWith(message, "warning", "note") {
		p.warn(at, message)
		return taken
	}
	tool, broken := toolOf(text, at, message)
	if text != l.text {
		tool, broken = "javac", true
	}
	if tool == "" {
		return unread
	}
	p.found(tool, at, message).broken = broken
	return held
}

// continues reads the lines that explain a finding, and drops its quoted source.
func (p *lineFindings) continues(l line) bool {
	text := strings.TrimSpace(strings.TrimPrefix(l.text, "[ERROR]"))
	switch {
	case startsWith(text, "symbol: ", "have (", "want (", "required: ", "found: "), p.runner == "tsc" && l.indent > 0 && !isDecoration(text):
		p.current.say(text)
	case l.indent == 0 || isDigit(text[0]) && !isQuotedSource(text):
		return false
	}
	return true
}

var (
	lintCode  = lazy(`^[A-Z]{1,5}\d{3,4}\b|^invalid-syntax|^SyntaxError`)
	tscSyntax = lazy(`^error TS(?:1[01]\d\d|[56]0[0-5]\d|18003):`)
)

// toolOf names the tool that a finding is from, and says whether the code could not be read or built.
func toolOf(text string, at place, message string) (tool string, broken bool) {
	isError := startsWith(message, "error", "fatal error")
	_, afterLine, _ := strings.Cut(text, at.String()[len(at.file):]+":")
	hasColumn := digits(afterLine) > 0
	switch extension := path.Ext(at.file); {
	case startsWith(message, "error TS"):
		return "tsc", tscSyntax.has(message) && !startsWith(message, "error TS5055")
	case extension == ".go" && hasColumn:
		return "go", startsWith(text, "vet: ") || isGoCompileError(message)
	case startsWith(extension, ".py") && isError:
		return "mypy", strings.HasSuffix(message, "[syntax]")
	case hasColumn && lintCode.has(message):
		return unlisted, startsWith(message, "E999", "invalid-syntax", "SyntaxError")
	case extension == ".java" && isError:
		return "javac", true
	case isError && hasColumn:
		return unlisted, strings.Contains(" .c .h .cc .cpp .cxx .hpp .m .cs .swift .kt .zig .rs ", " "+extension+" ")
	}
	return "", false
}

func (p *lineFindings) found(tool string, at place, message string) *failure {
	p.runner, p.static = tool, true
	p.current = p.finding(at, message)
	return p.current
}

// row reads "12:7  error  message  rule" below a file's name.
func (p *lineFindings) row(l line) use {
	column, found := numbered(l.text, ":")
	if !found {
		return unread
	}
	message, found := numbered(column, " ")
	if message = strings.TrimSpace(message); !found || !startsWith(message, "error ", "warning ", "✖ ") {
		return unread
	}
	if p.table == "" {
		p.table = clip(p.recent.previous(), maxDetail)
	}
	at, message := place{p.table, number(l.text)}, strings.Join(strings.Fields(message), " ")
	if startsWith(message, "warning") {
		p.warn(at, message)
	} else {
		p.found("eslint", at, message).broken = strings.Contains(message, "Parsing error")
		p.current = nil
	}
	return taken
}

func (p *lineFindings) warn(at place, message string) {
	if p.warnings == nil {
		p.warnings = &tally{}
	}
	p.runner, p.static = cmp.Or(p.runner, unlisted), true
	p.warnings.finding(at, message)
}

func (p *lineFindings) summary(text string) use {
	if p.runner != "" && (startsWith(text, "✖ ") && strings.Contains(text, " problem") || startsWith(text, "Found ", "ESLint found too many")) {
		return taken
	}
	return unread
}

func (p *lineFindings) end() *tally { return p.distinct() }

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
	case lintCode.has(title):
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
