package skill

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"

	"loopgate/gate/skill/script"
	"loopgate/gate/source"
)

// setting is a parsed JSON, YAML or TOML file, or a part of one.
type setting struct {
	// fields is nil unless it is a mapping.
	fields map[string]*setting
	items  []*setting
	text   string
	isText bool
}

var (
	dataExtensions = setOf(".json .yaml .yml .toml")
	sampleData     = lazy(`(?i)sample|example|fixture|demo`)
	configWords    = lazy(`(?i)(^|[/_.-])(config|configs|configuration|settings|conf|defaults)([/_.-])`)
)

func isConfiguration(file string) bool {
	return dataExtensions[path.Ext(file)] && configWords().MatchString(file)
}

// parseData reads text by its file's extension.
func parseData(file, text string) (*setting, *script.Fault) {
	var parsed any
	var err error
	switch path.Ext(file) {
	case ".json":
		err = json.Unmarshal([]byte(text), &parsed)
	case ".toml":
		err = toml.Unmarshal([]byte(text), &parsed)
	default:
		err = yaml.Unmarshal([]byte(text), &parsed)
	}
	if err == nil {
		return settingOf(reflect.ValueOf(parsed)), nil
	}
	line, why := splitLine(err)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = strings.Count(text[:max(broken.Offset-1, 0)], "\n") + 1
	}
	return nil, &script.Fault{Line: line, Text: strings.Join(strings.Fields(why), " ")}
}

func settingOf(v reflect.Value) *setting {
	node := &setting{}
	switch v.Kind() {
	case reflect.Interface:
		return settingOf(v.Elem())
	case reflect.Map:
		node.fields = map[string]*setting{}
		for key, value := range v.Seq2() {
			node.fields[fmt.Sprint(key)] = settingOf(value)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			node.items = append(node.items, settingOf(item))
		}
	case reflect.String:
		node.text, node.isText = v.String(), true
	case reflect.Invalid:
		node.fields = map[string]*setting{} // null, or a section left empty
	default:
		node.text = fmt.Sprint(v)
	}
	return node
}

// at returns every part that the keys lead to.
func (n *setting) at(keys []string) []*setting {
	nodes := []*setting{n}
	for _, key := range keys {
		var next []*setting
		for _, node := range nodes {
			if key == script.Each {
				next = append(next, node.items...)
			} else if child := node.fields[key]; child != nil {
				next = append(next, child)
			}
		}
		nodes = next
	}
	return nodes
}

// settingsIn returns the skill's file that a script means by a path, and its content, or nil.
func (s *skill) settingsIn(p script.Path) (string, *setting) {
	file := p.Name
	if inside := s.installed(file); inside != "" {
		file = inside
	}
	if rest, ok := strings.CutPrefix(file, "*/"); ok && isConfiguration(rest) {
		file = rest
	}
	if !dataExtensions[path.Ext(file)] || path.IsAbs(file) {
		return "", nil
	}
	if _, known := s.settings[file]; !known {
		s.settings[file] = nil
		if text, err := s.read(file); err == nil {
			s.settings[file] = s.parseSettings(file, text, p0)
		}
	}
	return file, s.settings[file]
}

func (s *skill) parseSettings(file, text, priority string) *setting {
	parsed, fault := parseData(file, text)
	if fault != nil {
		f := s.report(priority, ruleSyntax, place{file, fault.Line}, "does not parse")
		f.detail, f.upstream = ": "+fault.Text, s.foreign(file)
	}
	return parsed
}

// Setting implements script.Skill.
func (s *skill) Setting(file script.Path, keys []string) (string, bool) {
	if _, root := s.settingsIn(file); root != nil {
		if found := root.at(keys); len(found) == 1 && found[0].isText {
			return found[0].text, true
		}
	}
	return "", false
}

// checkSettings holds the fields that scripts read against the files that should have them.
func (s *skill) checkSettings() {
	read := set{}
	for _, field := range s.fields() {
		read[field.Keys[len(field.Keys)-1]] = true
	}
	for at, field := range s.fields() {
		if file, root := s.settingsIn(field.File); root != nil && !s.rewrites(file) {
			s.checkField(at, field, file, root, read)
		}
	}
	for _, file := range s.files {
		_, known := s.settings[file]
		// Other files may be templates, or JSON with comments, and only a script that reads one shows that it must parse.
		if !known && isConfiguration(file) && !source.IsTest(file) && !inFolder(file, set{"templates": true, "examples": true}) {
			if text, err := s.read(file); err == nil && !strings.Contains(text, "{{") && !strings.Contains(text, "// ") {
				s.parseSettings(file, text, p1)
			}
		}
	}
}

func (s *skill) fields() func(func(place, script.Field) bool) {
	return func(yield func(place, script.Field) bool) {
		for _, p := range s.programs() {
			for _, facts := range p.facts() {
				for _, field := range facts.Fields {
					if p.live && !yield(place{p.File, field.Line}, field) {
						return
					}
				}
			}
		}
	}
}

// rewrites reports whether a script or a command writes the file, so that its present fields say nothing.
func (s *skill) rewrites(file string) bool {
	return slices.ContainsFunc(s.flow, func(t touch) bool {
		return t.Access == script.Writes && (t.Name == file && (!t.prose || !isConfiguration(file)) || t.Name == "*/"+file)
	})
}

// objectMembers are what JavaScript gives every value.
var objectMembers = setOf("length constructor prototype toString default")

func (s *skill) checkField(at place, field script.Field, file string, root *setting, read set) {
	last := len(field.Keys) - 1
	key, parents := field.Keys[last], root.at(field.Keys[:last])
	if len(root.at(field.Keys)) > 0 || len(parents) == 0 || parents[0].fields == nil || objectMembers[key] && !field.Raises {
		return
	}
	present := slices.Sorted(maps.Keys(parents[0].fields))
	slip := slices.IndexFunc(present, func(other string) bool { return !read[other] && isNear(other, key) })
	priority, effect := p1, "so it silently gets nothing"
	switch {
	case !field.Raises && sampleData().MatchString(file):
		priority = p2 // the user's own data may have it
	case field.Optional && slip < 0:
		priority, effect = p2, "so it falls back on a default"
	case field.Optional:
		effect = "so it falls back on a default"
	case field.Raises:
		priority, effect = p0, "so it will crash"
	}
	if strings.HasPrefix(field.File.Name, "*") && !slices.ContainsFunc(present, func(other string) bool { return read[other] }) {
		priority = p2 // the script may mean another file of that name
	}
	name := strings.ReplaceAll(strings.Join(field.Keys, "."), "."+script.Each, script.Each)
	f := s.report(priority, ruleField, at, "reads the field %s, which %s lacks, %s", name, file, effect)
	if f.upstream = s.foreign(file); slip >= 0 {
		f.detail = "; there is " + present[slip]
	}
}
