package digest

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// lineFindings reads compilers and linters that print a finding on one line:
// go vet, tsc, mypy, flake8, gcc, javac and their like, and ESLint's table.
type lineFindings struct {
	tally
	recent  *recent
	table   string // the file that ESLint is listing
	current *failure
	quoted  int
	script  place // the line that ShellCheck is showing
}

func (p *lineFindings) read(l line) use {
	if p.current != nil && p.continues(l) {
		return held
	}
	p.current = nil
	if p.shellcheck(l.text) {
		return taken
	}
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
	case p.runner == "javac" && p.quoted == 0 && !startsWith(l.text, "["):
		p.quoted++ // javac quotes a line of source as it is
	case p.runner == "javac" && text == "^":
	case l.indent == 0 || digits(text) > 0 && !isQuotedSource(text):
		return false
	}
	return true
}

// hasLintCode reports a message that starts with a rule such as F401.
func hasLintCode(message string) bool {
	rest := strings.TrimLeft(message, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return len(rest) < len(message) && digits(rest) >= 3 || startsWith(message, "invalid-syntax", "SyntaxError")
}

func isLintBreakage(message string) bool {
	return startsWith(message, "E999", "invalid-syntax", "SyntaxError")
}

// isTSBreakage reports the codes of syntax errors, bad options and a project with no files.
func isTSBreakage(code int) bool {
	return 1000 <= code && code < 1190 || 5000 <= code && code < 6060 || code == 18003
}

// namesRule matches an analyser's message. A compiler ends its own in an option, as in [-Werror].
var namesRule = lazy(` \[[a-zA-Z][\w.,-]{3,}\]$`)

var compiled = []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".cs", ".swift", ".kt", ".zig", ".rs"}

// toolOf names the tool that a finding is from, and says whether the code could not be read or built.
func toolOf(text string, at place, message string) (tool string, broken bool) {
	isError := startsWith(message, "error", "fatal error")
	_, position, _ := strings.Cut(strings.TrimPrefix(text, "vet: "), ":")
	afterLine, _ := numbered(position, ":")
	hasColumn := digits(afterLine) > 0
	switch extension := path.Ext(at.file); {
	case startsWith(message, "error TS"):
		return "tsc", isTSBreakage(number(message[len("error TS"):]))
	case extension == ".go" && hasColumn:
		return "go", startsWith(text, "vet: ") || isGoCompileError(message)
	case startsWith(extension, ".py") && isError:
		return "mypy", strings.HasSuffix(message, "[syntax]")
	case hasColumn && hasLintCode(message):
		return unlisted, isLintBreakage(message)
	case extension == ".java" && isError:
		return "javac", true
	case isError && hasColumn:
		return unlisted, slices.Contains(compiled, extension) && !namesRule.has(message)
	}
	return "", false
}

func (p *lineFindings) found(tool string, at place, message string) *failure {
	p.runner, p.static, p.quoted = tool, true, 0
	p.current = p.finding(at, message)
	return p.current
}

// shellcheck reads "In a.sh line 3:", and the messages that point into that line.
func (p *lineFindings) shellcheck(text string) bool {
	if file, found := strings.CutPrefix(text, "In "); found && strings.HasSuffix(text, ":") {
		file, at, _ := strings.Cut(file, " line ")
		p.script = place{clip(file, maxDetail), number(at)}
	}
	if p.script.line == 0 || !startsWith(text, "^-") {
		return false
	}
	p.found("shellcheck", p.script, strings.TrimLeft(text, "^- "))
	p.current = nil
	return true
}

// row reads "12:7  error  message  rule" or "12:7 F401 message" below a file's name.
func (p *lineFindings) row(l line) use {
	column, found := numbered(l.text, ":")
	if !found {
		return unread
	}
	message, found := numbered(column, " ")
	message = strings.TrimSpace(message)
	if !found || !startsWith(message, "error ", "warning ", "✖ ") && !hasLintCode(message) {
		return unread
	}
	if p.table == "" {
		p.table = clip(strings.TrimSuffix(p.recent.previous(), ":"), maxDetail)
	}
	at, message := place{p.table, number(l.text)}, strings.Join(strings.Fields(message), " ")
	switch {
	case startsWith(message, "warning"):
		p.warn(at, message)
	case hasLintCode(message):
		p.found(unlisted, at, message).broken = isLintBreakage(message)
	default:
		p.found("eslint", at, message).broken = strings.Contains(message, "Parsing error")
	}
	p.current = nil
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
