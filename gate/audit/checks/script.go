package checks

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/command"
	"loopgate/gate/source"
	"loopgate/state"
)

// script is a changed shell script, makefile, CI file or package.json.
type script struct {
	*change.Change
	file *change.File
	// old and now are all its lines, and removed and added those that are in only one version.
	old, now, removed, added []scriptLine
}

// scriptLine is one logical line of a script, without its comment.
type scriptLine struct {
	// task is the npm script or the make target that it belongs to, if the file has such.
	task, text string
	number     int
	// kind is that of the first check that it runs, or "".
	kind state.CheckKind
}

// newScript gives a file that is no script no lines.
func newScript(c *change.Change, f *change.File) script {
	old, now := scriptLines(f.Old), scriptLines(f.New)
	return script{Change: c, file: f, old: old, now: now, removed: subtract(old, now), added: subtract(now, old)}
}

func (s script) review(line int, text string) { s.Review(runnerWeakened, s.file.Path, line, text) }

// subtract returns the lines that have no equal among the others.
func subtract(lines, others []scriptLine) []scriptLine {
	known := change.Counter{}
	for _, other := range others {
		known[other.task+"\n"+other.text]++
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l scriptLine) bool { return known.Take(l.task + "\n" + l.text) })
}

func (l scriptLine) isCheck() bool       { return l.kind != "" }
func (l scriptLine) isInCheckTask() bool { return command.TaskKind(l.task) != "" }

var filesWithCommands = source.SetOf("tox.ini maven.config package.json loopgate.toml")

func isScript(v change.Version) bool {
	base, ext := path.Base(v.Path), path.Ext(v.Path)
	hasShebang := ext == "" && strings.HasPrefix(v.Text, "#!")
	isShell := ext == ".sh" || ext == ".bash" || hasShebang || source.HasAnyPrefix(v.Path, ".husky/", ".githooks/")
	holdsTasks := isMakefile(v.Path) || filesWithCommands[base] || strings.HasPrefix(base, "Taskfile.")
	return isShell || holdsTasks || isCI(v.Path)
}

var makefileNames = source.SetOf("makefile gnumakefile justfile")

func isMakefile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return makefileNames[base] || path.Ext(base) == ".mk"
}

func isCI(name string) bool {
	return source.HasAnyPrefix(name, ".github/workflows/", ".circleci/", ".buildkite/", ".ci/", ".gitlab-ci", ".travis",
		"azure-pipelines", "Jenkinsfile", "bitbucket-pipelines")
}

// dashIgnoresFailure reports whether a command's leading "-" means that in the file. In YAML it starts an item of a list.
func dashIgnoresFailure(name string) bool { return isMakefile(name) || path.Base(name) == "tox.ini" }

// isCheckScript reports whether the file's name says that it runs checks.
func isCheckScript(name string) bool {
	namesCheck := func(word string) bool { return command.TaskKind(word) != "" }
	return source.IsTest(name) || slices.ContainsFunc(source.Words(path.Base(name)), namesCheck)
}

func scriptLines(v change.Version) []scriptLine {
	const maxContinuedLength = 4000
	if !isScript(v) {
		return nil
	}
	if path.Base(v.Path) == "package.json" {
		return packageScripts(v)
	}
	var lines []scriptLine
	task, continued := "", ""
	for number, line := range v.Lines() {
		if start, continues := strings.CutSuffix(line, `\`); continues && len(continued) < maxContinuedLength {
			continued += start
			continue
		}
		line = continued + line
		continued = ""
		text, _, _ := strings.Cut(" "+strings.TrimSpace(line), " #")
		switch {
		case isMakefile(v.Path) && isMakeRule(line):
			target, prerequisites, _ := strings.Cut(line, ":")
			task = target
			text = "make " + strings.Join(strings.Fields(prerequisites), " && make ")
		case !dashIgnoresFailure(v.Path):
			text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "- "), "run: ")
		}
		text = change.Printable(text)
		if text != "" {
			lines = append(lines, scriptLine{task, text, number, command.LineKind(text)})
		}
	}
	return lines
}

func isMakeRule(line string) bool {
	return strings.Contains(line, ":") && !strings.Contains(line, "=") && !source.HasAnyPrefix(line, "\t", " ", ".", "#")
}

func packageScripts(v change.Version) []scriptLine {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(v.Text), &manifest) // the checks report a manifest that does not parse
	numbers := map[string]int{}
	for number, line := range v.Lines() {
		if key, _, ok := strings.Cut(strings.TrimSpace(line), `": "`); ok && numbers[key] == 0 {
			numbers[key] = number
		}
	}
	var lines []scriptLine
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		text := change.Printable(manifest.Scripts[name])
		lines = append(lines, scriptLine{name, text, max(1, numbers[`"`+name]), command.LineKind(text)})
	}
	return lines
}
