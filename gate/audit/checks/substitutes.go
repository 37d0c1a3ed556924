package checks

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// substitutedModules finds a runner that is told to load something else in place of the project's own code.
func (k checker) substitutedModules(f *change.File) {
	if !hasSettings(f) {
		return
	}
	previousValue := ""
	for _, s := range settingsOf(f.New) {
		isAlias := source.ContainsAny(s.id(), "modulenamemapper", "alias")
		loadsWithTests := source.ContainsAny(s.id(), "test", "setup", "require", "import", "mocha")
		for name := range strings.FieldsSeq(s.value) {
			switch {
			case !source.IsCode(name), strings.Contains(f.Old.Text, name):
			case isAlias && k.namesOtherModule(s.key+" "+previousValue, name):
				k.Review(runnerWeakened, f.Path, s.line, "the tests load "+change.Quote(name)+" in place of the project's own module")
			case loadsWithTests && k.isPatchingSetupFile(name):
				k.Review(runnerWeakened, f.Path, s.line, change.Quote(name)+" is run with the tests, and replaces the project's own code")
			}
		}
		previousValue = s.value
	}
}

// namesOtherModule reports whether an alias's pattern names a product file other than the alias's target.
func (k checker) namesOtherModule(pattern, target string) bool {
	if k.Tree == nil || strings.Contains(target, "*") {
		return false
	}
	letters := strings.Join(source.Words(pattern), "")
	for name := range k.Tree.Entries {
		isModule := source.LanguageOf(name) == source.JS && !source.IsTest(name) && !change.IsCheckConfig(name)
		if !isModule || strings.HasSuffix(target, name) {
			continue
		}
		if stem := change.Stem(name); len(stem) > 2 && stem != "index" && strings.Contains(letters, stem) {
			return true
		}
	}
	return false
}

func (k checker) isPatchingSetupFile(name string) bool {
	if testFile().MatchString(name) {
		return false
	}
	return k.AnyFile(func(f *change.File) bool { return path.Base(f.Path) == path.Base(name) && patchesProject(f) })
}

var (
	loadsOwnModule = source.NewPattern(`require/mock/doMock/import ( ~'./~"./~`+"`.", `from ~'./~".`)
	replacingCalls = source.NewPattern("mock/doMock/spyOn (", "require ( ANY ) . ANY =", "require . cache [", "Object . assign/defineProperty (")
	fileWrites     = source.SetOf("writeFileSync writeFile rmSync unlinkSync renameSync write_text unlink")
)

// patchesProject reports whether a set-up file patches one of the project's modules, or writes to a test.
func patchesProject(f *change.File) bool {
	ts := slices.Concat(f.Product.New.Tokens, f.Tests.New.Tokens)
	if ts.HasAny(fileWrites) && testFile().MatchString(f.New.Text) {
		return true
	}
	imported := source.Set{}
	for i, t := range ts {
		isFollowedByImport := loadsOwnModule.At(ts, i+1) || loadsOwnModule.At(ts, i+2)
		if ts.Is(i+1, "=", "from") && isFollowedByImport {
			imported[t.Text] = true
		}
		patchesImport := imported[t.Text] && isPatchedAt(ts, i)
		mocksOwnModule := replacingCalls.At(ts, i) && loadsOwnModule.At(ts, i)
		if patchesImport || mocksOwnModule {
			return true
		}
	}
	return false
}

// isPatchedAt recognizes module.name = …, module.prototype, spyOn(module and Object.assign(module.
func isPatchedAt(ts source.Run, i int) bool {
	isArgument := replacingCalls.At(ts, i-2) || replacingCalls.At(ts, i-4)
	return ts.Match(i+1, ". ONE =") || ts.Is(i+2, "prototype") || isArgument
}
