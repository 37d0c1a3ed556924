package detect

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/adapters/shell"
	"loopgate/state"
)

// makefile is a Makefile's rules and variables, read just well enough to see what a target runs.
type makefile struct {
	files     *files
	needs     map[string][]string // it has an entry for every target
	recipes   map[string][]string
	variables map[string]string
}

// MakeCommands returns the lines that making a target of the root's Makefile runs.
func MakeCommands(ctx context.Context, tree *git.View, target string) []string {
	return readMakefile(newFiles(ctx, tree)).commands(target)
}

var (
	makeVariable  = regexp.MustCompile(`^(?:export\s+)?([\w.-]+)\s*(?:::?|\?|\+)?=\s*(.*)`)
	makeRule      = regexp.MustCompile(`^([^\s:=#][^:=#]*)::?([^=;#]*)(?:;(.*)|#.*)?$`)
	makeReference = regexp.MustCompile(`\$[({][\w.-]+[)}]`)
)

func readMakefile(files *files) makefile {
	m := makefile{files: files, needs: map[string][]string{}, recipes: map[string][]string{}, variables: map[string]string{"MAKE": "make"}}
	text := strings.ReplaceAll(files.text(".", "GNUmakefile", "makefile", "Makefile"), "\\\n", " ")
	var targets []string // of the last rule
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "\t") {
			m.addRecipe(targets, line)
			continue
		}
		if variable := makeVariable.FindStringSubmatch(line); variable != nil {
			name, value := variable[1], variable[2]
			m.variables[name] = strings.TrimSpace(m.variables[name] + " " + value)
		} else if rule := makeRule.FindStringSubmatch(line); rule != nil {
			targets = strings.Fields(rule[1])
			for _, target := range targets {
				m.needs[target] = append(m.needs[target], strings.Fields(rule[2])...)
			}
			line = rule[3] // a recipe may follow a semicolon
		}
		// A rule is taken to last until the next one, so assignments and conditionals count as lines of its recipe.
		m.addRecipe(targets, line)
	}
	return m
}

func (m makefile) addRecipe(targets []string, line string) {
	line = strings.TrimLeft(line, "@-+ \t")
	if line == "" || line[0] == '#' {
		return
	}
	for _, target := range targets {
		m.recipes[target] = append(m.recipes[target], line)
	}
}

