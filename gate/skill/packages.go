package skill

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/skill/document"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// installWords matches a line of a script that tells what to install.
var installWords = lazy.Regexp(`(?i)install|requir|depend|prerequisite|^\s*#\s+["']|--with|依赖|安装`)

// declares reports whether the instructions, a package list or the script's own notes name a package.
func (s *skill) declares(p *program, name string) bool {
	lower := strings.ToLower(name)
	spellings := []string{lower, strings.ReplaceAll(lower, "_", "-")}
	if known := packageOf[name]; known != "" {
		spellings = []string{known, "install " + lower}
	}
	namesIt := func(text string) bool { return source.ContainsAny(strings.ToLower(text), spellings...) }
	if namesIt(s.packageLists(p)) || slices.ContainsFunc(s.docs, func(doc *document.Document) bool { return namesIt(doc.Text) }) {
		return true
	}
	return s.anyInstallNote(namesIt) || s.anyTextFile(namesIt)
}

// anyInstallNote reports whether a line of a script that speaks of installing passes the test.
func (s *skill) anyInstallNote(test func(line string) bool) bool {
	for _, p := range s.scripts {
		for line := range strings.Lines(p.Text) {
			if test(line) && installWords().MatchString(line) && !strings.Contains(line, "require(") {
				return true
			}
		}
	}
	return false
}

// anyTextFile reports whether the text of one of the skill's notes or lists passes the test.
func (s *skill) anyTextFile(test func(text string) bool) bool {
	return slices.ContainsFunc(s.files, func(file string) bool {
		if file == casesFile || !noteExtensions[path.Ext(file)] || s.scripts[file] != nil {
			return false
		}
		text, _ := s.read(file) // what is not text declares nothing
		return test(text)
	})
}

var noteExtensions = source.Set{".md": true, ".txt": true, ".yaml": true, ".yml": true, ".toml": true, ".cfg": true, "": true}

// packageLists joins the files that may say what a script needs: beside it, in the skill, and above.
func (s *skill) packageLists(p *program) string {
	var all strings.Builder
	folders := s.above()
	for dir := path.Dir(p.File); dir != "."; dir = path.Dir(dir) {
		folders = append(folders, s.abs(dir))
	}
	for _, folder := range append(folders, s.abs("scripts")) {
		all.WriteString(s.lib.packageLists.get(folder, readPackageLists))
	}
	return all.String()
}

func readPackageLists(folder string) string {
	var all strings.Builder
	for _, name := range []string{"requirements.txt", "pyproject.toml", "setup.py", "Pipfile", "environment.yml", "package.json", "deno.json", "README.md"} {
		text, _ := readText(filepath.Join(folder, name)) // most are not there
		all.WriteString(text)
	}
	return all.String()
}
