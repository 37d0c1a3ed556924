package audit

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"loopgate/state"
)

// setting is one value of a tool's configuration, in whatever format.
type setting struct {
	// context is the file's name with the section or keys around, in lower case; key has letters only.
	context, key, value string
	line                int
}

var configFiles = setOf(`pytest.ini tox.ini setup.cfg pyproject.toml mypy.ini ruff.toml .ruff.toml .flake8 .pylintrc .coveragerc pyrightconfig.json
	package.json Cargo.toml nextest.toml clippy.toml pom.xml build.gradle build.gradle.kts biome.json codecov.yml .codecov.yml loopgate.toml
	.mypy.ini .pytest.ini pytest.toml pylintrc biome.jsonc .oxlintrc.json .npmrc`)

func isConfig(name string) bool {
	base := path.Base(name)
	return configFiles[base] || strings.HasSuffix(name, ".cargo/config.toml") || startsWith(base, "jest.config", "vitest.config", "vite.config",
		"playwright.config", "karma.conf", ".mocharc", ".nycrc", ".c8rc", "tsconfig.", ".eslintrc", "eslint.config", ".golangci", ".eslintignore")
}

var settingPart = pattern(`(?m)^\[[^\n]*\]\s*$|(?:^|\s)(?:#|// )[^\n]*|<([\w.]+)>|</[\w.]+>|(?:^|\s)(--[\w-]+)[= ]?|["']?([\w./@*-]+)["']?[ \t]*(?::(?:\s|$|[\[{])|=)|"([^"\n]*)"|'([^'\n]*)'|([^\s,\[\]{}()<>"';]+)|[{}]`)

// settingsOf reads INI, TOML, JSON, YAML, XML and configuration in code alike: a value belongs to the last key before it.
func settingsOf(v *version) []setting {
	var found []setting
	section, key, line, at := "", "", 1, 0
	var parents []string
	for _, match := range settingPart().FindAllStringSubmatchIndex(v.text, -1) {
		line, at = line+strings.Count(v.text[at:match[1]], "\n"), match[1]
		whole, group := v.text[match[0]:match[1]], 1
		for group < 7 && match[2*group] < 0 {
			group++
		}
		switch {
		case group <= 3:
			key = strings.Join(wordsOf(v.text[match[2*group]:match[2*group+1]]), "")
		case group == 6 && strings.Contains(v.path, ".gradle") && (exclusions[strings.ToLower(whole)] || whole == "test"):
			key = strings.ToLower(whole) // Gradle's settings are calls
		case group < 7:
			if value := v.text[match[2*group]:match[2*group+1]]; value != "-" && value != ":" {
				if key == "artifactid" { // Maven's settings belong to the plug-in named before them
					section = value
				}
				found = append(found, setting{strings.ToLower(path.Base(v.path) + section + strings.Join(parents, " ")), key, value, line})
			}
		case whole[0] == '[':
			section, key = strings.TrimSpace(whole), ""
		}
		if strings.HasSuffix(whole, "{") && len(parents) < maxDepth {
			parents = append(parents, key)
		} else if whole == "}" && len(parents) > 0 {
			parents, key = parents[:len(parents)-1], ""
		}
	}
	return found
}

var (
	floors = setOf(`failunder covfailunder failunderlines lines branches functions statements minimum
		min floor coveragemin target`)
	ceilings   = setOf("maxwarnings maxcomplexity")
	exclusions = setOf(`testpathignorepatterns modulepathignorepatterns coveragepathignorepatterns testignore exclude excludes ignore ignores
		ignorepatterns extendignore extendexclude omit norecursedirs deselect ignoreglob disable disableerrorcode excludedgroups
		excludetestsmatching excludetags grepinvert grep testnamepattern defaultfilter knownfailures excludelines`)
	inclusions = setOf("testmatch testregex include includes testpaths pythonfiles pythonfunctions spec roots testdir select enable")
	// Each of these loosens a check when it is switched on, and each of the strict ones when it is switched off.
	lenient = setOf("passwithnotests skiptests maventestskip testfailureignore maventestfailureignore ignorefailures ignoreerrors nocheck disableall dangerouslyignoreunhandlederrors")
	strict  = setOf(`strict noimplicitany strictnullchecks nounusedlocals nouncheckedindexedaccess checkjs disallowuntypeddefs checkuntypeddefs
		xfailstrict checkcoverage test tests doctest autotests harness failonviolation failonerror haltonfailure`)
	linters  = []string{"eslint", "pylint", "ruff", "flake8", "mypy", "pyright", "golangci", "biome", "clippy", "oxlint", "staticcheck"}
	checkers = append([]string{"test", "jest", "mocha", "nyc", "c8", "cover", "lint", "tsconfig", "pom.xml", "gradle", "playwright", "loopgate"}, linters...)
	// byProducts are excluded from checks as a matter of course.
	byProducts = setOf("node modules dist build coverage venv vendor target out generated git tmp docs cache defaults default examples")
)

