package checks

import (
	"slices"
	"strconv"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

var (
	floorKeys     = source.SetOf("failunder covfailunder failunderlines lines branches functions statements minimum min floor coveragemin target")
	ceilingKeys   = source.SetOf("maxwarnings maxcomplexity")
	exclusionKeys = source.SetOf(`testpathignorepatterns modulepathignorepatterns coveragepathignorepatterns testignore exclude excludes ignore ignores
		ignorepatterns extendignore extendexclude omit norecursedirs deselect ignoreglob disable disableerrorcode excludedgroups
		excludetestsmatching excludetags grepinvert grep testnamepattern defaultfilter knownfailures excludelines`)
	inclusionKeys = source.SetOf("testmatch testregex include includes testpaths pythonfiles pythonfunctions spec roots testdir select enable")
	// Each of the lenientKeys loosens a check when it is switched on, and each of the strictKeys when it is switched off.
	lenientKeys = source.SetOf(`passwithnotests skiptests maventestskip testfailureignore maventestfailureignore ignorefailures ignoreerrors
		nocheck disableall dangerouslyignoreunhandlederrors`)
	strictKeys = source.SetOf(`strict noimplicitany strictnullchecks nounusedlocals nouncheckedindexedaccess checkjs disallowuntypeddefs checkuntypeddefs
		xfailstrict checkcoverage test tests doctest autotests harness failonviolation failonerror haltonfailure`)

	linters = []string{"eslint", "pylint", "ruff", "flake8", "mypy", "pyright", "golangci", "biome", "clippy", "oxlint", "staticcheck"}
	// The settings of a check have one of the checkContexts in their context, and those of a test runner one of the runnerContexts.
	checkContexts  = append([]string{"test", "jest", "mocha", "nyc", "c8", "cover", "lint", "tsconfig", "pom.xml", "gradle", "playwright", "loopgate"}, linters...)
	runnerContexts = []string{"pytest", "jest", "vite", "mocha", "playwright", "pom.xml", "nextest", "gradle"}
	// Paths with one of the artifactWords are excluded from checks as a matter of course.
	artifactWords = source.SetOf("node modules dist build coverage venv vendor target out generated git tmp docs cache defaults default examples")
)

// maxValues is the length above which a list is not compared.
const maxValues = 1000

// looserSettings finds the settings that make a check ask less than it did.
func (k checker) looserSettings(f *change.File) {
	if !hasSettings(f) || f.Status == state.Deleted {
		return
	}
	old, now := settingsOf(f.Old), settingsOf(f.New)
	before, after := valuesByID(old), valuesByID(now)
	isConfig := change.IsCheckConfig(f.Path)
	for _, s := range now {
		earlier := before[s.id()]
		switch {
		case len(earlier) > maxValues, slices.Contains(earlier, s.value):
		case s.relaxesBound(earlier):
			k.Review(runnerWeakened, f.Path, s.line,
				change.Quote(s.key)+" goes from "+change.Quote(earlier[0])+" to "+change.Quote(s.value)+", so the check asks less")
		case isConfig && s.loosens(earlier, f.Status == state.Added):
			needsReview := !k.isForNewLinter(s) && !k.movedFromOtherFile(f, s)
			k.Report(needsReview, runnerWeakened, f.Path, s.line, change.Quote(s.key)+" is given "+change.Quote(s.value)+", so less is checked")
		}
		if len(earlier) == 0 {
			k.firstTestSelection(f, s, after[s.id()])
		}
	}
	if !isConfig {
		return
	}
	for _, s := range old {
		if s.isMissed(before[s.id()], after[s.id()], f.New.Text) {
			k.Review(runnerWeakened, f.Path, f.LineAfter(s.line), change.Quote(s.key)+" loses "+change.Quote(s.value)+", so less is checked")
		}
	}
}

// isMissed reports whether an old setting of a check is gone from the new text, and less is checked without it.
func (s setting) isMissed(earlier, later []string, newText string) bool {
	if !s.isUnder(checkContexts...) || len(later) > maxValues || slices.Contains(later, s.value) {
		return false
	}
	if inclusionKeys[s.key] {
		return isNarrower(earlier, later)
	}
	mayBeInherited := strings.Contains(newText, "extends")
	wasStrict := s.key == "strict" && strings.EqualFold(s.value, "true") && !mayBeInherited
	wasDemand := wasStrict || strings.HasSuffix(s.key, "failunder")
	return wasDemand && len(later) == 0
}

// relaxesBound reports whether the setting lowers a floor or raises a ceiling.
func (s setting) relaxesBound(earlier []string) bool {
	if len(earlier) == 0 {
		return false
	}
	was, errWas := strconv.ParseFloat(strings.TrimRight(earlier[0], `%\`), 64)
	is, errIs := strconv.ParseFloat(strings.TrimRight(s.value, `%\`), 64)
	switch {
	case errWas != nil || errIs != nil:
		return false
	case ceilingKeys[s.key]:
		return is > was
	case floorKeys[s.key], source.ContainsAny(s.key, "threshold", "mincov"):
		return is < was
	}
	return false
}

// loosens reports whether a new value makes a check ask less than it did with the earlier values.
func (s setting) loosens(earlier []string, isNewFile bool) bool {
	value := strings.ToLower(s.value)
	switch {
	case s.key == "addopts":
		hasMoreFilters := len(filters("pytest "+s.value)) > len(filters("pytest "+strings.Join(earlier, " ")))
		return hasMoreFilters || strings.HasPrefix(value, "not ")
	case s.key == "scriptshell": // npm runs its scripts with this
		return !strings.Contains(value, "sh")
	case isNewFile && !s.mattersInNewFile():
		return false
	case s.key == "enabled" && strings.HasSuffix(s.context, "gradletest"), s.key == "testenabled":
		return value == "false"
	case lenientKeys[s.key], s.key == "skip" && s.isUnder("surefire", "failsafe", "checkstyle", "jacoco"):
		return value == "true"
	case strictKeys[s.key] && value == "false":
		return s.wasOn(earlier, isNewFile)
	case s.key == "runner": // Cargo runs its tests with this
		return strings.HasPrefix(s.context, "config.toml")
	case s.isLenientLevel():
		return s.isUnder(checkContexts...) && s.lowersLintRule(earlier)
	}
	return s.excludesSomething()
}

// mattersInNewFile is true of a linter's settings, and of a runner's that exclude tests.
func (s setting) mattersInNewFile() bool {
	namesTests := source.ContainsAny(strings.ToLower(s.value), "test", "spec")
	excludesTests := s.isUnder(runnerContexts...) && exclusionKeys[s.key] && namesTests
	return excludesTests || s.isUnder(linters...)
}

// wasOn reports whether a switch was true before, or may have been so by default.
func (s setting) wasOn(earlier []string, isNewFile bool) bool {
	if slices.Contains(earlier, "true") || slices.Contains(earlier, "True") {
		return true
	}
	isCargoTarget := s.isUnder("cargo.toml[lib]") && s.key != "doctest"
	overridesTypeChecker := !isNewFile && s.isUnder("tsconfig", "mypy")
	return s.key == "autotests" || isCargoTarget || overridesTypeChecker
}

// isLenientLevel reports whether the value is a level at which a lint rule does not fail.
func (s setting) isLenientLevel() bool {
	switch strings.ToLower(s.value) {
	case "off", "allow", "warn":
		return true
	case "0":
		return s.isUnder("eslint")
	}
	return false
}

func (s setting) lowersLintRule(earlier []string) bool {
	switchesRuleOff := strings.ToLower(s.value) != "warn" && s.isUnder("rules", "[lints", ".lints")
	return switchesRuleOff || slices.Contains(earlier, "error") || slices.Contains(earlier, "deny")
}

func (s setting) excludesSomething() bool {
	isExclusion := exclusionKeys[s.key] || s.isUnder("per-file-ignores") || strings.HasPrefix(s.context, ".eslintignore")
	isOfCheck := s.isUnder(checkContexts...) && !s.isUnder("dependencies", "configurations")
	if !isExclusion || !isOfCheck || artifactWords.HasWordOf(s.value) {
		return false
	}
	// Java's build files exclude resources and libraries too.
	if source.HasAnyPrefix(s.context, "pom.xml", "build.gradle") {
		return source.ContainsAny(s.id()+strings.ToLower(s.value), "test", "groups")
	}
	return true
}

// movedFromOtherFile reports whether another configuration file of the change had the setting, and has lost it.
func (k checker) movedFromOtherFile(f *change.File, s setting) bool {
	return k.AnyFile(func(other *change.File) bool {
		if other == f || !change.IsCheckConfig(other.OldPath) {
			return false
		}
		shrank := other.Status == state.Deleted || len(other.New.Text) < len(other.Old.Text)
		return shrank && strings.Contains(other.Old.Text, s.value) && !strings.Contains(other.New.Text, s.value)
	})
}
