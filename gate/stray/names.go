package stray

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/source"
)

var (
	backupName = regexp.MustCompile(`(?i)(?:~|\.(?:bak|backup|orig|rej|old|save|sw[op]|tmp|temp)\d*)$|(?:^|/)#[^/]*#$`)
	outputName = regexp.MustCompile(`(?i)\.(?:log(?:\.\d+)?|out|err|pid|prof|pprof|cpuprofile|coverage|eslintcache)$`)
	// scratchName matches what agents call the files in which they try things out, or keep an earlier version.
	scratchName = regexp.MustCompile(`(?i)(?:^|[/._-])(?:scratch\w*|tmp|temp|debug|repro\w*|playground|experiment)\d*(?:$|[/._-])` +
		`|[._ ](?:bak|backup|orig|old|copy)\.\w+$`)
)

// IsLeftover reports whether the file is what an editor, a merge or a program leaves behind. Tests may have output as their data.
func IsLeftover(file string) bool {
	if source.IsFixture(file) {
		return false
	}
	isOutput := outputName.MatchString(file) && !source.IsTest(file)
	return isOutput || backupName.MatchString(file)
}

// isLooseData reports whether the file is of a type that trying out a program may write.
func isLooseData(file string) bool {
	extensions := []string{".txt", ".json", ".jsonl", ".csv", ".html", ".xml", ".png", ".jpg", ".diff", ".patch", ".db", ".sqlite", ".md"}
	return slices.Contains(extensions, path.Ext(file))
}

// isSetting reports whether a tool finds the file by its name.
func isSetting(file string) bool {
	if source.IsManifest(file) || source.IsRunnerSetting(file) {
		return true
	}
	name := path.Base(file)
	isDotSetting := name[0] == '.' && !slices.Contains([]string{".md", ".txt", ".history"}, path.Ext(file))
	return isDotSetting || strings.Contains(name, "config")
}

// hasNoType reports whether a name says nothing of what reads the file, as when a shell has redirected into it.
// Those that tools look for, such as Dockerfile, CODEOWNERS and justfile, have a capital or end in "file".
func hasNoType(name string) bool {
	hasExtension := strings.ContainsFunc(path.Ext(name), unicode.IsLetter)
	return !hasExtension && name == strings.ToLower(name) && !strings.HasSuffix(name, "file")
}

// isUncollectedScript reports whether a Python file among the tests is neither one of them nor loaded with them.
func isUncollectedScript(file string) bool {
	isPythonScript := path.Ext(file) == ".py" && isScript(file)
	inTopFolder := strings.Count(file, "/") == 1
	return isPythonScript && inTopFolder && !strings.Contains(path.Base(file), "test")
}

// isScript reports whether the file is code that runs only when something imports or calls it.
func isScript(file string) bool {
	loadedByFolder := strings.Contains(file, "migration") || strings.HasSuffix(file, ".d.ts") || strings.HasPrefix(path.Base(file), "__")
	if loadedByFolder {
		return false
	}
	switch source.LanguageOf(file) {
	case source.JS, source.Python:
		return true
	}
	return slices.Contains([]string{".sh", ".bash", ".rb", ".pl"}, path.Ext(file))
}

// outputWord matches what agents call the files and folders to which they send a command's output.
var outputWord = regexp.MustCompile(`(?i)(?:^|[/._-])(?:out(?:put)?s?|logs?|results?|reports?|(?:html)?cov(?:erage)?|notes?)\d*(?:$|[/._-])`)

// topFolder is "" for a file at the root.
func topFolder(file string) string {
	if folder, _, nested := strings.Cut(file, "/"); nested {
		return folder
	}
	return ""
}
