package lint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/runners/golang"
	"loopgate/gate/digest/scan"
)

type oneLineParser struct {
	result.Tally
	history      *scan.History
	current      *result.Failure
	sourceQuoted bool       // javac has quoted current's line of source
	tableFile    string     // the file that ESLint is listing
	scriptLine   scan.Place // the line that ShellCheck is showing
}

func (p *oneLineParser) Read(l scan.Line) runners.Use {
	if p.current != nil && p.readContinuation(l) {
		return runners.Held
	}
	p.current = nil
	if p.readShellCheck(l.Text) {
		return runners.Taken
	}
	if l.Indent > 0 {
		return p.readTableRow(l.Text)
	}
	p.tableFile = ""
	text, fromMaven := strings.CutPrefix(l.Text, "[ERROR] ")
	if scan.StartsWith(text, "error TS") {
		p.current = p.add("tsc", scan.Place{}, text, true)
		return runners.Held
	}
	at, message, found := scan.CutFinding(strings.TrimPrefix(text, "vet: "))
	if !found {
		return p.readSummary(text)
	}
	if scan.StartsWith(message, "warning", "note") {
		p.addWarning(at, message)
		return runners.Taken
	}
	tool, broken := toolOf(text, at, message)
	if fromMaven {
		tool, broken = "javac", true
	}
	if tool == "" {
		return runners.Unread
	}
	p.current = p.add(tool, at, message, broken)
	return runners.Held
}

// readContinuation reads the lines that explain a finding, and drops its quoted source. It reports whether l is either.
func (p *oneLineParser) readContinuation(l scan.Line) bool {
	text := strings.TrimSpace(strings.TrimPrefix(l.Text, "[ERROR]"))
	switch {
	case scan.StartsWith(text, "symbol: ", "have (", "want (", "required: ", "found: "):
		p.current.AddLine(text)
	case p.Runner == "tsc" && l.Indent > 0 && !scan.IsDecoration(text):
		p.current.AddLine(text)
	case p.Runner == "javac" && !p.sourceQuoted && !scan.StartsWith(l.Text, "["):
		p.sourceQuoted = true // as it is, with no number or added indentation
	case p.Runner == "javac" && text == "^":
	case l.Indent == 0:
		return false
	case scan.StartsWithDigit(text): // a row of a table, unless it is numbered source
		return scan.IsQuotedSource(text)
	}
	return true
}

// isTSFatal reports whether a code is that of a syntax error, a bad option or a project with no files.
func isTSFatal(code int) bool {
	isSyntax := 1000 <= code && code < 1190
	isOption := 5000 <= code && code < 6060
	return isSyntax || isOption || code == 18003
}

// analyserRule ends an analyser's message. A compiler ends its own in an option, as in [-Werror].
var analyserRule = scan.Lazy(` \[[a-zA-Z][\w.,-]{3,}\]$`)

var compiledExtensions = []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".cs", ".swift", ".kt", ".zig", ".rs"}

// toolOf names the tool that a finding is from, or "", and says whether the code could not be parsed or built.
func toolOf(text string, at scan.Place, message string) (tool string, broken bool) {
	text, fromVet := strings.CutPrefix(text, "vet: ")
	_, position, _ := strings.Cut(text, ":")
	afterLine, _ := scan.CutNumber(position, ":")
	hasColumn := scan.StartsWithDigit(afterLine)
	isError := scan.StartsWith(message, "error", "fatal error")
	extension := path.Ext(at.File)
	switch {
	case scan.StartsWith(message, "error TS"):
		return "tsc", isTSFatal(scan.Number(message[len("error TS"):]))
	case extension == ".go" && hasColumn:
		return "go", fromVet || golang.IsCompileError(message)
	case scan.StartsWith(extension, ".py") && isError:
		return "mypy", strings.HasSuffix(message, "[syntax]")
	case hasColumn && hasPythonRule(message):
		return result.Unlisted, isPythonSyntaxError(message)
	case extension == ".java" && isError:
		return "javac", true
	case isError && hasColumn:
		return result.Unlisted, slices.Contains(compiledExtensions, extension) && !analyserRule.Match(message)
	}
	return "", false
}

func (p *oneLineParser) add(tool string, at scan.Place, message string, broken bool) *result.Failure {
	p.Runner, p.Static, p.sourceQuoted = tool, true, false
	f := p.AddFinding(at, message)
	f.Broken = broken
	return f
}

func (p *oneLineParser) addWarning(at scan.Place, message string) {
	if p.Warnings == nil {
		p.Warnings = &result.Tally{}
	}
	p.Runner, p.Static = cmp.Or(p.Runner, result.Unlisted), true
	p.Warnings.AddFinding(at, message)
}

// readShellCheck reads "In a.sh line 3:" and the messages that point into that line. It reports whether text is such a message.
func (p *oneLineParser) readShellCheck(text string) bool {
	if where, found := strings.CutPrefix(text, "In "); found && strings.HasSuffix(text, ":") {
		file, line, _ := strings.Cut(where, " line ")
		p.scriptLine = scan.Place{File: scan.Clip(file, result.MaxDetail), Line: scan.Number(line)}
	}
	if p.scriptLine.Line == 0 || !scan.StartsWith(text, "^-") {
		return false
	}
	p.add("shellcheck", p.scriptLine, strings.TrimLeft(text, "^- "), false)
	return true
}

// readTableRow reads "12:7  error  message  rule" or "12:7 F401 message" below a file's name.
func (p *oneLineParser) readTableRow(text string) runners.Use {
	column, hasLine := scan.CutNumber(text, ":")
	message, hasColumn := scan.CutNumber(column, " ")
	if !hasLine || !hasColumn {
		return runners.Unread
	}
	message = strings.TrimSpace(message)
	if !scan.StartsWith(message, "error ", "warning ", "✖ ") && !hasPythonRule(message) {
		return runners.Unread
	}
	if p.tableFile == "" {
		p.tableFile = scan.Clip(strings.TrimSuffix(p.history.Previous(), ":"), result.MaxDetail)
	}
	at := scan.Place{File: p.tableFile, Line: scan.Number(text)}
	message = strings.Join(strings.Fields(message), " ")
	switch {
	case scan.StartsWith(message, "warning"):
		p.addWarning(at, message)
	case hasPythonRule(message):
		p.add(result.Unlisted, at, message, isPythonSyntaxError(message))
	default:
		p.add("eslint", at, message, strings.Contains(message, "Parsing error"))
	}
	return runners.Taken
}

// readSummary takes a linter's closing count, which the generic reader would take for one more error.
func (p *oneLineParser) readSummary(text string) runners.Use {
	if p.Runner == "" {
		return runners.Unread
	}
	countsProblems := scan.StartsWith(text, "✖ ") && strings.Contains(text, " problem")
	if countsProblems || scan.StartsWith(text, "Found ", "ESLint found too many") {
		return runners.Taken
	}
	return runners.Unread
}

func (p *oneLineParser) End() *result.Tally {
	p.DropDuplicates()
	return &p.Tally
}