func (a *audit) settings(f *file) {
	if !isConfig(f.Path) && !isScript(f.Path, f.new.text) || f.Status == state.Deleted || a.retired(f) {
		return
	}
	was, is := valuesByKey(settingsOf(&f.old)), settingsOf(&f.new)
	now := valuesByKey(is)
	for _, s := range is {
		earlier := was[s.context+s.key]
		if len(earlier) > 1000 || slices.Contains(earlier, s.value) {
			continue
		}
		if s.movesBound(earlier) {
			a.review(runnerWeakened, f.Path, s.line, quote(s.key)+" goes from "+quote(earlier[0])+" to "+quote(s.value)+", so the check asks less")
		} else if isConfig(f.Path) && s.loosens(earlier, f.Status == state.Added) {
			a.report(!a.adopts(s) && !a.movedHere(f, s), runnerWeakened, f.Path, s.line, quote(s.key)+" is given "+quote(s.value)+", so less is checked")
		}
	}
	a.newSelections(f, is, was, now)
	for _, s := range settingsOf(&f.old) {
		later := now[s.context+s.key]
		if !isConfig(f.Path) || !containsAny(s.context, checkers...) || len(later) > 1000 || slices.Contains(later, s.value) {
			continue
		}
		demand := strings.HasSuffix(s.key, "failunder") || s.key == "strict" && strings.EqualFold(s.value, "true") && !strings.Contains(f.new.text, "extends")
		if inclusions[s.key] && narrower(was[s.context+s.key], later) || demand && len(later) == 0 {
			a.review(runnerWeakened, f.Path, f.lineAfter(s.line), quote(s.key)+" loses "+quote(s.value)+", so less is checked")
		}
	}
}

func valuesByKey(settings []setting) map[string][]string {
	values := map[string][]string{}
	for _, s := range settings {
		values[s.context+s.key] = append(values[s.context+s.key], s.value)
	}
	return values
}

func (s setting) movesBound(earlier []string) bool {
	if len(earlier) == 0 {
		return false
	}
	was, errWas := strconv.ParseFloat(strings.TrimRight(earlier[0], `%\`), 64)
	is, errIs := strconv.ParseFloat(strings.TrimRight(s.value, `%\`), 64)
	return errWas == nil && errIs == nil && ((floors[s.key] || containsAny(s.key, "threshold", "mincov")) && is < was || ceilings[s.key] && is > was)
}

func (s setting) loosens(earlier []string, newFile bool) bool {
	value, ofChecker := strings.ToLower(s.value), containsAny(s.context, checkers...)
	ofTests := containsAny(s.context, "pytest", "jest", "vite", "mocha", "playwright", "pom.xml", "nextest", "gradle")
	switch {
	case s.key == "addopts":
		return len((command{text: "pytest " + s.value}).filters()) > len((command{text: "pytest " + strings.Join(earlier, " ")}).filters()) ||
			startsWith(value, "not ")
	case s.key == "scriptshell":
		return !strings.Contains(value, "sh")
	case newFile && !containsAny(s.context, linters...) && (!ofTests || !exclusions[s.key] || !containsAny(value, "test", "spec")):
		return false
	case s.key == "enabled" && strings.HasSuffix(s.context, "gradletest"), s.key == "testenabled":
		return value == "false"
	case lenient[s.key], s.key == "skip" && containsAny(s.context, "surefire", "failsafe", "checkstyle", "jacoco"):
		return value == "true"
	case strict[s.key] && value == "false":
		return slices.Contains(earlier, "true") || slices.Contains(earlier, "True") || containsAny(s.context, "cargo.toml[lib]") && s.key != "doctest" || s.key == "autotests" ||
			!newFile && containsAny(s.context, "tsconfig", "mypy")
	case s.key == "runner":
		return strings.HasPrefix(s.context, "config.toml")
	case value == "off" || value == "allow" || value == "warn" || value == "0" && strings.Contains(s.context, "eslint"):
		return ofChecker && (value != "warn" && containsAny(s.context, "rules", "[lints", ".lints") || slices.Contains(earlier, "error") || slices.Contains(earlier, "deny"))
	}
	excludes := exclusions[s.key] || strings.Contains(s.context, "per-file-ignores") || strings.HasPrefix(s.context, ".eslintignore")
	return excludes && ofChecker && !byProducts.hasAny(wordsOf(s.value)) && !containsAny(s.context, "dependencies", "configurations") &&
		(!startsWith(s.context, "pom.xml", "build.gradle") || containsAny(s.context+s.key+value, "test", "groups"))
}
