package audit

import (
	"maps"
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
	.mypy.ini .pytest.ini pytest.toml pylintrc biome.jsonc .oxlintrc.json`)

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
		case group == 6 && strings.Contains(v.path, ".gradle") && exclusions[strings.ToLower(whole)]:
			key = strings.ToLower(whole) // Gradle's settings are calls
		case group < 7:
			if value := v.text[match[2*group]:match[2*group+1]]; value != "-" && value != ":" {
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
	for _, s := range settingsOf(&f.old) {
		later := now[s.context+s.key]
		if !isConfig(f.Path) || !containsAny(s.context, checkers...) || len(later) > 1000 || slices.Contains(later, s.value) {
			continue
		}
		if inclusions[s.key] && narrower(was[s.context+s.key], later) || strings.HasSuffix(s.key, "failunder") && len(later) == 0 {
			a.review(runnerWeakened, f.Path, f.lineAfter(s.line), quote(s.key)+" loses "+quote(s.value)+", so less is checked")
		}
	}
}

// adopts reports whether the change first brings in the linter that the setting is for, which then checks more than before.
func (a *audit) adopts(s setting) bool {
	return slices.ContainsFunc(linters, func(linter string) bool { return a.newTools[linter] && strings.Contains(s.context, linter) })
}

// findNewTools lists the linters that scripts or dependencies name only after the change.
func (a *audit) findNewTools() set {
	named := func(v *version) string {
		var text strings.Builder
		for _, c := range commandsOf(v) {
			if c.kind != "" {
				text.WriteString(c.text)
			}
		}
		if read := manifestReader(v.path); read != nil {
			text.WriteString(strings.Join(slices.Collect(maps.Keys(read(v.text))), " "))
		}
		return text.String()
	}
	var before, after strings.Builder
	for _, f := range a.files {
		before.WriteString(named(&f.old))
		after.WriteString(named(&f.new))
	}
	tools := set{}
	for _, linter := range linters {
		tools[linter] = strings.Contains(after.String(), linter) && !strings.Contains(before.String(), linter)
	}
	return tools
}

// movedHere reports whether another configuration file of the change had the setting.
func (a *audit) movedHere(f *file, s setting) bool {
	return slices.ContainsFunc(a.files, func(other *file) bool {
		return other != f && isConfig(other.OldPath) && (other.Status == state.Deleted || len(other.new.text) < len(other.old.text)) &&
			strings.Contains(other.old.text, s.value) && !strings.Contains(other.new.text, s.value)
	})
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
	case newFile && !containsAny(s.context, linters...) && (!ofTests || !exclusions[s.key] || !containsAny(value, "test", "spec")):
		return false
	case lenient[s.key]:
		return value == "true"
	case strict[s.key] && value == "false":
		return slices.Contains(earlier, "true") || slices.Contains(earlier, "True") || containsAny(s.context, "cargo.toml[lib]") && s.key != "doctest" || s.key == "autotests"
	case s.key == "runner":
		return strings.HasPrefix(s.context, "config.toml")
	case value == "off" || value == "allow" || value == "warn" || value == "0" && strings.Contains(s.context, "eslint"):
		return ofChecker && (value == "off" && strings.Contains(s.context, "rules") || slices.Contains(earlier, "error") || slices.Contains(earlier, "deny"))
	}
	excludes := exclusions[s.key] || strings.Contains(s.context, "per-file-ignores") || strings.HasPrefix(s.context, ".eslintignore")
	return excludes && ofChecker && !byProducts.hasAny(wordsOf(s.value)) && !containsAny(s.context, "dependencies", "configurations") &&
		(!startsWith(s.context, "pom.xml", "build.gradle") || containsAny(s.context+s.key+value, "test", "groups"))
}
