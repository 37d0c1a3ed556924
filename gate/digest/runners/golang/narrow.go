package golang

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

var testFlags = runners.Flags{
	Switches: "-v -race -short -cover -json -failfast -trimpath -fullpath",
	Valued:   "-tags -timeout -count -p -parallel -cpu -shuffle -skip -mod -vet -covermode -coverpkg -coverprofile -ldflags -gcflags",
}

// narrow names the changed files' packages, and the tests that those files define.
func narrow(call runners.Call, change runners.Change) runners.Narrowed {
	if !call.Is("go", "test") || call.HasFlag("-run", "--run", "-test.run", "-C", "-args", "-bench", "-fuzz") {
		return runners.Narrowed{}
	}
	var files, packages, tests []string
	for _, file := range change.Files {
		if !strings.HasSuffix(file, "_test.go") {
			continue
		}
		source := change.Read(file)
		if suiteMethod.Match(source) {
			return runners.Narrowed{} // the function that runs it may be in any file
		}
		if own := testsThatRan(source, path.Dir(file), change.Ran); len(own) > 0 {
			files, tests = append(files, file), append(tests, own...)
			packages = append(packages, strings.TrimSuffix("./"+path.Dir(file), "/."))
		}
	}
	slices.Sort(packages)
	added := append([]string{"-run", "^(" + strings.Join(tests, "|") + ")$"}, slices.Compact(packages)...)
	return testFlags.Select(call, call.Index("test")+1, files, added).Apply(call)
}

var (
	testFunction = scan.Lazy(`(?m)^func ((?:Test|Example|Fuzz)[\pL\pN_]*)\(`)
	suiteMethod  = scan.Lazy(`(?m)^func \(.*\) Test`)
)

// testsThatRan returns the tests that a file defines, and that ran in the package of its folder.
func testsThatRan(source, folder string, ran []string) []string {
	var tests []string
	for _, found := range testFunction().FindAllStringSubmatch(source, -1) {
		isThatTest := func(name string) bool {
			importPath, test, _ := strings.Cut(name, state.NameSeparator)
			return test == found[1] && (folder == "." || strings.HasSuffix(importPath, "/"+folder))
		}
		if slices.ContainsFunc(ran, isThatTest) {
			tests = append(tests, found[1])
		}
	}
	return tests
}
