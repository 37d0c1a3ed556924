package skill

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// The limits of the Agent Skills specification.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
	maxLines         = 500
)

// knownFields are the specification's, then those that Claude Code documents.
var knownFields = source.SetOf(`name description license compatibility metadata allowed-tools
	argument-hint disable-model-invocation user-invocable model effort context agent hooks paths shell when_to_use`)

// frontMatter is the YAML at the top of a SKILL.md.
type frontMatter struct {
	fields map[string]*yaml.Node
	// lines counts its lines, both fences included.
	lines int
}

func (f frontMatter) text(field string) string {
	node := f.fields[field]
	if node == nil || node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return ""
	}
	return strings.TrimSpace(node.Value)
}

func (f frontMatter) at(field string) place {
	if node := f.fields[field]; node != nil {
		return place{manifest, node.Line}
	}
	return place{manifest, 1}
}

// frontMatterPattern's group is the front matter without its closing line.
var frontMatterPattern = lazy.Regexp(`(?s)\A(---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|\z)`)

func (s *skill) checkFrontMatter(text string) {
	top := place{manifest, 1}
	head := frontMatterPattern().FindStringSubmatch(text)
	if head == nil {
		s.report(p0, ruleFrontMatter, top, "must begin with YAML front matter between two lines of ---, with a name and a description")
		return
	}
	s.front.lines = strings.Count(head[1], "\n") + 1
	var fields map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(head[1]), &fields); err != nil {
		line, why := datafile.SplitError(err)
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
	body := text[len(head[0]):]
	switch {
	case strings.TrimSpace(body) == "":
		s.report(p1, ruleStructure, place{manifest, s.front.lines}, "has no instructions after its front matter")
	case strings.Count(body, "\n") > maxLines:
		s.report(p2, ruleStructure, top, "is longer than the %d lines that the specification advises", maxLines)
	}
}

func (s *skill) checkName() {
	name, at := norm.NFKC.String(s.front.text("name")), s.front.at("name")
	isForbidden := func(r rune) bool { return unicode.IsUpper(r) || source.IsSeparator(r) }
	isBadWord := func(word string) bool { return word == "" || strings.ContainsFunc(word, isForbidden) }
	switch {
	case name == "":
		s.report(p0, ruleName, at, "the front matter has no name")
	case utf8.RuneCountInString(name) > maxName:
		s.report(p1, ruleName, at, "the name is longer than %d characters", maxName)
	case slices.ContainsFunc(strings.Split(name, "-"), isBadWord):
		s.report(p1, ruleName, at, "the name %q must be lower-case letters and digits, joined by single hyphens", name)
	case name != norm.NFKC.String(s.folder()) && !s.isRepository:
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
