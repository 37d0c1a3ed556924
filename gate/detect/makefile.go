package detect

import (
	"regexp"
	"slices"
	"strings"

	"loopgate/state"
)

// makefile is a Makefile's rules and variables, read just well enough to see what a target runs.
type makefile struct {
	files          *files
	needs, recipes map[string][]string
	variables      map[string]string
}

var (
	makeVariable  = regexp.MustCompile(`^(?:export\s+)?([\w.-]+)\s*(?:::?|\?|\+)?=\s*(.*)`)
	makeRule      = regexp.MustCompile(`^([^\s:=#][^:=#]*)::?([^=;#]*)(?:;(.*)|#.*)?$`)
	makeReference = regexp.MustCompile(`\$[({][\w.-]+[)}]`)
)

func readMakefile(files *files) makefile {
	m := makefile{files: files, needs: map[string][]string{}, recipes: map[string][]string{}, variables: map[string]string{"MAKE": "make"}}
	var targets []string
	for line := range strings.SplitSeq(strings.ReplaceAll(files.text(".", "GNUmakefile", "makefile", "Makefile"), "\\\n", " "), "\n") {
		recipe, isRecipe := strings.CutPrefix(line, "\t")
		if !isRecipe {
			if match := makeVariable.FindStringSubmatch(line); match != nil {
				m.variables[match[1]] = strings.TrimSpace(m.variables[match[1]] + " " + match[2])
			} else if match := makeRule.FindStringSubmatch(line); match != nil {
				targets, recipe = strings.Fields(match[1]), match[3]
				for _, target := range targets {
					m.needs[target] = append(m.needs[target], strings.Fields(match[2])...)
				}
			}
		}
		if recipe = strings.TrimLeft(recipe, "@-+ \t"); recipe != "" && recipe[0] != '#' {
			for _, target := range targets {
				m.recipes[target] = append(m.recipes[target], recipe)
			}
		}
	}
	return m
}

// reach lists the targets that making one makes.
func (m makefile) reach(target string) []string {
	reached := []string{target}
	for i := 0; i < len(reached); i++ {
		next := slices.Clone(m.needs[reached[i]])
		for _, line := range m.recipes[reached[i]] {
			if mentions(line, "make", "MAKE") {
				next = append(next, words(line)...)
			}
		}
		for _, name := range next {
			if _, isTarget := m.needs[name]; isTarget && !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return reached
}

// commands returns the lines that making a target runs, with plain variables filled in and chatter left out.
func (m makefile) commands(target string) []string {
	var lines []string
	for _, name := range m.reach(target) {
		for _, line := range m.recipes[name] {
			for range 3 { // variables that name variables
				line = makeReference.ReplaceAllStringFunc(line, func(reference string) string {
					if value, known := m.variables[reference[2:len(reference)-1]]; known {
						return value
					}
					return reference
				})
			}
			if !isPlaceholder(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// script is the target's commands and the text of the shell scripts that they name.
func (m makefile) script(target string) string {
	text := strings.Join(m.commands(target), "\n")
	scripts := slices.DeleteFunc(words(text), func(word string) bool { return !strings.HasSuffix(word, ".sh") })
	return text + "\n" + withoutComments(m.files.text(".", scripts...), "#")
}

// outsideEffects reach beyond the workspace.
var outsideEffects = []string{"docker", "docker-compose", "podman", "kubectl", "pip install", "pip3 install", "go install", "brew", "apt-get"}

// firstFit returns the first of the targets that can be a check here, or "".
func (m makefile) firstFit(targets ...string) string {
	for _, target := range targets {
		lines := m.commands(target)
		_, defined := m.needs[target]
		text := strings.Join(lines, "\n")
		if defined && len(lines)+len(m.needs[target]) > 0 && !unfit(text) && !mentions(text, outsideEffects...) {
			return target
		}
	}
	return ""
}

// toolsPresent reports whether each program that the target starts by a bare name is on PATH.
func (m makefile) toolsPresent(target string) bool {
	return !slices.ContainsFunc(m.commands(target), func(line string) bool {
		program := append(words(line), "")[0]
		return !strings.ContainsAny(program, "/$=!") && !mentions("cd if for set export test [ [[ while case command exit", program) && !installed(program)
	})
}

// plainRuns add nothing to the detected command, which also names the tests that it ran.
var plainRuns = regexp.MustCompile(`^(go test( -v| -race| -cover| -count=1)* \./\.\.\.|cargo test|(npm|pnpm|yarn)( run)? test|(uv run |poetry run )?(python3? -m )?pytest( -[qv]+)*)$`)

// withMakefile lets the Makefile's targets stand for the checks that they run themselves.
func withMakefile(files *files, parts []part) []part {
	m, own := readMakefile(files), part{dir: "."}
	if len(m.needs) == 0 || !installed("make") {
		return parts
	}
	native := slices.ContainsFunc(parts, func(p part) bool { return slices.ContainsFunc(p.checks, isTestCheck) })
	var made []string
	if target := m.firstFit("test", "tests", "check"); target != "" {
		lines := m.commands(target)
		plain := len(lines) == 1 && plainRuns.MatchString(strings.Join(strings.Fields(lines[0]), " "))
		if !native || !plain && target != "check" && m.toolsPresent(target) {
			own.check("test", state.KindTest, "make "+target)
			made = m.reach(target)
			dropCovered(parts, state.KindTest, m.script(target))
		}
	}
	if m.firstFit("lint") != "" && m.toolsPresent("lint") && !slices.Contains(made, "lint") {
		own.check("lint", state.KindLint, "make lint")
		dropCovered(parts, state.KindLint, m.script("lint"))
	}
	if target := m.firstFit("build", "all"); target != "" && len(parts) == 0 && !slices.Contains(made, target) {
		own.check("build", state.KindBuild, "make "+target)
		if len(made) > 0 && !slices.ContainsFunc(made, func(name string) bool { return slices.Contains(m.reach(target), name) }) {
			own.checks[0].After = state.Names{"build"} // the tests may use what they do not ask make for
		}
	}
	return append([]part{own}, parts...)
}

// dropCovered removes the checks of a kind whose tool the script runs in their folder.
func dropCovered(parts []part, kind state.CheckKind, script string) {
	for i, p := range parts {
		if !mentions(script, p.runners...) || p.dir != "." && !strings.Contains(script, p.dir) {
			continue
		}
		parts[i].checks = slices.DeleteFunc(p.checks, func(check state.Check) bool {
			if check.Name == "vet" {
				return kind == state.KindLint && mentions(script, "go vet")
			}
			return check.Kind == kind && (!strings.HasPrefix(check.Run, "go test") || mentions(script, "go test", "gotestsum", "ginkgo"))
		})
	}
}
