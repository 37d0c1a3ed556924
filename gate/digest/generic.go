package digest

import (
	"slices"
	"strings"
)

const (
	// contextLines is how far a failure's report is followed past its last telling line.
	contextLines = 6
	// maxScrutiny is how many telling lines are matched against patterns.
	maxScrutiny = 5000
)

// generic reads the lines of tools that have no parser. It finds tests by the
// usual shapes, and the rest by telling words and the lines around them.
type generic struct {
	recent *recent
	tests  tally
	loose  tally // reports that name no test
	open   *failure
	named  bool // open is a test's
	quiet  int  // lines since the last telling one
	before []string

	totals   totals
	noTests  bool
	allWell  bool
	examined int
	upToDate bool // Gradle found that the tests need not run again
}

func (g *generic) read(l line) {
	if l.text == "" || isChatter(l.text) {
		return
	}
	g.upToDate = g.upToDate || strings.HasSuffix(l.text, ":test UP-TO-DATE")
	m, name := shapeOf(l.text)
	switch m {
	case markPass:
		g.tests.passed.add(name)
		g.open, g.before = nil, g.before[:0]
	case markSkip:
		g.tests.skipped.add(name)
		g.open, g.before = nil, g.before[:0]
	case markFail:
		g.failed(name, l.text)
	default:
		g.other(l)
	}
}

// failed begins a test's report, or goes on with it where a runner names the test again.
func (g *generic) failed(name, text string) {
	name = join(name)
	recent := g.tests.failures[:min(len(g.tests.failures), maxFullFailures)]
	if i := slices.IndexFunc(recent, func(f *failure) bool { return f.name == name }); i >= 0 {
		g.open = recent[i]
	} else {
		g.open = g.tests.fail("", name)
	}
	g.named, g.quiet, g.allWell, g.before = true, 0, false, g.before[:0]
	if _, message, _ := strings.Cut(untimed(text), name); strings.Trim(message, " .:[]FAILED") != "" {
		g.open.say(strings.TrimLeft(message, " :-"))
	}
}

func (g *generic) other(l line) {
	words := wordsIn(l.text)
	if g.closing(l.text, words) {
		g.open = nil
		return
	}
	if words == 0 {
		g.context(l)
		return
	}
	g.quiet = 0
	if g.open == nil {
		g.open, g.named = g.loose.add(&failure{}), false
		for _, text := range g.before {
			g.open.note(text)
		}
		g.before = g.before[:0]
	}
	noteNodeCrash(g.open, l.text)
	if g.examined++; g.examined < maxScrutiny && !g.named && isBreakage(l.text) {
		g.open.broken = true
	}
}

// context reads a line with no telling word, which matters only near one that has.
func (g *generic) context(l line) {
	if g.open == nil {
		if len(g.before) == 2 {
			g.before = append(g.before[:0], g.before[1])
		}
		g.before = append(g.before, l.text)
		return
	}
	if l.indent == 0 && !startsWith(l.text, "+", "-", "<", ">") {
		g.quiet++
	}
	if g.quiet > contextLines {
		g.open = nil
		return
	}
	noteNodeCrash(g.open, l.text)
}

// closing reads the lines in which a runner sums up.
func (g *generic) closing(text string, words tone) bool {
	if len(text) > 160 {
		return false
	}
	if startsWith(text, "No test", "no test", "No spec", "Error: No test", "Couldn't find any files to test", "✘ Couldn't find any") {
		g.noTests = true
		return true
	}
	if startsWith(text, "All tests passed", "all tests passed", "All tests successful", "All checks passed", "OK (") {
		g.allWell = true
		return true
	}
	if words&alarming == 0 || g.examined >= maxScrutiny {
		return false
	}
	t := totalsOf(text)
	if t.seen {
		g.totals = t
		g.examined++
	}
	return t.seen
}

