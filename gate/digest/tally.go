package digest

import (
	"cmp"
	"strings"

	"loopgate/state"
)

// Caps that keep memory bounded. Past them, tests are still counted and
// failures still reach the fingerprint.
const (
	maxNames        = 200_000
	maxNameBytes    = 16 << 20
	maxName         = 600
	maxFailures     = 10_000
	maxFullFailures = 100
	maxDepth        = 32
)

// names is a bounded list of tests.
type names struct {
	list  []string
	count int
	bytes int
}

func (n *names) add(parts ...string) {
	n.count++
	if n.full() {
		return
	}
	name := join(parts...)
	n.list, n.bytes = append(n.list, name), n.bytes+len(name)
}

func (n *names) full() bool { return len(n.list) >= maxNames || n.bytes >= maxNameBytes }

// take adds the tests of other, below prefix.
func (n *names) take(other names, prefix string) {
	for _, name := range other.list {
		n.add(prefix, name)
	}
	n.count += other.count - len(other.list)
}

// atLeast raises the count to a runner's own, which includes tests that it did not name.
func (n *names) atLeast(count int) { n.count = max(n.count, count) }

// join makes a test's name of the parts that are not empty.
func join(parts ...string) string {
	name := ""
	for _, part := range parts {
		if name != "" && part != "" {
			name += state.NameSeparator + part
		} else if part != "" {
			name = part
		}
	}
	return clip(name, maxName)
}

// parentOf drops the last part of a name.
func parentOf(name string) string {
	return name[:max(0, strings.LastIndex(name, state.NameSeparator))]
}

// split turns a runner's own separator into ours.
func split(name, separator string) string {
	return strings.ReplaceAll(name, separator, state.NameSeparator)
}

// tally is what one parser found.
type tally struct {
	runner string // set once the tool is recognised
	static bool   // a compiler or linter, which runs no tests

	passed, skipped names
	failures        []*failure
	last            *failure // the latest failure past the cap
	dropped         int
	droppedSum      uint64
	warnings        *tally // findings that count only when nothing else explains a failure

	unnamed  bool // tests passed, and the runner did not say how many
	noTests  bool // the runner said that it found no test
	cutShort bool
	unsummed bool // it may have run every test, but printed nothing that shows it
	filtered int  // tests that a filter left out
	crashers []crasher
}

// add records a failure, which the caller may go on filling until it adds the next.
func (t *tally) add(f *failure) *failure {
	if len(t.failures) >= maxFullFailures {
		f.shrink()
	}
	if len(t.failures) < maxFailures {
		t.failures = append(t.failures, f)
		return f
	}
	if t.last != nil {
		t.droppedSum += t.last.hash()
	}
	t.last = f
	t.dropped++
	return f
}

// fail records a failed test. Its title is the name as the runner printed it.
func (t *tally) fail(title string, parts ...string) *failure {
	return t.add(&failure{name: join(parts...), title: clip(title, maxName), test: true})
}

// breakage records something that could not run.
func (t *tally) breakage(name string) *failure {
	return t.add(&failure{name: join(name), broken: true})
}

// unfinished records that a runner stopped before its summary.
func (t *tally) unfinished() {
	t.cutShort = true
	t.add(&failure{name: t.runner + " stopped before the end of its run", vague: true, interrupted: true})
}

// counted makes sure that failures which a summary counts are not lost for want of details.
func (t *tally) counted(failed int, summary string) {
	if failed > 0 && len(t.failures) == 0 {
		t.add(&failure{name: join(untimed(summary)), vague: true})
	}
}

// take adds what other found, naming its tests below prefix.
func (t *tally) take(other *tally, prefix string) {
	t.passed.take(other.passed, prefix)
	t.skipped.take(other.skipped, prefix)
	for _, f := range other.failures {
		if f.test {
			f.name = join(prefix, f.name)
		}
		t.add(f)
	}
	t.dropped += other.dropped
	t.warnings = cmp.Or(t.warnings, other.warnings)
	t.droppedSum += other.overflow()
	t.unnamed = t.unnamed || other.unnamed
	t.noTests = t.noTests || other.noTests
	t.cutShort = t.cutShort || other.cutShort
	t.unsummed = t.unsummed || other.unsummed
	t.filtered += other.filtered
	t.crashers = append(t.crashers, other.crashers...)
}

func (t *tally) overflow() uint64 {
	if t.last == nil {
		return t.droppedSum
	}
	return t.droppedSum + t.last.hash()
}

func (t *tally) end() *tally { return t }

// outline follows suites that are shown by indentation.
type outline struct {
	indents []int
	titles  []string
}

// within leaves the suites that do not enclose a line at indent, and names the rest.
func (o *outline) within(indent int) string {
	o.leave(indent)
	if len(o.titles) == 0 {
		return ""
	}
	return o.titles[len(o.titles)-1]
}

func (o *outline) leave(indent int) {
	n := len(o.indents)
	for n > 0 && o.indents[n-1] >= indent {
		n--
	}
	o.indents, o.titles = o.indents[:n], o.titles[:n]
}

func (o *outline) enter(indent int, title string) {
	if outer := o.within(indent); len(o.indents) < maxDepth {
		o.indents, o.titles = append(o.indents, indent), append(o.titles, join(outer, title))
	}
}

// countOf reads the number before word in a summary such as "3 passed, 1 failed".
func countOf(summary, word string) int {
	before, _, found := strings.Cut(summary, " "+word)
	if !found {
		return 0
	}
	return number(before[len(strings.TrimRight(before, "0123456789")):])
}

// countAfter reads the number after label in a summary such as "Failures: 1".
func countAfter(summary, label string) int {
	_, after, _ := strings.Cut(summary, label)
	return number(strings.TrimSpace(after))
}
