package skill

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/script"
)

// touch is a path that the skill reads or writes, in the order of its instructions.
type touch struct {
	script.Use
	// file holds the Use's line.
	file string
	// stage counts the steps and sections of SKILL.md. It is 0 for a script that no instruction starts.
	stage int
	// step is its number, or -1 outside the numbered steps.
	step int
	// prose is set when only words say so, and doubtful when they make it a condition or an example.
	prose, doubtful bool
}

var stepFile = lazy(`(?i)(^|/)(steps?|workflows?|phases?|stages?)[/_\d-]|(^|/)\d+[-_.]`)

func isStepFile(file string) bool { return stepFile().MatchString(file) }

// readFlow lists what each step touches: by its words, its commands, its scripts, and the step file that it leads to.
func (s *skill) readFlow() {
	doc, followed := s.docs[0], set{manifest: true}
	mentions := slices.Clone(doc.mentions)
	slices.SortStableFunc(mentions, func(a, b mention) int { return a.Line - b.Line })
	now, level, next := touch{stage: 1, step: -1}, 0, 0
	for _, m := range mentions {
		for ; next < len(doc.prose) && doc.prose[next].n <= m.Line; next++ {
			l := doc.prose[next]
			if numbered, ok := stepOf(l); ok && (level == 0 || l.level > 0) {
				now.stage, now.step, level = now.stage+1, numbered.number, l.level
			} else if l.level > 0 && (level == 0 || l.level <= level) {
				now.stage, now.step, level = now.stage+1, -1, 0
			}
		}
		s.follow(doc, m, now, followed)
	}
	for _, p := range s.programs() {
		if p.live && len(p.starts) == 0 {
			s.followScript(p, nil, touch{step: -1}, 0)
		}
	}
}

func (s *skill) follow(doc *document, m mention, now touch, followed set) {
	if p := s.scripts[s.scriptOf(doc, m)]; p != nil {
		if p.live {
			s.followScript(p, m.args, now, 0)
		}
		return
	}
	file := s.own(doc, m.Path)
	if i := slices.IndexFunc(s.docs, func(other *document) bool { return other.file == file }); i >= 0 && !followed[file] && isStepFile(file) {
		followed[file] = true
		for _, inner := range s.docs[i].mentions {
			s.follow(s.docs[i], inner, now, followed)
		}
	}
	now.Use, now.file, now.prose, now.doubtful = m.Use, doc.file, m.form == inProse || m.form == inLink, m.sample
	if now.prose && m.Access == script.Reads {
		now.doubtful = m.sample || supplied().MatchString(m.context)
	}
	s.flow = append(s.flow, now)
}

var supplied = lazy(`(?i)\b(if|optional(ly)?|existing|provided|supplied|user's|e\.g\.|example|not|never)\b|如果|若|可选|已有|提供|例如`)

func (s *skill) followScript(p *program, args []string, now touch, depth int) {
	facts := s.start(p, args)
	for _, use := range facts.Uses {
		now.Use, now.file = use, p.File
		s.flow = append(s.flow, now)
	}
	for _, call := range facts.Calls {
		if inner := s.scripts[call.Name]; inner != nil && inner != p && depth < 2 {
			s.followScript(inner, call.Args, now, depth+1)
		}
	}
}

// overlap reports whether two paths may name one file, or one holds the other.
func overlap(a, b string) bool {
	if rest, ok := strings.CutPrefix(b, "*/"); ok {
		a, b = "*/"+rest, a
	}
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	if as[0] == "*" && len(as) > 1 { // any number of folders
		for i := range bs {
			if alike(as[1:], bs[i:]) {
				return true
			}
		}
	}
	return alike(as, bs)
}

func alike(as, bs []string) bool {
	for i := range min(len(as), len(bs)) {
		if !namesMeet(as[i], bs[i]) {
			return false
		}
	}
	// A file holds nothing.
	if len(as) > len(bs) {
		as, bs = bs, as
	}
	return len(as) == len(bs) || !extensions[path.Ext(as[len(as)-1])]
}