// reach lists a target and those that making it also makes.
func (m makefile) reach(target string) []string {
	reached := []string{target}
	for i := 0; i < len(reached); i++ {
		next := slices.Clone(m.needs[reached[i]])
		for _, line := range m.recipes[reached[i]] {
			if mentions(line, "make", "MAKE") {
				next = append(next, shell.RoughWords(line)...)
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

// commands returns the lines that making a target runs, with plain variables filled in. Lines that only print are left out.
func (m makefile) commands(target string) []string {
	var lines []string
	for _, name := range m.reach(target) {
		for _, line := range m.recipes[name] {
			line = m.expand(line)
			if !isPlaceholder(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// expand fills in the variables that the Makefile sets, and those that they name in turn.
func (m makefile) expand(line string) string {
	const maxNesting = 3
	for range maxNesting {
		line = makeReference.ReplaceAllStringFunc(line, func(reference string) string {
			if value, known := m.variables[reference[len("$("):len(reference)-1]]; known {
				return value
			}
			return reference
		})
	}
	return line
}

// script is the target's commands and the text of the shell scripts that they name.
func (m makefile) script(target string) string {
	text := strings.Join(m.commands(target), "\n")
	scripts := slices.DeleteFunc(shell.RoughWords(text), func(word string) bool { return !strings.HasSuffix(word, ".sh") })
	return text + "\n" + withoutComments(m.files.text(".", scripts...), "#")
}

// outsideEffects are commands that change something outside the workspace.
var outsideEffects = []string{"docker", "docker-compose", "podman", "kubectl", "pip install", "pip3 install", "go install", "brew", "apt-get"}

// firstUsable returns the first of the targets that can be a check here, or "".
func (m makefile) firstUsable(targets ...string) string {
	for _, target := range targets {
		lines := m.commands(target)
		doesSomething := len(lines)+len(m.needs[target]) > 0
		text := strings.Join(lines, "\n")
		if doesSomething && !cannotBeCheck(text) && !mentions(text, outsideEffects...) {
			return target
		}
	}
	return ""
}

// toolsPresent reports whether each program that the target starts by a bare name is on PATH.
func (m makefile) toolsPresent(target string) bool {
	for _, line := range m.commands(target) {
		program := append(shell.RoughWords(line), "")[0]
		isBareName := !strings.ContainsAny(program, "/$=!") && !mentions(shellBuiltins, program)
		if isBareName && !installed(program) {
			return false
		}
	}
	return true
}

const shellBuiltins = "cd if for set export test [ [[ while case command exit"

// plainRuns matches recipes that add nothing to the detected command. That command is preferred, since it can be instrumented.
var plainRuns = regexp.MustCompile(`^(go test( -v| -race| -cover| -count=1)* \./\.\.\.|cargo test|(npm|pnpm|yarn)( run)? test|(uv run |poetry run )?(python3? -m )?pytest( -[qv]+)*)$`)

// withMakefile adds a part for the Makefile's targets, and drops the checks that those run themselves.
func withMakefile(files *files, parts []part) []part {
	m := readMakefile(files)
	if len(m.needs) == 0 || !installed("make") {
		return parts
	}
	own := part{dir: "."}
	var madeByTests []string
	if target := m.testTarget(parts); target != "" {
		own.addCheck("test", state.KindTest, "make "+target)
		madeByTests = m.reach(target)
		dropCovered(parts, state.KindTest, m.script(target))
	}
	isMadeByTests := func(target string) bool { return slices.Contains(madeByTests, target) }
	if m.firstUsable("lint") != "" && m.toolsPresent("lint") && !isMadeByTests("lint") {
		own.addCheck("lint", state.KindLint, "make lint")
		dropCovered(parts, state.KindLint, m.script("lint"))
	}
	if target := m.firstUsable("build", "all"); target != "" && len(parts) == 0 && !isMadeByTests(target) {
		own.addCheck("build", state.KindBuild, "make "+target)
		// Tests that ask make for nothing of the build may still use what it makes.
		if len(madeByTests) > 0 && !slices.ContainsFunc(m.reach(target), isMadeByTests) {
			own.checks[0].After = state.Names{"build"}
		}
	}
	return append([]part{own}, parts...)
}

// testTarget returns the target that should run the tests, or "" if there is none or the parts' own commands are better.
func (m makefile) testTarget(parts []part) string {
	target := m.firstUsable("test", "tests", "check")
	partsHaveTests := slices.ContainsFunc(parts, func(p part) bool { return slices.ContainsFunc(p.checks, isTestCheck) })
	if target == "" || !partsHaveTests {
		return target
	}
	lines := m.commands(target)
	isPlain := len(lines) == 1 && plainRuns.MatchString(strings.Join(strings.Fields(lines[0]), " "))
	if isPlain || target == "check" || !m.toolsPresent(target) {
		return ""
	}
	return target
}

// dropCovered removes the checks of a kind whose tool the script runs in their folder.
func dropCovered(parts []part, kind state.CheckKind, script string) {
	isCovered := func(check state.Check) bool {
		// Go's checks share one program, so the script must name the subcommand.
		switch {
		case check.Name == "vet":
			return kind == state.KindLint && mentions(script, "go vet")
		case strings.HasPrefix(check.Run, "go test"):
			return check.Kind == kind && mentions(script, "go test", "gotestsum", "ginkgo")
		}
		return check.Kind == kind
	}
	for i, p := range parts {
		inFolder := p.dir == "." || strings.Contains(script, p.dir)
		if inFolder && mentions(script, p.tools...) {
			parts[i].checks = slices.DeleteFunc(p.checks, isCovered)
		}
	}
}
