package checks

import (
	"path"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// setting is one value of a tool's configuration, in whatever format.
type setting struct {
	// context is the file's name with the section or the keys around the setting, in lower case.
	context string
	// key is in lower case, with letters and digits only.
	key   string
	value string
	line  int
}

// id is shared by the values of one list, and by a setting's old and new value.
func (s setting) id() string { return s.context + s.key }

func (s setting) isUnder(parts ...string) bool { return source.ContainsAny(s.context, parts...) }

func valuesByID(settings []setting) map[string][]string {
	values := map[string][]string{}
	for _, s := range settings {
		values[s.id()] = append(values[s.id()], s.value)
	}
	return values
}

func hasSettings(f *change.File) bool { return change.IsCheckConfig(f.Path) || isScript(f.New) }

// settingPart matches one piece of configuration. Its groups are numbered by the constants below.
var settingPart = lazy.Regexp(`(?m)` + strings.Join([]string{
	`^\[[^\n]*\]\s*$`,         // a section
	`(?:^|\s)(?:#|// )[^\n]*`, // a comment
	`<([\w.]+)>`,
	`</[\w.]+>`,
	`(?:^|\s)(--[\w-]+)[= ]?`,
	`["']?([\w./@*-]+)["']?[ \t]*(?::(?:\s|$|[\[{])|=)`,
	`"([^"\n]*)"`,
	`'([^'\n]*)'`,
	`([^\s,\[\]{}()<>"';]+)`,
	`[{}]`,
}, "|"))

const (
	noGroup = iota
	xmlTag
	longFlag
	assignedKey
	doubleQuoted
	singleQuoted
	bareWord
)

// matchedGroup returns the one group of settingPart that took part in a match, and its text.
func matchedGroup(text string, match []int) (int, string) {
	for group := xmlTag; group <= bareWord; group++ {
		if start := match[2*group]; start >= 0 {
			return group, text[start:match[2*group+1]]
		}
	}
	return noGroup, ""
}

// settingsOf reads INI, TOML, JSON, YAML, XML and configuration in code alike: a value belongs to the last key before it.
func settingsOf(v change.Version) []setting {
	var (
		found        []setting
		section, key string
		parents      []string // the keys of the open braces
	)
	line, counted := 1, 0
	for _, match := range settingPart().FindAllStringSubmatchIndex(v.Text, -1) {
		line += strings.Count(v.Text[counted:match[1]], "\n")
		counted = match[1]
		whole := v.Text[match[0]:match[1]]
		group, text := matchedGroup(v.Text, match)
		switch {
		case group == noGroup:
			if whole[0] == '[' {
				section, key = strings.TrimSpace(whole), ""
			}
		case group <= assignedKey:
			key = strings.Join(source.Words(text), "")
		case group == bareWord && isGradleCall(v.Path, text):
			key = strings.ToLower(text)
		case text != "-" && text != ":":
			if key == "artifactid" { // Maven's settings belong to the plug-in named before them
				section = text
			}
			context := strings.ToLower(path.Base(v.Path) + section + strings.Join(parents, " "))
			found = append(found, setting{context, key, text, line})
		}
		switch {
		case strings.HasSuffix(whole, "{") && len(parents) < source.MaxDepth:
			parents = append(parents, key)
		case whole == "}" && len(parents) > 0:
			parents, key = parents[:len(parents)-1], ""
		}
	}
	return found
}

// isGradleCall recognizes a key of Gradle's, whose settings are calls such as `exclude "Slow*"`.
func isGradleCall(file, word string) bool {
	isKnownKey := word == "test" || exclusionKeys[strings.ToLower(word)]
	return isKnownKey && strings.Contains(file, ".gradle")
}