// namesMeet compares two names, either of which may have unknown parts.
func namesMeet(a, b string) bool {
	if !strings.Contains(a, "*") {
		a, b = b, a
	}
	head, _, open := strings.Cut(a, "*")
	if !open {
		return a == b
	}
	tail := a[strings.LastIndexByte(a, '*')+1:]
	otherHead, _, bothOpen := strings.Cut(b, "*")
	otherTail := b[strings.LastIndexByte(b, '*')+1:]
	return (strings.HasPrefix(otherHead, head) || bothOpen && strings.HasPrefix(head, otherHead)) &&
		(strings.HasSuffix(otherTail, tail) || bothOpen && strings.HasSuffix(tail, otherTail))
}

var inputFolders = setOf("input inputs in source sources src raw uploads upload inbox incoming docs ~")

// checkFlow finds a path that one step reads and none writes, where an earlier step writes a like one that none reads.
func (s *skill) checkFlow() {
	flow, upstream := s.flowWithUpstream()
	for i := len(upstream); i < len(flow); i++ {
		read := flow[i]
		top, _, _ := strings.Cut(read.Name, "/")
		if read.Access != script.Reads && (read.Access != script.Passes || read.prose || read.file != manifest) || read.doubtful ||
			inputFolders[top] || strings.HasPrefix(top, "*") || strings.HasPrefix(path.Base(read.Name), ".") || isConfiguration(read.Name) || standIns().MatchString(read.Name) || s.ships(read.Name) || s.isInput(read.Name) {
			continue
		}
		for j := range slices.Backward(flow) {
			if priority := mismatch(flow, j, i); priority != "" && !isProvided(flow, j, i) && !isConsumed(flow, j, i) {
				s.reportMismatch(priority, flow[j], read, j < len(upstream))
				break
			}
		}
	}
}

// flowWithUpstream puts what the skills that this one uses write before its own steps.
func (s *skill) flowWithUpstream() (flow, upstream []touch) {
	for _, dir := range slices.Sorted(maps.Keys(s.uses)) {
		for _, t := range s.lib.byDir[dir].flow {
			if t.Access == script.Writes {
				t.file, t.stage, t.step = path.Join(dir, t.file), -1, -1
				if t.Own {
					t.Name = path.Join("..", path.Base(dir), t.Name)
				}
				upstream = append(upstream, t)
			}
		}
	}
	return slices.Concat(upstream, s.flow), upstream
}

// ships reports whether the skill comes with a file at the path, or in it.
func (s *skill) ships(name string) bool {
	return slices.ContainsFunc(s.files, func(file string) bool { return !strings.HasPrefix(path.Base(file), ".") && overlap(file, name) }) ||
		strings.HasPrefix(name, "../") && s.has(name)
}

// mismatch returns a priority if the write at w looks meant for the read at r.
func mismatch(flow []touch, w, r int) string {
	write, read := flow[w], flow[r]
	ordered := write.stage < read.stage && write.stage != 0 || !write.prose && (write.stage == read.stage && w < r || write.stage*read.stage == 0)
	folder, _, _ := strings.Cut(write.Name, "/")
	if write.Access != script.Writes || write.doubtful || write.prose && bundledFolders[folder] || !ordered || write.file == read.file && read.file != manifest ||
		strings.HasPrefix(write.Name, "*") || strings.HasPrefix(path.Base(write.Name), ".") || overlap(write.Name, read.Name) {
		return ""
	}
	priority := p1
	if !read.prose && !write.prose && read.Access == script.Reads {
		priority = p0
	}
	written, wanted := path.Base(write.Name), path.Base(read.Name)
	isFile := func(name string) bool { return path.Ext(name) != "" }
	inSteps := write.step >= 0 && read.step > write.step
	switch {
	case written == wanted && isFile(written) && !strings.HasPrefix(written, "*") && (inSteps || priority == p0 || write.stage < 0):
		// A bare name in prose is short for the whole path.
		if read.prose && wanted == read.Name || write.prose && written == write.Name {
			return ""
		}
		return priority
	case !inSteps || read.Access != script.Reads:
	case isFile(written) && isFile(wanted) && path.Dir(write.Name) == path.Dir(read.Name):
		if stem(written) == stem(wanted) || isNear(written, wanted) || path.Ext(written) == path.Ext(wanted) && path.Dir(read.Name) != "." && read.step == write.step+1 {
			return priority
		}
	case read.step == write.step+1 && hasFolder(write.Name) && hasFolder(read.Name) && !isPrerequisite(flow[:w], read):
		if !isFile(written) || !isFile(wanted) || path.Ext(written) == path.Ext(wanted) {
			return p1
		}
	}
	return ""
}

