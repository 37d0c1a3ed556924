package skill

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/gate/skill/datafile"
)

// rulesFile holds a team's rules for the skills in its folder and below.
const rulesFile = "skill-rules.toml"

// teamRules is one file of rules.
type teamRules struct {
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

func isPriority(text string) bool { return text == p0 || text == p1 || text == p2 }

func (rules *teamRules) validate() error {
	for rule, priority := range rules.Priority {
		if !isPriority(priority) && priority != "off" {
			return fmt.Errorf("the priority of %s must be P0, P1, P2 or off", rule)
		}
	}
	for _, rule := range rules.Rules {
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

// teamRulesIn returns a folder's rules. A broken file is a finding, and has none.
func (l *library) teamRulesIn(folder string) *teamRules {
	if known := l.teamRules[folder]; known != nil {
		return known
	}
	name := filepath.Join(folder, rulesFile)
	rules, line, err := readTeamRules(name)
	if err != nil {
		file, _ := filepath.Rel(l.root, name)
		l.report(p0, ruleTeam, place{file, line}, "cannot be used: "+err.Error())
		rules = &teamRules{}
	}
	l.teamRules[folder] = rules
	return rules
}

// readTeamRules gives no rules for a file that is not there. With an error it returns the line at fault, or 0.
func readTeamRules(name string) (rules *teamRules, line int, err error) {
	rules = &teamRules{}
	if !exists(name) {
		return rules, 0, nil
	}
	text, err := readText(name)
	if err != nil {
		return nil, 0, err
	}
	line, err = datafile.DecodeTOML(text, rules)
	if err != nil {
		return nil, line, err
	}
	return rules, 0, rules.validate()
}

// applyTeamRules adds the findings of the team's rules. Of two priorities, the nearer file's holds.
func (l *library) applyTeamRules() {
	for _, s := range l.requested() {
		priorities := map[string]string{}
		for _, folder := range s.above() {
			rules := l.teamRulesIn(folder)
			for _, rule := range rules.Rules {
				s.applyTeamRule(rule)
			}
			for rule, priority := range rules.Priority {
				priorities[rule] = cmp.Or(priorities[rule], priority)
			}
		}
		for i, f := range s.findings {
			s.findings[i].priority = cmp.Or(priorities[f.rule], f.priority)
		}
		s.findings = slices.DeleteFunc(s.findings, func(f finding) bool { return f.priority == "off" })
	}
}

func (s *skill) applyTeamRule(rule teamRule) {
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
