package dependency

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/state/lazy"
)

// Requirements maps each dependency of a manifest to its version or origin.
type Requirements map[string]string

// A reader finds nothing in a manifest that does not parse. The project's checks report that.
type reader func(text string) Requirements

var readers = map[string]reader{
	"go.mod":             readGoMod,
	"package.json":       readJSON,
	"composer.json":      readJSON,
	"Cargo.toml":         readTOML,
	"pyproject.toml":     readTOML,
	"Pipfile":            readTOML,
	"libs.versions.toml": readTOML,
	"setup.py":           readSetup,
	"setup.cfg":          readSetup,
	"pom.xml":            readMatches(mavenDependency),
	"build.gradle":       readMatches(gradleDependency),
	"build.gradle.kts":   readMatches(gradleDependency),
	"Gemfile":            readMatches(gem),
	".gitmodules":        readMatches(submodule),
}

// readerOf returns nil for a file that is no manifest.
func readerOf(name string) reader {
	base := path.Base(name)
	isList := path.Ext(base) == ".txt" || path.Ext(base) == ".in"
	isNamedRequirements := strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements"
	if isList && isNamedRequirements {
		return readPipList
	}
	return readers[base]
}

// IsManifest reports whether dependencies can be read from the file.
func IsManifest(name string) bool { return readerOf(name) != nil }

// Read returns the dependencies of a manifest, and none of any other file.
func Read(v change.Version) Requirements {
	if read := readerOf(v.Path); read != nil {
		return read(v.Text)
	}
	return nil
}

var (
	mavenDependency  = lazy.Regexp(`<(?:dependency|plugin)>\s*(?:<groupId>([^<]+)</groupId>\s*)?<artifactId>([^<]+)</artifactId>\s*(?:<version>([^<]+))?`)
	gradleDependency = lazy.Regexp(`(?:[iI]mplementation|[aA]pi|Only|[cC]ompile|classpath|Processor)\b[ (]*(?:platform\()?["']([^:"']+):([^:"']+):?([^"']*)`)
	gem              = lazy.Regexp(`(?m)^\s*gem\s+["']([^"']+)["'],?(.*)`)
	submodule        = lazy.Regexp(`(?m)^\s*url\s*=\s*(\S+)()`)
)

// readMatches reads a manifest by a pattern whose last group is the version and whose others are the name.
func readMatches(expr func() *regexp.Regexp) reader {
	return func(text string) Requirements {
		found := Requirements{}
		for _, match := range expr().FindAllStringSubmatch(text, -1) {
			last := len(match) - 1
			name := strings.TrimPrefix(strings.Join(match[1:last], ":"), ":")
			found[name] = strings.TrimSpace(match[last])
		}
		return found
	}
}

// Of two jsonSections that name a package, the later counts.
var jsonSections = []string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies", "require", "require-dev", "overrides", "resolutions"}

func readJSON(text string) Requirements {
	var sections map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &sections)
	found := Requirements{}
	for _, section := range jsonSections {
		var entries map[string]json.RawMessage
		_ = json.Unmarshal(sections[section], &entries)
		for name, version := range entries {
			if !strings.HasPrefix(string(version), `"workspace:`) {
				found[name] = change.Printable(strings.Trim(string(version), `"`))
			}
		}
	}
	return found
}
