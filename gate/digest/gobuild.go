package digest

import "strings"

// goBuild reads the errors of the Go compiler, which follow a "# package" line.
type goBuild struct {
	errors  tally
	heading bool // the lines so far follow a heading
	current *failure
	unbuilt string
	unknown tally // what followed a heading and was not understood, such as a linker's error
}

func (b *goBuild) read(l line) use {
	if rest, found := strings.CutPrefix(l.full, "# "); found {
		b.current = nil
		b.heading = !strings.Contains(rest, " ") || strings.HasSuffix(rest, "]")
		return unread
	}
	if !b.heading && !strings.Contains(l.full, ": no non-test Go files in ") {
		return unread
	}
	if b.current != nil && l.indent > 0 {
		b.current.say(l.text)
		return held
	}
	text := strings.TrimPrefix(l.full, "vet: ")
	if _, covered, found := strings.Cut(text, " cover: "); found && isDigit(text[0]) { // the cover tool parses a file first
		_, text, _ = strings.Cut(covered, ": ")
	}
	at, message, found := cutFinding(text)
	switch {
	case found && message == "too many errors":
	case found && strings.HasSuffix(at.file, ".go"):
		b.current = b.errors.finding(at, message)
		b.current.broken = b.current.broken || startsWith(l.full, "vet: ") || isGoCompileError(message)
	case startsWith(l.full, "package ", "pattern ", "stat ", "no Go files", "found packages ", "no required module"),
		strings.Contains(l.full, "no non-test Go files"):
		b.current = b.errors.finding(place{}, l.full)
		b.current.broken = true
	default:
		if b.current == nil && !startsWith(l.full, "FAIL", "ok ") {
			b.unknown.finding(place{}, l.full)
		}
		b.heading, b.current = false, nil
		return unread
	}
	return held
}

// failed notes a package that go test could not build.
func (b *goBuild) failed(pkg string) { b.unbuilt = strings.Clone(pkg) }

func (b *goBuild) report(t *tally) {
	if b.unbuilt != "" {
		b.errors.take(&b.unknown, "")
	}
	if b.unbuilt != "" && len(b.errors.failures) == 0 {
		t.add(&failure{name: b.unbuilt + " could not be built", broken: true, vague: true})
	}
	for _, f := range b.errors.failures {
		f.broken = f.broken || b.unbuilt != ""
	}
	if t.runner == "" && len(b.errors.failures) > 0 {
		t.runner, t.static = "go", true
	}
	t.take(b.errors.distinct(), "")
}

var goCompileError = lazy(`^(?:undefined: |syntax error|expected |cannot |invalid |missing |too many |not enough |unknown field |` +
	`assignment mismatch|declared and not used|could not import|package .* is not in|no required module|import cycle|non-boolean|` +
	`illegal |string (?:literal )?not terminated|newline in string|use of |duplicate |multiple-value|no new variables|non-name)|` +
	` undefined \(type | redeclared| already declared|imported (?:as \S+ )?and not used|\) (?:is not|used as value)|\(typecheck\)$`)

// isGoCompileError tells code that does not compile from a finding of go vet or a linter.
func isGoCompileError(message string) bool {
	linted := strings.HasSuffix(message, ")") && linterSuffix.has(message) && !strings.HasSuffix(message, "(typecheck)")
	return !linted && goCompileError.has(message)
}

var linterSuffix = lazy(` \(\w+\)$`)
