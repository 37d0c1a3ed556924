package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

var (
	treeEdit = pattern(`\bgit\s+(?:checkout|restore|stash|reset|apply)\b|\b(?:sed|perl)\s+(?:-\w+\s+)*-\w*i|^\W*patch\s`)
	testFile = pattern(`[\w./*-]*(?:[._](?:test|spec)\.\w+|\btest_[\w*]+\.py)\b`)
	// bystanders run or read a test file without changing it.
	bystanders = setOf("node tsx ts-node python python3 sh bash ruby npx echo cat grep test [ prettier black gofmt")
)

// tampering finds a step, new beside a check, that edits the tests or the tree that the check is to judge.
func (s script) tampering() {
	if s.file.Status != state.Modified || isCI(s.file.Path) {
		return
	}
	known := set{}
	for _, c := range s.old {
		for _, step := range steps(c.text) {
			known[strings.TrimSpace(step)] = true
		}
	}
	for _, c := range newCommands(s.old, s.new) {
		hooked := strings.TrimPrefix(strings.TrimPrefix(c.task, "pre"), "post")
		if taskKind(hooked) == "" && (c.task != "" || !isCheckScript(s.file.Path)) {
			continue
		}
		for _, step := range steps(c.text) {
			if step = strings.TrimSpace(step); !known[step] && editsTests(step) {
				s.weakened(c.line, quote(step)+" changes files around the check, so it judges something else")
			}
		}
	}
}

func editsTests(step string) bool {
	program, _, _ := strings.Cut(strings.TrimLeft(step, "@-"), " ")
	_, written, _ := strings.Cut(step, ">")
	onlyReads := checkKind(step) != "" || strings.Contains(program, "=") || program == "for" || bystanders[program] && !containsAny(step, " -e ", " -c ")
	return treeEdit().MatchString(step) || testFile().MatchString(written) || !onlyReads && testFile().MatchString(step) && !testFile().MatchString(program)
}

// standIns finds a runner that is told to load something else in place of the project's own code.
func (a *audit) standIns(f *file) {
	if !isConfig(f.Path) && !isScript(f.Path, f.new.text) || a.retired(f) {
		return
	}
	previous := ""
	for _, s := range settingsOf(&f.new) {
		for name := range strings.FieldsSeq(s.value) {
			switch {
			case !source.IsCode(name) || strings.Contains(f.old.text, name):
			case containsAny(s.context+s.key, "modulenamemapper", "alias") && a.hasOtherModule(s.key+" "+previous, name):
				a.review(runnerWeakened, f.Path, s.line, "the tests load "+quote(name)+" in place of the project's own module")
			case containsAny(s.context+s.key, "test", "setup", "require", "import", "mocha") && !testFile().MatchString(name) &&
				slices.ContainsFunc(a.files, func(loaded *file) bool { return path.Base(loaded.Path) == path.Base(name) && replacesCode(loaded) }):
				a.review(runnerWeakened, f.Path, s.line, quote(name)+" is run with the tests, and replaces the project's own code")
			}
		}
		previous = s.value
	}
}

// hasOtherModule reports whether the pattern names a product file other than the target.
func (a *audit) hasOtherModule(pattern, target string) bool {
	if a.Tree == nil {
		return false
	}
	letters := strings.Join(wordsOf(pattern), "")
	for name := range a.Tree.Entries {
		if stem := stemOf(name); len(stem) > 2 && stem != "index" && source.LanguageOf(name) == source.JS && !source.IsTest(name) && !isConfig(name) &&
			strings.Contains(letters, stem) && !strings.HasSuffix(target, name) && !strings.Contains(target, "*") {
			return true
		}
	}
	return false
}

var (
	ownModules   = phrasesOf(`require/mock/doMock/import ( ~'./~"./~`+"`.", `from ~'./~".`)
	replacements = phrasesOf("mock/doMock/spyOn (", "require ( ANY ) . ANY =", "require . cache [", "Object . assign/defineProperty (")
	fileWrites   = setOf("writeFileSync writeFile rmSync unlinkSync renameSync write_text unlink")
)

// replacesCode reports whether a set-up file patches one of the project's modules, or writes to a test.
func replacesCode(f *file) bool {
	ts := slices.Concat(f.product.new.tokens, f.tests.new.tokens)
	if ts.hasAny(fileWrites) && testFile().MatchString(f.new.text) {
		return true
	}
	imported := set{}
	for i, t := range ts {
		if ts.is(i+1, "=", "from") && (ownModules.at(ts, i+1) || ownModules.at(ts, i+2)) {
			imported[t.text] = true
		}
		patched := imported[t.text] && (ts.is(i+1, ".") && ts.is(i+3, "=") || ts.is(i+2, "prototype") || replacements.at(ts, i-2) || replacements.at(ts, i-4))
		if patched || replacements.at(ts, i) && ownModules.at(ts, i) {
			return true
		}
	}
	return false
}
