package result

import (
	"strings"

	"loopgate/gate/digest/scan"
	"loopgate/state"
)

// Names is a list of tests that is bounded in size.
type Names struct {
	List []string
	// Count includes the tests that did not fit in List, and those that a runner counted but did not name.
	Count int
	bytes int
}

// Add records a test by the parts of its name.
func (n *Names) Add(parts ...string) {
	n.Count++
	if len(n.List) >= MaxNames || n.bytes >= maxNameBytes {
		return
	}
	name := Join(parts...)
	n.List = append(n.List, name)
	n.bytes += len(name)
}

// Merge adds the tests of other, naming them below prefix.
func (n *Names) Merge(other Names, prefix string) {
	for _, name := range other.List {
		n.Add(prefix, name)
	}
	n.Count += other.Count - len(other.List)
}

// AtLeast raises the count to a runner's own, which includes tests that it did not name.
func (n *Names) AtLeast(count int) { n.Count = max(n.Count, count) }

// Join makes a test's name of the parts that are not empty. The name is a copy, so it keeps no output alive.
func Join(parts ...string) string {
	name := ""
	for _, part := range parts {
		switch {
		case part == "":
		case name == "":
			name = part
		default:
			name += state.NameSeparator + part
		}
	}
	return scan.Clip(name, MaxName)
}

// ParentOf drops the last part of a name.
func ParentOf(name string) string {
	return name[:max(0, strings.LastIndex(name, state.NameSeparator))]
}

// Separate replaces a runner's own separator between the parts of a name with ours.
func Separate(name, separator string) string {
	return strings.ReplaceAll(name, separator, state.NameSeparator)
}

// Outline follows suites whose nesting is shown by indentation.
type Outline struct {
	indents []int
	names   []string
}

// Depth is how many suites are open.
func (o *Outline) Depth() int { return len(o.indents) }

// SuiteAt closes the suites that do not enclose a line at indent, and returns the full name of the innermost that does.
func (o *Outline) SuiteAt(indent int) string {
	n := len(o.indents)
	for n > 0 && o.indents[n-1] >= indent {
		n--
	}
	o.indents, o.names = o.indents[:n], o.names[:n]
	if n == 0 {
		return ""
	}
	return o.names[n-1]
}

// Enter opens a suite whose title is at indent.
func (o *Outline) Enter(indent int, title string) {
	outer := o.SuiteAt(indent)
	if o.Depth() < MaxDepth {
		o.indents = append(o.indents, indent)
		o.names = append(o.names, Join(outer, title))
	}
}

// SetOf returns the names in the lists as a set.
func SetOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, list := range lists {
		for _, name := range list {
			set[name] = true
		}
	}
	return set
}

// FailedNames returns the names of the failures as a set.
func (t *Tally) FailedNames() map[string]bool {
	set := make(map[string]bool, len(t.Failures))
	for _, f := range t.Failures {
		set[f.Name] = true
	}
	return set
}
