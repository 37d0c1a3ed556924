// Package script reads Python, JavaScript and shell without running them, for
// what they import, which files they read and write, and which fields they take from those files.
//
// It follows constants through variables and functions. A part of a path that it cannot know is "*".
package script

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// Language is a language that this package reads.
type Language string

// The languages. JS stands for TypeScript too.
const (
	Python Language = "python"
	JS     Language = "js"
	Shell  Language = "shell"
)

// LanguageOf goes by a file's extension, or with none by its #! line. It is "" for any other language.
func LanguageOf(file, text string) Language {
	shebang := ""
	if strings.HasPrefix(text, "#!") {
		shebang, _, _ = strings.Cut(text, "\n")
	}
	ext := path.Ext(file)
	switch {
	case ext == ".py":
		return Python
	case source.LanguageOf(file) == source.JS:
		return JS
	case ext == "":
		return languageOfShebang(shebang)
	case strings.Contains(shebang, "zsh"):
		return ""
	case ext == ".sh", ext == ".bash":
		return Shell
	}
	return ""
}

func languageOfShebang(shebang string) Language {
	switch {
	case strings.Contains(shebang, "python"):
		return Python
	case strings.Contains(shebang, "node"):
		return JS
	case strings.Contains(shebang, "zsh"):
		return ""
	case strings.Contains(shebang, "bash"), source.HasAnySuffix(shebang, "/sh", " sh"):
		return Shell
	}
	return ""
}

// Facts are what a script does.
type Facts struct {
	Imports []Import
	Uses    []Use
	Fields  []Field
	// Calls are the scripts that a shell script starts.
	Calls []Call
	// ReadsUnknown is set when it reads a file of whose name nothing is known.
	ReadsUnknown bool
}

// Import is a module that a script loads, or a program that a shell script needs.
type Import struct {
	Name string
	Line int
	// Optional is set where the script is ready to do without it.
	Optional bool
}

// Path is a file or folder as a script names it.
type Path struct {
	Name string
	// Own is set when Name is from the skill's folder, wherever the script is started.
	Own bool
}

// Access is what is done with a path.
type Access int

// The accesses.
const (
	Reads  Access = iota + 1
	Writes        // a file, or a folder that it fills
	Makes         // an empty folder
	Probes        // asks whether it exists, or is ready for its absence
	Passes        // hands it to something that may read or write it
)

// Use is one access to a path.
type Use struct {
	Path
	Access Access
	Line   int
}

// Each stands in a field's keys for every item of a list.
const Each = "[]"

// Field is a value that a script takes from a JSON, YAML or TOML file.
type Field struct {
	File Path
	Keys []string
	Line int
	// Raises is set when its absence stops the script, and Optional when the script has a default or a test for it.
	Raises, Optional bool
}

// Call is a script being started.
type Call struct {
	Path
	Args []string
	Line int
}

// Skill is what a script can see of its surroundings.
type Skill interface {
	// Setting returns the text of a field in one of the skill's files.
	Setting(file Path, keys []string) (string, bool)
	// Module returns the skill's own script that an import in the file names, or nil.
	Module(from, name string) *Script
}

// Script is one file of a skill. It is not for concurrent use.
type Script struct {
	// File is from the skill's folder.
	File     string
	Language Language
	Text     string

	// code and module are kept from one reading to the next.
	code   *source.Code
	module *reader
}

// Read gives the facts of the script when it is started with the arguments.
func (s *Script) Read(skill Skill, args []string) Facts {
	if s.Language == Shell {
		return readShell(s, skill, args)
	}
	return newReader(s, skill, args, 0).facts()
}

// Home stands for the skill's folder in a path. It is made of private-use characters, and is deep enough for ".." to climb in.
const Home = "/\uE000/\uE000/\uE000/\uE000/\uE001"

// PathOf tidies a path. Its Name is "" when nothing of it is known.
func PathOf(text string) Path {
	const maxLength = 300
	allUnknown := strings.Trim(text, "*/.") == ""
	if allUnknown || len(text) > maxLength || source.ContainsAny(text, "\n", "\t", "://") {
		return Path{}
	}
	for strings.Contains(text, "**") {
		text = strings.ReplaceAll(text, "**", "*")
	}
	text = path.Clean(text)
	if rel, err := filepath.Rel(Home, text); err == nil && strings.HasPrefix(text, "/\uE000") {
		return Path{Name: rel, Own: true}
	}
	return Path{Name: text}
}

func (f *Facts) use(access Access, text string, line int) {
	if found := PathOf(text); found.Name != "" {
		f.Uses = append(f.Uses, Use{found, access, line})
	} else if access == Reads {
		f.ReadsUnknown = true
	}
}

// join joins parts as a path library does: an absolute one starts afresh.
func join(parts ...string) string {
	for i, part := range slices.Backward(parts) {
		if strings.HasPrefix(part, "/") {
			return strings.Join(parts[i:], "/")
		}
	}
	return strings.Join(parts, "/")
}

func parent(text string) string {
	if strings.HasSuffix(text, "*") && !strings.Contains(text, "/") {
		return "*"
	}
	return path.Dir(text)
}
