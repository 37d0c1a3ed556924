package skill

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/skill/paths"
	"loopgate/state"
)

// casesFile, in a skill's folder, declares its cases.
const casesFile = "cases.toml"

// testCase is one task for an agent, with what must come of it. Paths are from the skill's folder.
type testCase struct {
	Name   string `toml:"name"`
	Prompt string `toml:"prompt"`
	// Inputs are files or folders of the skill that the case relies on, and Files are written for it.
	Inputs []string          `toml:"inputs"`
	Files  map[string]string `toml:"files"`
	// Steps are scripts that must run, or text that a tool call must hold, in this order.
	Steps   []string `toml:"steps"`
	Outputs []string `toml:"outputs"`
	// Contains gives, for an output, the texts that it must hold.
	Contains map[string][]string `toml:"contains"`

	line int
}

func (s *skill) readCases() {
	if !slices.Contains(s.files, casesFile) {
		return
	}
	var file struct {
		Cases []testCase `toml:"case"`
	}
	line := 1
	text, err := s.read(casesFile)
	if err == nil {
		line, err = datafile.DecodeTOML(text, &file)
	}
	if err != nil {
		s.report(p0, ruleCases, place{casesFile, line}, "cannot be used: %v", err)
		return
	}
	var starts []int
	for n, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "[[case]]") {
			starts = append(starts, n+1)
		}
	}
	for i, c := range file.Cases {
		c.Name = cmp.Or(c.Name, fmt.Sprintf("case %d", i+1))
		if i < len(starts) {
			c.line = starts[i]
		}
		if err := s.validate(&c); err != nil {
			s.report(p0, ruleCases, place{casesFile, c.line}, "%q cannot be run: %v", c.Name, err)
		} else {
			s.cases = append(s.cases, c)
		}
	}
}

// validate says why a case cannot be run. It also adds the files in contains to the outputs.
func (s *skill) validate(c *testCase) error {
	for output := range c.Contains {
		if !slices.Contains(c.Outputs, output) {
			c.Outputs = append(c.Outputs, output)
		}
	}
	names := slices.Concat(c.Inputs, c.Outputs)
	for name := range c.Files {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range names {
		if !filepath.IsLocal(name) || path.Clean(name) == "." || !doublestar.ValidatePattern(name) {
			return fmt.Errorf("%s is not a path inside the skill", name)
		}
	}
	for _, input := range c.Inputs {
		if !s.has(input) {
			return fmt.Errorf("its input %s does not exist", input)
		}
	}
	switch {
	case strings.TrimSpace(c.Prompt) == "":
		return errors.New("it has no prompt")
	case len(c.Outputs)+len(c.Steps) == 0:
		return errors.New("it expects no output and no step")
	case slices.ContainsFunc(s.cases, func(other testCase) bool { return other.Name == c.Name }):
		return errors.New("another case has that name")
	}
	return nil
}

// isInput reports whether one of the cases brings a file at the path, or in it.
func (s *skill) isInput(name string) bool {
	for _, c := range s.cases {
		for file := range c.Files {
			if paths.Overlap(path.Clean(file), name) {
				return true
			}
		}
	}
	return false
}

func (s *skill) nameOf(c testCase) string { return s.dir + state.NameSeparator + c.Name }

// inputs lists the files and folders that the cases rely on, from the root.
func (s *skill) inputs() (inputs []string) {
	for _, c := range s.cases {
		for _, input := range c.Inputs {
			inputs = append(inputs, path.Join(s.dir, input))
		}
	}
	return inputs
}

// Locked lists, as globs from the root, what a fix must not change: the cases, their inputs and the team's rules.
func Locked(skills []Node) []string {
	escape := strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, `\`, `\\`)
	globs := []string{"**/" + rulesFile, "**/" + casesFile}
	for _, node := range skills {
		for _, input := range node.inputs {
			globs = append(globs, escape.Replace(input))
		}
	}
	return globs
}

// InLockedFile reports whether a finding says that the cases or the team's rules cannot be used.
func InLockedFile(f state.Finding) bool {
	isLockedRule := f.Rule == ruleCases || f.Rule == ruleTeam
	return isLockedRule && f.Priority == p0
}
