package loop

import (
	"path"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

// skillCheck is the static check of the tree's Agent Skills, and whether the run has changed one.
// It reads them all, so that a skill downstream of the change is judged too.
func (m rules) skillCheck() (state.Check, bool) {
	inSkill := func(file string) bool {
		return slices.ContainsFunc(m.Project.Skills, func(dir string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") })
	}
	check := state.Check{Name: "skills", Kind: state.KindSkill, Run: "skill check " + words.List(m.Project.Skills), Skills: m.Project.Skills}
	return check, m.GateCheck == nil && m.touched(inSkill)
}

// mayHaveSkills reports whether the run has written a skill that was not there when the project was detected.
func (m rules) mayHaveSkills() bool {
	return m.touched(func(file string) bool {
		return path.Base(file) == "SKILL.md" && !slices.Contains(m.Project.Skills, path.Dir(file))
	})
}
