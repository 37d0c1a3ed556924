package skill

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/script"
)

var inputFolders = setOf("input inputs in source sources src raw uploads upload inbox incoming docs ~")

// checkFlow finds a path that one step reads and none writes, where an earlier step writes a like one that none reads.
func (s *skill) checkFlow() {
	flow, upstream := s.flowWithUpstream()
	for i := len(upstream); i < len(flow); i++ {
		read := flow[i]
		top, _, _ := strings.Cut(read.Name, "/")
		if read.Access != script.Reads && (read.Access != script.Passes || read.prose || read.file != manifest) || read.doubtful ||
			inputFolders[top] || isVague(read.Name) || strings.HasPrefix(path.Base(read.Name), ".") || isConfiguration(read.Name) || standIns().MatchString(read.Name) || s.ships(read.Name) || s.isInput(read.Name) {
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

// isVague reports whether a path has an unknown beginning, and no known folder after it.
func isVague(name string) bool {
	folders, unknown := strings.CutPrefix(path.Dir(name), "*")
	return name[0] == '*' && (!unknown || strings.Trim(folders, "*/") == "")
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

// feeds reports whether the touch at w is a sure write of some other path, which may come before the read at r.
func feeds(flow []touch, w, r int) bool {
	write, read := flow[w], flow[r]
	folder, _, _ := strings.Cut(write.Name, "/")
	switch {
	case write.Access != script.Writes, write.doubtful, write.prose && bundledFolders[folder], write.file == read.file && read.file != manifest:
		return false
	case isVague(write.Name), strings.HasPrefix(path.Base(write.Name), "."), overlap(write.Name, read.Name):
		return false
	case write.stage == 0 || read.stage == 0:
		return !write.prose
	}
	return write.stage < read.stage || write.stage == read.stage && w < r && (!write.prose || write.step < 0 && write.Line < read.Line)
}

// mismatch returns a priority if the write at w looks meant for the read at r.
func mismatch(flow []touch, w, r int) string {
	if !feeds(flow, w, r) {
		return ""
	}
	write, read := flow[w], flow[r]
	priority := p1
	if !read.prose && !write.prose && read.Access == script.Reads {
		priority = p0
	}
	written, wanted := path.Base(write.Name), path.Base(read.Name)
	isFile := func(name string) bool { return path.Ext(name) != "" }
	inSteps := write.step >= 0 && read.step > write.step
	switch {
	case written == wanted && isFile(written) && (inSteps && priority == p0 || written[0] != '*' && (inSteps || read.Access == script.Reads)):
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
	case (read.step == write.step+1 || priority == p0) && hasFolder(write.Name) && hasFolder(read.Name) && !isPrerequisite(flow[:w], read):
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
	return (nested || path.Ext(name) == "") && !bundledFolders[top] && top != "" && !strings.ContainsAny(top[:1], ".*~")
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
		later := t.stage > write.stage || t.stage == 0 && t.file != write.file || t.stage == write.stage && t.file == manifest && write.file == manifest && t.Line > write.Line && t.step < 0
		onlyWords := t.prose && (t.stage == read.stage && !read.prose || t.Access == script.Passes && write.step >= 0 || t.step < 0 && write.step >= 0)
		return later && !onlyWords && (t.Access == script.Reads || t.Access == script.Passes) && !isVague(t.Name) && overlap(t.Name, write.Name)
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
