package skill

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
)

// checkNeededFiles finds the skill's own files that a script opens or starts, and that are not there.
func (s *skill) checkNeededFiles(p *program) {
	for _, facts := range p.facts() {
		for _, call := range facts.Calls {
			if s.lacks(call.Path, facts) {
				s.reportMissing(p0, place{p.File, call.Line}, "runs", call.Name, ".")
			}
		}
		for _, use := range facts.Uses {
			if use.Access == script.Reads && s.lacks(use.Path, facts) && strings.Contains(p.Text, path.Base(use.Name)) {
				s.reportMissing(s.neededPriority(use.Name), place{p.File, use.Line}, "reads", use.Name, ".")
			}
		}
	}
}

// lacks reports whether a path that a script needs ought to be in the skill, and is not.
func (s *skill) lacks(p script.Path, facts script.Facts) bool {
	isProbed := slices.ContainsFunc(facts.Uses, func(use script.Use) bool { return use.Access == script.Probes && use.Name == p.Name })
	appearsLater := workFolders[paths.Top(p.Name)] || strings.Contains(p.Name, "venv")
	if isProbed || appearsLater || strings.Contains(p.Name, "*") {
		return false
	}
	return s.shouldShip(p) && !s.has(p.Name) && !s.isMade(p.Name)
}

// shouldShip reports whether a script's path means a file of the skill or of one beside it, rather than one of the user's.
func (s *skill) shouldShip(p script.Path) bool {
	top := paths.Top(p.Name)
	switch {
	case p.Own, bundledFolders[top] && s.has(top):
		return true
	case top == p.Name:
		return datafile.IsConfiguration(p.Name)
	}
	return s.entersSkill(s.instructions(), p.Name)
}

// neededPriority is that of a missing file which a script reads. It is lower for one that the user is meant to supply.
func (s *skill) neededPriority(name string) string {
	hasSample := datafile.IsConfiguration(name) && slices.ContainsFunc(s.files, func(file string) bool {
		return strings.HasPrefix(path.Base(file), paths.Stem(name)) && source.ContainsAny(file, "example", "sample", "template")
	})
	if paths.IsHidden(name) || hasSample || s.isOutOfReach(name) {
		return p2
	}
	return p0
}
