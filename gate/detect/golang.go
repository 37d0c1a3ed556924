package detect

import (
	"path"
	"slices"
	"strings"

	"loopgate/state"
)

// goParts gives each module a part. The modules of a go.work at the root share one.
func goParts(files *files) []part {
	modules := files.folders("go.mod")
	if files.has(".", "go.work") {
		used := words(withoutComments(files.text(".", "go.work"), "//"))
		// Go refuses to work in a module that the workspace leaves out.
		modules = slices.DeleteFunc(modules, func(dir string) bool {
			return !slices.ContainsFunc(used, func(word string) bool { return path.Clean(word) == dir }) &&
				!strings.Contains(files.text(".", "go.work"), dir+`"`)
		})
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

func goPart(files *files, dir string, modules []string) part {
	found := part{dir: dir, runners: []string{"go", "gotestsum", "ginkgo", "golangci-lint"}, add: "go get", packages: goModules}
	if files.has(dir, "vendor/modules.txt") {
		found.afterAdd = "go mod vendor"
	}
	var patterns []string
	hasCode, links := false, false
	for _, module := range modules {
		pattern := "./..."
		if module != dir {
			pattern = quote("./" + module + "/...")
		}
		patterns = append(patterns, pattern)
		hasCode = hasCode || len(goFiles(files, module, ".go")) > 0
		links = links || hasUntestedProgram(files, module)
	}
	packages := strings.Join(patterns, " ")
	if !hasCode {
		return found // vet and test fail when they find no package
	}
	found.check("vet", state.KindLint, "go vet "+packages)
	if files.has(dir, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json") && installed("golangci-lint") {
		found.check("lint", state.KindLint, "golangci-lint run --allow-parallel-runners "+packages)
	}
	found.check("test", state.KindTest, "go test "+packages)
	if links {
		found.check("build", state.KindBuild, "go build -buildvcs=false -o /dev/null "+packages)
	}
	return found
}

// goFiles lists a module's own files, without those of modules inside it.
func goFiles(files *files, module, suffix string) []string {
	return files.below(module, func(file string) bool {
		if !strings.HasSuffix(file, suffix) || file == "tools.go" {
			return false
		}
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if files.has(path.Join(module, dir), "go.mod") {
				return false
			}
		}
		return true
	})
}

// hasUntestedProgram finds what vet and test leave out: a program that no test links.
func hasUntestedProgram(files *files, module string) bool {
	tests := goFiles(files, module, "_test.go")
	return slices.ContainsFunc(goFiles(files, module, "main.go"), func(file string) bool {
		return path.Base(file) == "main.go" &&
			!slices.ContainsFunc(tests, func(test string) bool { return path.Dir(test) == path.Dir(file) })
	})
}

func withoutComments(text, marker string) string {
	var kept strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		code, _, _ := strings.Cut(line, marker)
		kept.WriteString(code + "\n")
	}
	return kept.String()
}
