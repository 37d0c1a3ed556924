package digest

import (
	"slices"
	"strings"
)

// complete adds what the generic reader found to what the known tools said, where they leave a gap.
func (g *generic) complete(all *tally, exit int, tested bool) {
	if !tested {
		all.passed.take(g.tests.passed, "")
		all.skipped.take(g.tests.skipped, "")
		all.noTests = all.noTests || g.noTests || g.totals.seen && g.totals.failed == 0 && g.totals.ran <= g.totals.skipped
		all.unnamed = g.totals.ran > g.totals.skipped
	}
	if exit == 0 && len(all.failures) == 0 && (tested || !g.ownsUp()) {
		return
	}
	reports := g.reports()
	if !couldNotStart(exit) && slices.ContainsFunc(all.failures, func(f *failure) bool { return !f.vague }) {
		// TAP's diagnostics may have gone to stderr, far from their results.
		bare := tested && all.runner == "" && !slices.ContainsFunc(all.failures, func(f *failure) bool { return f.tone() != 0 })
		needless := func(f *failure) bool { return !f.lacksCommand() && (!bare || f.tone() < comparing) }
		all.take(&tally{failures: slices.DeleteFunc(reports, needless)}, "")
		return
	}
	foundNothing := all.noTests && all.passed.count == 0 && !all.unnamed && len(all.failures)+len(g.tests.failures) == 0
	if foundNothing && !couldNotStart(exit) && !slices.ContainsFunc(reports, func(f *failure) bool { return f.broken }) {
		return
	}
	all.take(&tally{failures: g.tests.failures, dropped: g.tests.dropped, droppedSum: g.tests.overflow()}, "")
	all.take(&tally{failures: reports, droppedSum: g.loose.overflow()}, "")
	odd := g.odd.lines(g.tests.passed.count)
	switch {
	case len(g.tests.failures) > 0, slices.ContainsFunc(reports, func(f *failure) bool { return f.broken || f.tone() >= comparing }):
	case len(reports) == 0 && all.warnings != nil && !tested:
		all.take(all.warnings, "")
	case len(odd) > 0 && !tested:
		all.add(unexplained(odd))
	case len(reports) == 0:
		all.add(unexplained(g.recent.last(12)))
	}
}

func (f *failure) lacksCommand() bool {
	return f.broken && slices.ContainsFunc(f.details, func(d detail) bool { return strings.HasSuffix(d.text, "not found") })
}

// ownsUp reports a run that says it failed, whatever its exit status.
func (g *generic) ownsUp() bool {
	if g.totals.seen {
		return g.totals.failed > 0
	}
	return len(g.tests.failures) > 0 && !g.allWell
}

// reports returns the reports that name no test: those with values first, then
// the latest. Beside a failed test that is explained, mere errors are left out.
func (g *generic) reports() []*failure {
	explained := slices.ContainsFunc(g.tests.failures, func(f *failure) bool { return len(f.details) > 0 })
	var values, others []*failure
	for _, f := range g.loose.failures {
		if len(f.details) == 0 {
			continue
		}
		lead := max(0, slices.IndexFunc(f.details, func(d detail) bool { return d.tone != 0 }))
		f.name, f.untitled = clip(f.details[lead].text, maxDetail), true
		if f.tone() >= comparing {
			values = append(values, f)
		} else if f.broken || !explained {
			others = append(others, f)
		}
	}
	if len(others) > maxTextLines/2 {
		slices.Reverse(others)
	}
	return append(values, others...)
}

const nameless = "the command failed"

// unexplained stands for a failure that no line owns up to.
func unexplained(lines []string) *failure {
	f := &failure{name: nameless, untitled: true}
	for _, text := range lines {
		if m, _ := shapeOf(text); m != markPass && !isChatter(text) && !strings.HasSuffix(text, "...") {
			f.note(text)
		}
	}
	return f
}
