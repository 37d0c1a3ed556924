package skill

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
)

// checkFlow finds a path that one step reads and none writes, where an earlier step writes a similar one that none reads.
func (s *skill) checkFlow() {
	flow := slices.Concat(s.upstreamWrites(), s.flow)
	for r, read := range flow {
		if !s.needsWriter(read) {
			continue
		}
		for w, write := range slices.Backward(flow) {
			if write.Access != script.Writes {
				continue
			}
			h := handover{flow: flow, write: write, read: read, writeIndex: w, readIndex: r}
			if priority := h.brokenPriority(); priority != "" {
				s.reportHandover(priority, h)
				break
			}
		}
	}
}

// upstreamWrites lists what the skills that this one uses write, with paths from this skill.
func (s *skill) upstreamWrites() []pathUse {
	var writes []pathUse
	for _, dir := range s.upstream() {
		for _, use := range s.lib.byDir[dir].flow {
			if use.Access != script.Writes {
				continue
			}
			use.file = path.Join(dir, use.file)
			use.section, use.step = inOtherSkill, noStep
			if use.Own {
				use.Name = path.Join("..", path.Base(dir), use.Name)
			}
			writes = append(writes, use)
		}
	}
	return writes
}

// needsWriter reports whether a use is a definite read of a path that only an earlier step can provide.
func (s *skill) needsWriter(use pathUse) bool {
	isCommandArgument := use.Access == script.Passes && !use.inProse && use.file == manifest
	isRead := use.Access == script.Reads || isCommandArgument
	name := use.Name
	switch {
	case !isRead, use.doubtful:
		return false
	case paths.IsVague(name), placeholderName().MatchString(name):
		return false
	case inputFolders[paths.Top(name)], paths.IsHidden(name), datafile.IsConfiguration(name):
		return false // the user supplies it
	}
	return !s.ships(name) && !s.isInput(name)
}

// ships reports whether the skill comes with a file at the path, or in it.
func (s *skill) ships(name string) bool {
	if strings.HasPrefix(name, "../") && s.has(name) {
		return true
	}
	return slices.ContainsFunc(s.files, func(file string) bool { return !paths.IsHidden(file) && paths.Overlap(file, name) })
}

// reportHandover reports each path once, unless a later finding on it is graver.
func (s *skill) reportHandover(priority string, h handover) {
	isReported := slices.ContainsFunc(s.findings, func(f finding) bool {
		return f.rule == rulePath && strings.HasPrefix(f.text, "reads "+h.read.Name+",") && f.priority <= priority
	})
	if isReported {
		return
	}
	f := s.report(priority, rulePath, place{h.read.file, h.read.Line}, "reads %s, which no earlier step writes", h.read.Name)
	f.detail = fmt.Sprintf(": %s writes %s, which nothing reads", h.write.actor(), h.write.Name)
	if h.write.section == inOtherSkill {
		f.upstream = h.write.file
	}
}
