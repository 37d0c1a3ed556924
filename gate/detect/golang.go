package detect

import (
	"path"
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/state"
)

// goParts gives each module a part. The modules of a go.work at the root share one.
func goParts(files *files) []part {
	modules := files.folders("go.mod")
	if files.has(".", "go.work") {
		// Go refuses to work in a module that the workspace leaves out.
		work := files.text(".", "go.work")
		modules = slices.DeleteFunc(modules, func(dir string) bool { return !usesModule(work, dir) })
		if len(modules) == 0 {
			return nil
		}
		return []part{goPart(files, ".", modules)}
	}
	var parts []part
	for _, dir := range modules {
		// A further module with no tests is mostly there to pin tools.
		wanted := ".go"
		if len(parts) > 0 {
			wanted = "_test.go"
		}
		if len(modules) == 1 || len(goFiles(files, dir, wanted)) > 0 {
			parts = append(parts, goPart(files, dir, []string{dir}))
		}
	}
	return parts
}

// usesModule reports whether the text of a go.work names the folder, bare or in quotes.
func usesModule(work, dir string) bool {
	isDir := func(word string) bool { return path.Clean(word) == dir }
	return slices.ContainsFunc(shell.RoughWords(withoutComments(work, "//")), isDir) || strings.Contains(work, dir+`"`)
}

func goPart(files *files, dir string, modules []string) part {
	found := part{dir: dir, tools: []string{"go", "gotestsum", "ginkgo", "golangci-lint"}, add: "go get", packages: goModules}
	if files.has(dir, "vendor/modules.txt") {
		found.afterAdd = "go mod vendor"
	}
	var patterns []string
	hasCode, needsBuild := false, false
	for _, module := range modules {
		pattern := "./..."
		if module != dir {
			pattern = shell.QuoteIfNeeded("./" + module + "/...")
		}
		patterns = append(patterns, pattern)
		hasCode = hasCode || len(goFiles(files, module, ".go")) > 0
		needsBuild = needsBuild || hasUntestedProgram(files, module)
	}
	packages := strings.Join(patterns, " ")
	if !hasCode {
		return found // vet and test fail when they find no package
	}
	found.addCheck("vet", state.KindLint, "go vet "+packages)
	if files.has(dir, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json") && installed("golangci-lint") {
		found.addCheck("lint", state.KindLint, "golangci-lint run --allow-parallel-runners "+packages)
	}
	found.addCheck("test", state.KindTest, "go test "+packages)
	if needsBuild {
		found.addCheck("build", state.KindBuild, "go build -buildvcs=false -o /dev/null "+packages)
	}
	return found
}

// goFiles lists a module's own files, without those of modules inside it.
func goFiles(files *files, module, suffix string) []string {
	return files.below(module, func(file string) bool {
		return strings.HasSuffix(file, suffix) && file != "tools.go" && !files.inNested(module, file, "go.mod")
	})
}

// hasUntestedProgram reports whether a module has a program with no tests. Only go build would link it.
func hasUntestedProgram(files *files, module string) bool {
	tests := goFiles(files, module, "_test.go")
	return slices.ContainsFunc(goFiles(files, module, "main.go"), func(file string) bool {
		isBeside := func(test string) bool { return path.Dir(test) == path.Dir(file) }
		return path.Base(file) == "main.go" && !slices.ContainsFunc(tests, isBeside)
	})
}
