package digest

import "strings"

// nodeSpec reads the spec format of node --test, the default from Node 23.
type nodeSpec struct {
	tally
	recent  *recent
	mark    int // recent's count at the last result
	suites  outline
	groups  names // suites and parent tests that passed; only the summary tells which
	waiting map[string][]*failure
	listing bool // inside the closing list of failures
	current *failure
}

func (n *nodeSpec) read(l line) use {
	if n.listing {
		return n.listed(l)
	}
	if l.text == "" || l.text[0] < 0x80 {
		return unread
	}
	sign, title, _ := strings.Cut(l.text, " ")
	switch {
	case sign == "ℹ" && l.indent == 0:
		return n.summary(title)
	case l.full == "✖ failing tests:":
		n.listing = true
		return held
	case sign == "▶" && untimed(title) == title:
		n.suites.enter(l.indent, title)
	case sign == "✔", sign == "✖", sign == "﹣", sign == "⚠":
		n.result(l.indent, sign, title)
	}
	return unread
}

func (n *nodeSpec) summary(text string) use {
	switch {
	case text == "suites 0":
		n.passed.take(n.groups, "")
	case startsWith(text, "duration_ms "):
		n.runner, n.groups = nodeRunner, names{}
	case !isTAPCount(text):
		return unread
	}
	return taken
}

func (n *nodeSpec) result(indent int, sign, title string) {
	end := strings.LastIndex(title, "ms)")
	if end < 0 {
		return
	}
	title, directive := untimed(title[:end+3]), title[end+3:]
	inside := n.suites.within(indent + 1)
	suite := n.suites.within(indent)
	group := inside != suite && inside == join(suite, title)
	printed := n.recent.count - n.mark
	n.mark = n.recent.count + 1
	switch standIn := indent == 0 && !group && isTestFile(title); {
	case standIn && sign == "✖":
		crash := &failure{}
		for _, text := range n.recent.last(printed) {
			noteCrash(crash, text)
		}
		n.failedFile(title, crash, crash)
	case standIn:
	case directive != "" || sign == "﹣":
		n.skipped.add(suite, title)
	case sign == "✖":
		n.await(title, suite, group)
	case group:
		n.groups.add(suite, title)
	default:
		n.passed.add(suite, title)
	}
}

// await records a failure, whose details come in the closing list. A group is
// there only if it failed for a reason of its own.
func (n *nodeSpec) await(title, suite string, group bool) {
	f := &failure{name: join(suite, title), test: !group, broken: group}
	if !group {
		n.add(f)
	}
	if n.waiting == nil {
		n.waiting = map[string][]*failure{}
	}
	if len(n.waiting) < maxFailures && len(n.waiting[title]) < maxFullFailures {
		title = strings.Clone(title)
		n.waiting[title] = append(n.waiting[title], f)
	}
}

func (n *nodeSpec) listed(l line) use {
	title, isHeading := strings.CutPrefix(l.full, "✖ ")
	switch {
	case isHeading:
		n.current, title = nil, untimed(title)
		if queue := n.waiting[title]; len(queue) > 0 {
			n.current, n.waiting[title] = queue[0], queue[1:]
			if !n.current.test {
				n.add(n.current)
			}
		}
	case startsWith(l.full, "test at ", "⚠ "):
		n.current = nil
	case l.indent == 0 && l.text != "":
		n.listing = false
		return unread
	case n.current != nil && !isErrorProperty(l.text):
		n.current.note(l.text)
	}
	return held
}
