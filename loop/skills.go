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
func (r rules) skillCheck() (state.Check, bool) {
	inSkill := func(file string) bool {
		return slices.ContainsFunc(r.Project.Skills, func(dir string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") })
	}
	check := state.Check{Name: "skills", Kind: state.KindSkill, Run: "skill check " + words.List(r.Project.Skills), Skills: r.Project.Skills}
	return check, r.GateCheck == nil && r.touched(inSkill)
}

// mayHaveSkills reports whether the run has written a skill that was not there when the project was detected.
func (r rules) mayHaveSkills() bool {
	return r.touched(func(file string) bool {
		return path.Base(file) == "SKILL.md" && !slices.Contains(r.Project.Skills, path.Dir(file))
	})
}