// isPrerequisite reports whether the instructions speak of the folder that is read as one that is there already.
func isPrerequisite(earlier []touch, read touch) bool {
	top, _, _ := strings.Cut(read.Name, "/")
	return slices.ContainsFunc(earlier, func(t touch) bool {
		return t.prose && t.Access != script.Writes && !strings.HasPrefix(t.Name, "*") && overlap(t.Name, top)
	})
}

// hasFolder reports whether a path is a folder of the work, or lies in one.
func hasFolder(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	return (nested || path.Ext(name) == "") && !bundledFolders[top] && !strings.HasPrefix(top, ".") && top != ""
}

// isProvided reports whether the path read at r comes from somewhere. Words count for less than the script beside them.
func isProvided(flow []touch, w, r int) bool {
	write, read := flow[w], flow[r]
	for i, t := range flow {
		switch {
		case i == r || t.Access == script.Makes || t.Access == script.Probes || !overlap(t.Name, read.Name):
		case t.prose && (t.stage == write.stage && !write.prose || t.step < 0 && write.step >= 0 && t.Access != script.Reads):
		case t.Access == script.Writes && (i < r || t.stage == 0 || t.Name == read.Name && t.file == read.file && t.file != manifest):
			return true
		case t.stage <= write.stage && t.step >= 0 && t.Name == read.Name:
			return true // it was there before, so it is an input
		case t.Access == script.Passes && !t.prose && t.stage < read.stage && t.Name == read.Name:
			return true
		}
	}
	return false
}

// isConsumed reports whether anything reads what is written at w.
func isConsumed(flow []touch, w, r int) bool {
	write, read := flow[w], flow[r]
	return slices.ContainsFunc(flow, func(t touch) bool {
		later := t.stage > write.stage || t.stage == 0 && t.file != write.file
		onlyWords := t.prose && (t.stage == read.stage && !read.prose || t.Access == script.Passes || t.step < 0)
		return later && !onlyWords && (t.Access == script.Reads || t.Access == script.Passes) && !strings.HasPrefix(t.Name, "*") && overlap(t.Name, write.Name)
	})
}

func (t touch) who() string {
	switch {
	case t.step < 0:
		return t.file
	case t.file == manifest:
		return fmt.Sprintf("step %d", t.step)
	}
	return fmt.Sprintf("step %d (%s)", t.step, t.file)
}

func (s *skill) reportMismatch(priority string, write, read touch, upstream bool) {
	at := place{read.file, read.Line}
	if slices.ContainsFunc(s.found, func(f finding) bool {
		return f.rule == rulePath && strings.HasPrefix(f.text, "reads "+read.Name+",") && f.priority <= priority
	}) {
		return
	}
	f := s.report(priority, rulePath, at, "reads %s, which no earlier step writes", read.Name)
	f.detail = fmt.Sprintf(": %s writes %s, which nothing reads", write.who(), write.Name)
	if upstream {
		f.upstream = write.file
	}
}
