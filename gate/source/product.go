package source

import (
	"path"
	"strings"

	"loopgate/state"
)

var (
	nonProductFolders = SetOf("vendor node_modules third_party dist docs examples benches .github .devcontainer .husky .storybook")
	buildScripts      = SetOf("setup.py noxfile.py build.rs")
)

// IsProductChange reports whether a change is to a file that tests are meant to guard:
// not a test itself, a sample, a tool's settings, type declarations or generated code.
func IsProductChange(change state.FileChange) bool {
	isLink := change.NewMode == "120000"
	if change.Status == state.Deleted || len(change.After) == 0 || isLink {
		return false
	}
	head := change.After[:min(len(change.After), 1000)]
	isGenerated := ContainsAny(string(head), "DO NOT EDIT", "@generated")
	return !isGenerated && isProductPath(change.Path)
}

func isProductPath(file string) bool {
	name := path.Base(file)
	isToolSetting := strings.Contains(name, ".config.") && !strings.Contains("/"+file, "/src/")
	switch {
	case nonProductFolders.HasAny(strings.Split(path.Dir(file), "/")):
		return false
	case ContainsAny(name, ".d.ts", ".d.mts", ".pyi", ".min.", ".stories.", ".gradle"):
		return false
	case isToolSetting, buildScripts[file], strings.HasPrefix(name, "."):
		return false
	}
	return !IsTest(file)
}
