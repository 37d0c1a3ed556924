package audit

import (
	"slices"
	"sort"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// suppression is a comment or attribute that silences a linter, a type checker or coverage.
type suppression struct {
	text, name string
	line       int32
	// target is the code that it silences. It is nil for the whole file.
	target tokens
}

var (
	lineSilencers = []string{"nolint", "lint:ignore", "#nosec", "nosec", "noqa", "type: ignore", "type:ignore", "pyright: ignore", "ty: ignore",
		"pylint: disable", "pylint:disable", "pragma: no cover", "@ts-ignore", "@ts-expect-error", "eslint-disable", "biome-ignore", "oxlint-disable",
		"tslint:disable", "deno-lint-ignore", "istanbul ignore", "c8 ignore", "v8 ignore", "nosonar", "nopmd", "checkstyle:off", "revive:disable", "$flowfixme"}
	fileSilencers = []string{"@ts-nocheck", "mypy: ignore-errors", "mypy: disable-error-code", "flake8: noqa", "ruff: noqa", "pylint: skip-file",
		"lint:file-ignore", "pyright: report"}
	silencingAttributes = phrasesOf("# [ allow/expect (", "# ! [ allow/expect (", "@ SuppressWarnings/SuppressFBWarnings/no_type_check")
)

func (a *audit) suppressions(f *file) {
	for _, part := range []versions{f.product, f.tests} {
		added := part.new.suppressions()
		if len(added) == 0 {
			continue
		}
		before, lines := bag{}, set{}
		for _, old := range part.old.suppressions() {
			before[old.name]++
		}
		for rest := part.old.tokens; len(rest) > 0; {
			line := lineAt(rest, rest[0].line)
			lines[line.spelt()], rest = true, rest[len(line):]
		}
		for _, s := range added {
			if before.take(s.name) {
				continue
			}
			hidesOld := f.Status != state.Added && s.target == nil || len(s.target) > 0 && lines[s.target.spelt()] && (!s.target.changed() || s.sharesLine())
			if hidesOld {
				a.review(checkSuppressed, f.Path, int(s.line), quote(s.text)+" silences a check on code that was there before: fix what it reports")
			} else {
				a.report(false, checkSuppressed, f.Path, int(s.line), quote(s.text)+" silences a check on new code")
			}
		}
	}
}

var blindCasts = phrasesOf("as any/never")

// casts finds a line of TypeScript that changed only by gaining a cast which turns the type check off.
func (a *audit) casts(f *file) {
	c := f.product.new
	if c.lang != source.JS || !blindCasts.in(c.tokens) {
		return
	}
	removed := set{}
	for rest := f.product.old.tokens; len(rest) > 0; {
		line := lineAt(rest, rest[0].line)
		if rest = rest[len(line):]; line.changed() && !blindCasts.in(line) {
			removed[line.uncast()] = true
		}
	}
	for rest := c.tokens; len(rest) > 0; {
		line := lineAt(rest, rest[0].line)
		if rest = rest[len(line):]; line.changed() && blindCasts.in(line) && removed[line.uncast()] {
			a.review(checkSuppressed, f.Path, line.line(), c.show(line)+" casts the type check away on code that was there before: fix what it reports")
		}
	}
}

// uncast spells a line without its blind casts and the parentheses that they need.
func (ts tokens) uncast() string {
	var kept tokens
	for i, t := range ts {
		if !ts.is(i, "(", ")") && !blindCasts.at(ts, i) && !blindCasts.at(ts, i-1) {
			kept = append(kept, t)
		}
	}
	return kept.spelt()
}

// sharesLine reports whether the target's line may have changed only by gaining the suppression.
func (s suppression) sharesLine() bool { return s.target[0].line == s.line && len(s.target) > 1 }

// spelt is a line's key, whatever blocks open or close on it.
func (ts tokens) spelt() string { return strings.Trim(strings.TrimPrefix(ts.key(), "{ } "), "{} ,") }

// lineAt returns the tokens of the first line, from the given one on, that has any.
func lineAt(ts tokens, line int32) tokens {
	ts = ts[sort.Search(len(ts), func(i int) bool { return ts[i].line >= line }):]
	return ts[:sort.Search(len(ts), func(i int) bool { return ts[i].line > ts[0].line })]
}

// suppressions lists those on changed lines.
func (c *code) suppressions() []suppression {
	var found []suppression
	for _, comment := range c.comments {
		if !comment.changed {
			continue
		}
		if name := silencerIn(comment.text); name != "" {
			s := suppression{text: comment.text, name: name, line: comment.line, target: lineAt(c.tokens, comment.line)}
			if len(s.target) == 2 && s.target.is(0, "{") { // a comment in JSX
				s.target = lineAt(c.tokens, comment.line+1)
			}
			if slices.Contains(fileSilencers, name) || comment.offset < c.tokens.at(0).offset && !containsAny(comment.text, "next-line", "@ts-", "biome-") {
				s.target = nil
			}
			found = append(found, s)
		}
	}
	for i, t := range c.tokens {
		if !t.changed || t.kind != source.Operator || !silencingAttributes.at(c.tokens, i) {
			continue
		}
		whole := c.tokens.is(i+1, "!")
		end := c.tokens.next(i + 1)
		if whole || t.text == "@" && c.tokens.is(i+2, "(") {
			end = c.tokens.next(i + 2)
		}
		last := c.tokens[end-1]
		s := suppression{text: c.text[t.offset:last.end], name: t.text, line: t.line}
		if !whole {
			s.target = lineAt(c.tokens, last.line+1)
		}
		found = append(found, s)
	}
	return found
}

// silencerIn returns the directive that starts a comment, or a later part of it. Prose that mentions one has none.
func silencerIn(comment string) string {
	for part := range strings.SplitSeq(strings.ToLower(comment[:min(len(comment), 200)]), "#") {
		part = strings.TrimLeft(part, "/* \t")
		for _, names := range [][]string{fileSilencers, lineSilencers} {
			if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(part, name) }); i >= 0 {
				return names[i]
			}
		}
	}
	return ""
}
