package skill

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/skill/paths"
	"loopgate/state/words"
)

// checkCycles notes two skills that use each other. Often they only refer to each other, so the finding does not block.
func (l *library) checkCycles() {
	for _, s := range l.skills {
		for _, dir := range s.upstream() {
			if other := l.byDir[dir]; s.dir < other.dir && slices.Contains(other.ancestors(), s) {
				s.report(p2, ruleCycle, s.uses[dir], "uses %s, which leads back to this skill", other.label())
			}
		}
	}
}

// changedUpstream says which of the skills that this one uses have changed, or is "".
func (s *skill) changedUpstream(changed []string) string {
	var causes []string
	for _, other := range s.ancestors() {
		if files := other.changes(changed); len(files) > 0 {
			causes = append(causes, fmt.Sprintf("%s changed %s", other.label(), words.List(files)))
		}
	}
	return strings.Join(causes, "; ")
}

// addUpstreamCauses says of each finding which skill upstream it concerns.
// An unrequested skill keeps only the findings that a change upstream may have caused.
func (l *library) addUpstreamCauses(changed []string) {
	for _, s := range l.skills {
		var kept []finding
		for _, f := range s.findings {
			cause, hasChanged := l.cause(s, f, changed)
			if hasChanged && f.rule == ruleDependency && slices.Contains(changed, f.upstream) {
				f.priority = min(f.priority, p1) // the skill that it uses was removed
			}
			if cause != "" {
				f.detail += " (upstream: " + cause + ")"
			}
			if hasChanged || !s.unrequested {
				kept = append(kept, f)
			}
		}
		s.findings = kept
	}
}

// checkUpstream notes a skill that uses one which cannot run.
func (l *library) checkUpstream() {
	for _, s := range l.requested() {
		for _, dir := range s.upstream() {
			other := l.byDir[dir]
			if i := slices.IndexFunc(other.findings, func(f finding) bool { return f.priority == p0 }); i >= 0 {
				s.report(p2, ruleUpstream, s.uses[dir], "uses %s, which has a P0 finding: %s", other.label(), other.findings[i].name())
			}
		}
	}
}

// cause names what lies upstream of a finding, and says whether that has changed.
func (l *library) cause(s *skill, f finding, changed []string) (cause string, hasChanged bool) {
	if f.caseName != "" {
		cause = s.changedUpstream(changed)
		return cause, cause != ""
	}
	if f.upstream == "" {
		return "", false
	}
	for _, other := range s.ancestors() {
		if _, ok := paths.Below(other.abs("."), filepath.Join(l.root, f.upstream)); ok {
			if files := other.changes(changed); len(files) > 0 {
				return other.label() + " changed " + words.List(files), true
			}
			return other.label(), false
		}
	}
	if slices.Contains(changed, f.upstream) {
		return f.upstream + " changed", true
	}
	return "", false
}
