package skill

import (
	"cmp"
	"path"
	"strings"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
)

// dataFile returns the skill's JSON, YAML or TOML file that a script means by a path, and its content, or nil.
func (s *skill) dataFile(p script.Path) (string, *datafile.Node) {
	file := cmp.Or(s.fromInstalled(p.Name), p.Name)
	if rest, ok := strings.CutPrefix(file, "*/"); ok && datafile.IsConfiguration(rest) {
		file = rest
	}
	if !datafile.Is(file) || path.IsAbs(file) {
		return "", nil
	}
	if _, known := s.dataFiles[file]; !known {
		s.dataFiles[file] = nil
		if text, err := s.read(file); err == nil {
			s.dataFiles[file] = s.parseDataFile(file, text, p0)
		}
	}
	return file, s.dataFiles[file]
}

// parseDataFile reports a file that does not parse at the given priority, and then returns nil.
func (s *skill) parseDataFile(file, text, priority string) *datafile.Node {
	parsed, fault := datafile.Parse(file, text)
	if fault != nil {
		f := s.report(priority, ruleSyntax, place{file, fault.Line}, "does not parse")
		f.detail, f.upstream = ": "+fault.Text, s.foreign(file)
	}
	return parsed
}

// Setting implements script.Skill.
func (s *skill) Setting(file script.Path, keys []string) (string, bool) {
	_, root := s.dataFile(file)
	if root == nil {
		return "", false
	}
	nodes := root.At(keys)
	if len(nodes) != 1 {
		return "", false
	}
	return nodes[0].Text, nodes[0].IsText
}

// checkUnreadConfiguration finds a configuration file that no script is known to read, and that does not parse.
func (s *skill) checkUnreadConfiguration() {
	for _, file := range s.files {
		if _, isRead := s.dataFiles[file]; isRead || !datafile.IsConfiguration(file) {
			continue
		}
		if source.IsTest(file) || paths.InFolder(file, source.SetOf("templates examples")) {
			continue
		}
		text, err := s.read(file)
		// A template, or JSON with comments, need not parse.
		if err == nil && !source.ContainsAny(text, "{{", "// ") {
			s.parseDataFile(file, text, p1)
		}
	}
}
