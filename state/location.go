package state

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Location is where a repository is: the run's checkout, and the git directory that all its worktrees share.
type Location struct {
	Checkout string `json:"checkout"`
	GitDir   string `json:"git_dir"`
}

// Relocate makes the commands that name the repository by its path, such as its hooks, follow it to another.
func (r *Run) Relocate(to Location) {
	from := Location{r.Checkout, r.GitDir}
	if to == (Location{}) {
		return
	}
	r.Checkout, r.GitDir = to.Checkout, to.GitDir
	if from.GitDir == "" {
		from.GitDir = from.Checkout + "/.git"
	}
	if from == to || from.Checkout == "" {
		return
	}
	move := newRelocation(from, to)
	r.Config, r.Project = move.config(r.Config), move.project(r.Project)
	// What a command showed before the move still holds under its new spelling.
	for key, checked := range maps.Clone(r.checked) {
		key.run = move.script(key.run)
		r.checked[key] = checked
	}
}

// relocation rewrites paths. Its methods return copies, since events share what they are given.
type relocation struct {
	from, to Location
	// inScript matches either old path where it is a whole word or begins one, with the characters around it.
	inScript *regexp.Regexp
}

func newRelocation(from, to Location) relocation {
	either := regexp.QuoteMeta(escapeQuotes(from.GitDir)) + "|" + regexp.QuoteMeta(escapeQuotes(from.Checkout))
	return relocation{from, to, regexp.MustCompile(`(^|[\s'"=:;(])(` + either + `)($|[\s'"/:;)])`)}
}

// escapeQuotes spells a path as it stands between a shell's single quotes.
func escapeQuotes(path string) string { return strings.ReplaceAll(path, "'", `'\''`) }

func (m relocation) script(script string) string {
	return m.inScript.ReplaceAllStringFunc(script, func(match string) string {
		parts := m.inScript.FindStringSubmatch(match)
		before, path, after := parts[1], m.to.Checkout, parts[3]
		if parts[2] == escapeQuotes(m.from.GitDir) {
			path = m.to.GitDir
		}
		switch {
		case before == "'":
			path = escapeQuotes(path)
		case before != `"` && strings.ContainsAny(path, " \t'\"$&;()<>|*?[]\\`"):
			path = "'" + escapeQuotes(path) + "'"
		}
		return before + path + after
	})
}

func (m relocation) path(path string) string {
	if rest, inside := strings.CutPrefix(path, m.from.Checkout+"/"); inside {
		return m.to.Checkout + "/" + rest
	}
	return path
}

func (m relocation) paths(argv []string) []string {
	argv = slices.Clone(argv)
	for i := range argv {
		argv[i] = m.path(argv[i])
	}
	return argv
}

func (m relocation) checks(checks []Check) []Check {
	checks = slices.Clone(checks)
	for i := range checks {
		checks[i].Run = m.script(checks[i].Run)
	}
	return checks
}

func (m relocation) project(project Project) Project {
	project.Setup, project.MessageHook = m.script(project.Setup), m.script(project.MessageHook)
	project.Checks, project.App.Start = m.checks(project.Checks), m.script(project.App.Start)
	return project
}

func (m relocation) config(config Config) Config {
	config.Setup, config.Notify, config.Wrap = m.script(config.Setup), m.script(config.Notify), m.paths(config.Wrap)
	config.Checks, config.App.Start = m.checks(config.Checks), m.script(config.App.Start)
	config.Agents = maps.Clone(config.Agents)
	for name, agent := range config.Agents {
		agent.Path, agent.Command, agent.ACP = m.path(agent.Path), m.paths(agent.Command), m.paths(agent.ACP)
		config.Agents[name] = agent
	}
	return config
}
