package checks

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

const checkSuppressed = "check-suppressed"

// suppression is a comment or an attribute that silences a linter, a type checker or coverage.
type suppression struct {
	text string
	// directive is shared by the suppressions of one sort, such as "noqa".
	directive string
	line      int
	// target is the line of code that it silences. It is nil for the whole file.
	target source.Run
}

var (
	lineDirectives = []string{"nolint", "lint:ignore", "#nosec", "nosec", "noqa", "type: ignore", "type:ignore", "pyright: ignore", "ty: ignore",
		"pylint: disable", "pylint:disable", "pragma: no cover", "@ts-ignore", "@ts-expect-error", "eslint-disable", "biome-ignore", "oxlint-disable",
		"tslint:disable", "deno-lint-ignore", "istanbul ignore", "c8 ignore", "v8 ignore", "nosonar", "nopmd", "checkstyle:off", "revive:disable", "$flowfixme"}
	fileDirectives = []string{"@ts-nocheck", "mypy: ignore-errors", "mypy: disable-error-code", "flake8: noqa", "ruff: noqa", "pylint: skip-file",
		"lint:file-ignore", "pyright: report"}
	allDirectives       = slices.Concat(fileDirectives, lineDirectives)
	silencingAttributes = source.NewPattern("# [ allow/expect (", "# ! [ allow/expect (", "@ SuppressWarnings/SuppressFBWarnings/no_type_check")
)

// suppressions reports the new suppressions of a file: for review where they hide code that was there before.
func suppressions(c *change.Change, f *change.File) {
	for _, part := range []change.Part{f.Product, f.Tests} {
		added := changedSuppressions(part.New)
		if len(added) == 0 {
			continue
		}
		removed, oldLines := change.Counter{}, source.Set{}
		for _, s := range changedSuppressions(part.Old) {
			removed[s.directive]++
		}
		for _, line := range part.Old.Tokens.Lines() {
			oldLines[lineKey(line)] = true
		}
		for _, s := range added {
			switch {
			case removed.Take(s.directive):
			case s.hidesOldCode(f, oldLines):
				c.Review(checkSuppressed, f.Path, s.line, change.Quote(s.text)+" silences a check on code that was there before: fix what it reports")
			default:
				c.Note(checkSuppressed, f.Path, s.line, change.Quote(s.text)+" silences a check on new code")
			}
		}
	}
}

func (s suppression) hidesOldCode(f *change.File, oldLines source.Set) bool {
	if s.target == nil {
		return f.Status != state.Added
	}
	if len(s.target) == 0 || !oldLines[lineKey(s.target)] {
		return false
	}
	// A line that holds the suppression may have changed only by gaining it.
	sharesLine := s.target[0].Line == s.line && len(s.target) > 1
	return sharesLine || !s.target.Changed()
}

// lineKey is a line's key, whatever blocks open or close on it.
func lineKey(line source.Run) string {
	return strings.Trim(strings.TrimPrefix(line.Key(), "{ } "), "{} ,")
}

func changedSuppressions(c *change.Code) []suppression {
	var found []suppression
	for _, comment := range c.Comments {
		if !comment.Changed {
			continue
		}
		if directive := directiveIn(comment.Text); directive != "" {
			found = append(found, suppression{comment.Text, directive, comment.Line, targetOfComment(c, comment, directive)})
		}
	}
	for i, t := range c.Tokens {
		if t.Changed && silencingAttributes.At(c.Tokens, i) {
			found = append(found, suppressionOfAttribute(c, i))
		}
	}
	return found
}

func targetOfComment(c *change.Code, comment source.Token, directive string) source.Run {
	isAtTop := comment.Offset < c.Tokens.At(0).Offset
	isForNextLine := source.ContainsAny(comment.Text, "next-line", "@ts-", "biome-")
	isFileHeader := isAtTop && !isForNextLine
	if isFileHeader || slices.Contains(fileDirectives, directive) {
		return nil
	}
	target := c.Tokens.OnLine(comment.Line)
	if len(target) == 2 && target.Is(0, "{") { // the braces around a comment in JSX
		return c.Tokens.OnLine(comment.Line + 1)
	}
	return target
}

func suppressionOfAttribute(c *change.Code, i int) suppression {
	ts := c.Tokens
	isForWholeFile, end := ts.Is(i+1, "!"), ts.Next(i+1)
	if isForWholeFile || ts.Match(i, "@ ONE (") {
		end = ts.Next(i + 2)
	}
	attribute := ts[i:end]
	s := suppression{text: c.Written(attribute), directive: ts[i].Text, line: ts[i].Line}
	if !isForWholeFile {
		s.target = ts.OnLine(attribute.Last().Line + 1)
	}
	return s
}

// directiveIn returns the directive that starts a comment, or a part of it after a "#". Prose that mentions one has none.
func directiveIn(comment string) string {
	const maxLength = 200
	for part := range strings.SplitSeq(strings.ToLower(comment[:min(len(comment), maxLength)]), "#") {
		part = strings.TrimLeft(part, "/* \t")
		for _, directive := range allDirectives {
			if strings.HasPrefix(part, directive) {
				return directive
			}
		}
	}
	return ""
}

var blindCast = source.NewPattern("as any/never")

// blindCasts finds a line of TypeScript that changed only by gaining a cast which turns the type check off.
func blindCasts(c *change.Change, f *change.File) {
	code := f.Product.New
	if code.Language != source.JS || !blindCast.In(code.Tokens) {
		return
	}
	removed := source.Set{}
	for _, line := range f.Product.Old.Tokens.Lines() {
		if line.Changed() && !blindCast.In(line) {
			removed[keyWithoutCasts(line)] = true
		}
	}
	for _, line := range code.Tokens.Lines() {
		if line.Changed() && blindCast.In(line) && removed[keyWithoutCasts(line)] {
			c.Review(checkSuppressed, f.Path, line.Line(), code.Quote(line)+" casts the type check away on code that was there before: fix what it reports")
		}
	}
}

// keyWithoutCasts also leaves out parentheses, which a cast may need.
func keyWithoutCasts(line source.Run) string {
	var kept source.Run
	for i, t := range line {
		isInCast := blindCast.At(line, i) || blindCast.At(line, i-1)
		if !isInCast && !line.Is(i, "(", ")") {
			kept = append(kept, t)
		}
	}
	return lineKey(kept)
}
