package skill

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"
)

// rulesFile holds a team's rules for the skills in its folder and below.
const rulesFile = "skill-rules.toml"

// sheet is one file of rules.
type sheet struct {
	// Priority changes that of a rule's findings, or with "off" drops them.
	Priority map[string]string `toml:"priority"`
	Rules    []teamRule        `toml:"rule"`
}

type teamRule struct {
	Name     string `toml:"name"`
	Priority string `toml:"priority"`
	Text     string `toml:"text"`
	// Files is a glob from the skill. With no pattern, such a file must exist.
	Files   string         `toml:"files"`
	Require *regexp.Regexp `toml:"require"`
	Forbid  *regexp.Regexp `toml:"forbid"`
}

// decodeStrictly reads TOML and refuses a key that it does not know.
func decodeStrictly(text string, into any) (line int, err error) {
	meta, err := toml.Decode(text, into)
	if err != nil {
		line, why := splitLine(err)
		return line, errors.New(why)
	}
	for _, key := range meta.Undecoded() {
		before, _, _ := strings.Cut(text, key[len(key)-1])
		return strings.Count(before, "\n") + 1, fmt.Errorf("unknown key %q", key.String())
	}
	return 0, nil
}

func isPriority(text string) bool { return text == p0 || text == p1 || text == p2 }

func (sh *sheet) validate() error {
	for rule, priority := range sh.Priority {
		if !isPriority(priority) && priority != "off" {
			return fmt.Errorf("the priority of %s must be P0, P1, P2 or off", rule)
		}
	}
	for _, rule := range sh.Rules {
		switch {
		case rule.Name == "":
			return errors.New("a rule has no name")
		case !isPriority(cmp.Or(rule.Priority, p1)):
			return fmt.Errorf("the priority of %s must be P0, P1 or P2", rule.Name)
		case rule.Files == "" && rule.Require == nil && rule.Forbid == nil:
			return fmt.Errorf("the rule %s needs files, require or forbid", rule.Name)
		case !doublestar.ValidatePattern(rule.Files):
			return fmt.Errorf("the files of %s are not a valid glob", rule.Name)
		}
	}
	return nil
}

// sheetIn returns a folder's rules. A broken file is a finding, and has none.
func (l *library) sheetIn(folder string) *sheet {
	if known := l.sheets[folder]; known != nil {
		return known
	}
	sh, name := &sheet{}, filepath.Join(folder, rulesFile)
	l.sheets[folder] = sh
	if !exists(name) {
		return sh
	}
	line := 1
	text, err := readText(name)
	if err == nil {
		line, err = decodeStrictly(text, sh)
	}
	if err = cmp.Or(err, sh.validate()); err != nil {
		file, _ := filepath.Rel(l.root, name)
		l.loose = append(l.loose, finding{priority: p0, rule: ruleTeam, file: file, line: max(line, 1), text: "cannot be used: " + err.Error()})
		*sh = sheet{}
	}
	return sh
}

// applyTeamRules adds the findings of the team's rules. Of two priorities, the nearer file's holds.
func (l *library) applyTeamRules() {
	for _, s := range l.asked() {
		priorities := map[string]string{}
		for _, folder := range s.above() {
			sh := l.sheetIn(folder)
			for _, rule := range sh.Rules {
				s.apply(rule)
			}
			for rule, priority := range sh.Priority {
				priorities[rule] = cmp.Or(priorities[rule], priority)
			}
		}
		for i, f := range s.found {
			s.found[i].priority = cmp.Or(priorities[f.rule], f.priority)
		}
		s.found = slices.DeleteFunc(s.found, func(f finding) bool { return f.priority == "off" })
	}
}

func (s *skill) apply(rule teamRule) {
	glob, matched := cmp.Or(rule.Files, manifest), false
	report := func(at place, format string, subject any) {
		s.report(cmp.Or(rule.Priority, p1), rule.Name, at, "%s", cmp.Or(rule.Text, fmt.Sprintf(format, subject)))
	}
	for _, file := range s.files {
		if file == rulesFile || !doublestar.MatchUnvalidated(glob, file) {
			continue
		}
		matched = true
		text, err := s.read(file)
		if err != nil {
			continue // a pattern says nothing of a file that is not text
		}
		if rule.Require != nil && !rule.Require.MatchString(text) {
			report(place{file, 1}, "has nothing that matches %s", rule.Require)
		}
		if rule.Forbid != nil {
			if at := rule.Forbid.FindStringIndex(text); at != nil {
				report(place{file, strings.Count(text[:at[0]], "\n") + 1}, "matches %s, which is forbidden", rule.Forbid)
			}
		}
	}
	if !matched && rule.Require == nil && rule.Forbid == nil {
		report(place{manifest, 1}, "the skill has no file that matches %s", glob)
	}
}