// complete adds what the generic reader found to what the known tools said, where they leave a gap.
func (g *generic) complete(all *tally, exit int, tested bool) {
	if !tested {
		all.passed.take(g.tests.passed, "")
		all.skipped.take(g.tests.skipped, "")
		all.noTests = all.noTests || g.noTests || g.totals.seen && g.totals.failed == 0 && g.totals.ran <= g.totals.skipped
		all.unnamed = g.totals.ran > g.totals.skipped
	}
	explained := slices.ContainsFunc(all.failures, func(f *failure) bool { return !f.vague })
	if explained && !couldNotStart(exit) || exit == 0 && len(all.failures) == 0 && (tested || !g.ownsUp()) {
		return
	}
	all.take(&tally{failures: g.tests.failures, dropped: g.tests.dropped, droppedSum: g.tests.overflow()}, "")
	reports := g.reports()
	if all.noTests && all.passed.count == 0 && !all.unnamed && len(all.failures) == 0 && !couldNotStart(exit) &&
		!slices.ContainsFunc(reports, func(f *failure) bool { return f.broken }) {
		return
	}
	all.take(&tally{failures: reports, dropped: g.loose.dropped, droppedSum: g.loose.overflow()}, "")
	switch {
	case len(reports)+len(g.tests.failures) > 0:
	case all.warnings != nil && !tested:
		all.take(all.warnings, "")
	default:
		all.add(g.lastWords())
	}
}

// ownsUp reports a run that says it failed, whatever its exit status.
func (g *generic) ownsUp() bool {
	if g.totals.seen {
		return g.totals.failed > 0
	}
	return len(g.tests.failures) > 0 && !g.allWell
}

// reports returns the reports that name no test, the most telling first.
func (g *generic) reports() []*failure {
	reports := slices.DeleteFunc(slices.Clone(g.loose.failures), func(f *failure) bool { return len(f.details) == 0 })
	weight := make(map[*failure]int, len(reports))
	for _, f := range reports {
		lead := max(0, slices.IndexFunc(f.details, func(d detail) bool { return d.key }))
		f.name, f.untitled = f.details[lead].text, true
		for _, d := range f.details {
			weight[f] |= int(wordsIn(d.text))
		}
	}
	slices.SortStableFunc(reports, func(a, b *failure) int { return weight[b] - weight[a] })
	return reports
}

// lastWords is the end of the output, for a failure that nothing explains.
func (g *generic) lastWords() *failure {
	f := &failure{name: "the command failed"}
	for _, text := range g.recent.last(12) {
		if m, _ := shapeOf(text); m != markPass && !isChatter(text) {
			f.note(text)
		}
	}
	return f
}

// isChatter reports what make and package managers say about the command that they ran.
func isChatter(text string) bool {
	if startsWith(text, "make") {
		return containsAny(text, "ing directory", "] Error ")
	}
	if rest, found := cutAny(text, "npm error", "npm ERR!", "npm warn", "npm notice"); found {
		return !containsAny(rest, "issing script", "enoent Could not", "could not determine executable", "canceled due to missing")
	}
	return startsWith(text, "ELIFECYCLE", "error Command failed with exit code", "info Visit https://yarnpkg")
}

var breakage = lazy(`(?:command not found|: not found|: Permission denied)$|^(?:\S*/)?(?:ba|da|z)?sh: .*(?:No such file|[Cc]an(?:no|')t open)|` +
	`can't open file|^Could not find '|Could not open input file|No such file or directory -- |Can't open perl script|` +
	`[Mm]issing script|ERR_PNPM_|Command ".*" not found|Couldn't find a script|enoent Could not|could not determine executable|canceled due to missing|` +
	`No rule to make target|no makefile found|missing separator|^make.*: No such file or directory|` +
	`\b(?:Syntax|Import|ModuleNotFound|Indentation|Load|Parse)Error\b|[Ss]yntax error|Parse error|No module named|Cannot find (?:module|package)|` +
	`error occurred while loading|cannot load such file|Can't locate \S+ in @INC|[Cc]ompilation (?:failed|aborted|error)|undefined reference to|` +
	`^go: (?:cannot find|go\.mod|errors parsing|unknown|updates to go)|does not contain main module|could not find .Cargo\.toml|failed to (?:parse|load) manifest|` +
	`(?:[Uu]nknown|[Uu]nrecognized|[Ii]nvalid|bad) (?:option|argument|command|flag|config)|unexpected argument|flag provided but not defined|` +
	`couldn't find (?:an? )?(?:eslint\.)?config|[Ff]ailed to (?:load config|parse)|Validation Error|CMake Error|Could not find or load main class`)

// isBreakage reports a line which says that the check could not run.
func isBreakage(text string) bool { return breakage.has(text[:min(len(text), maxDetail)]) }
