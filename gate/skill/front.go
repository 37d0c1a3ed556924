package skill

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// The limits of the Agent Skills specification.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
	maxLines         = 500
)

// knownFields are the specification's, then those that Claude Code documents.
var knownFields = setOf(`name description license compatibility metadata allowed-tools
	argument-hint disable-model-invocation user-invocable model effort context agent hooks paths shell when_to_use`)

// frontMatter is the head of a SKILL.md.
type frontMatter struct {
	fields map[string]*yaml.Node
	// lines counts the head's lines, both fences included.
	lines int
}

func (f frontMatter) text(field string) string {
	if node := f.fields[field]; node != nil && node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return strings.TrimSpace(node.Value)
	}
	return ""
}

func (f frontMatter) at(field string) place {
	if node := f.fields[field]; node != nil {
		return place{manifest, node.Line}
	}
	return place{manifest, 1}
}

// lazy compiles a pattern on its first use.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	headPattern = lazy(`(?s)\A(---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|\z)`)
	linePattern = lazy(`^(?:yaml|toml): (?:unmarshal errors:\s*)?(?:line (\d+)[^:]*: )?`)
)

// splitLine parts a parser's message into its line and the rest.
func splitLine(err error) (int, string) {
	match := linePattern().FindStringSubmatch(err.Error())
	if match == nil {
		return 1, err.Error()
	}
	line, _ := strconv.Atoi(match[1])
	return line, err.Error()[len(match[0]):]
}

func (s *skill) checkFrontMatter(text string) {
	top := place{manifest, 1}
	head := headPattern().FindStringSubmatch(text)
	if head == nil {
		s.report(p0, ruleFrontMatter, top, "must begin with YAML front matter between two lines of ---, with a name and a description")
		return
	}
	s.front.lines = strings.Count(head[1], "\n") + 1
	var fields map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(head[1]), &fields); err != nil {
		line, why := splitLine(err)
		s.report(p0, ruleFrontMatter, place{manifest, line}, "the front matter is not a valid YAML mapping").detail = ": " + strings.Join(strings.Fields(why), " ")
		return
	}
	s.front.fields = map[string]*yaml.Node{}
	for key, node := range fields {
		s.front.fields[key] = &node
		if !knownFields[key] {
			s.report(p2, ruleFrontMatter, s.front.at(key), "the specification has no field %q; it belongs under metadata", key)
		}
	}
	s.checkName()
	s.checkFields()
	switch body := text[len(head[0]):]; {
	case strings.TrimSpace(body) == "":
		s.report(p1, ruleStructure, place{manifest, s.front.lines}, "has no instructions after its front matter")
	case strings.Count(body, "\n") > maxLines:
		s.report(p2, ruleStructure, top, "is longer than the %d lines that the specification advises", maxLines)
	}
}

func (s *skill) checkName() {
	name, at := norm.NFKC.String(s.front.text("name")), s.front.at("name")
	odd := func(r rune) bool {
		return r != '-' && !unicode.IsDigit(r) && !unicode.IsLetter(r) || unicode.IsUpper(r)
	}
	switch {
	case name == "":
		s.report(p0, ruleName, at, "the front matter has no name")
	case utf8.RuneCountInString(name) > maxName:
		s.report(p1, ruleName, at, "the name is longer than %d characters", maxName)
	case strings.ContainsFunc(name, odd) || strings.Contains("-"+name+"-", "--"):
		s.report(p1, ruleName, at, "the name %q must be lower-case letters and digits, joined by single hyphens", name)
	case name != norm.NFKC.String(s.folder()) && !s.alone:
		s.report(p1, ruleName, at, "the name %q must be the same as its folder's, %q", name, s.folder())
	}
}

func (s *skill) checkFields() {
	if s.front.text("description") == "" {
		s.report(p0, ruleFrontMatter, s.front.at("description"), "the front matter has no description as text, so no agent will choose the skill")
	}
	for field, limit := range map[string]int{"description": maxDescription, "compatibility": maxCompatibility} {
		if utf8.RuneCountInString(s.front.text(field)) > limit {
			s.report(p1, ruleFrontMatter, s.front.at(field), "the %s is longer than %d characters", field, limit)
		}
	}
	for _, field := range []string{"license", "compatibility", "allowed-tools"} {
		if s.front.fields[field] != nil && s.front.text(field) == "" {
			s.report(p2, ruleFrontMatter, s.front.at(field), "the specification wants %s to be text", field)
		}
	}
	if node := s.front.fields["metadata"]; node != nil && node.Decode(new(map[string]string)) != nil {
		s.report(p2, ruleFrontMatter, s.front.at("metadata"), "the specification wants metadata to map names to text")
	}
}
