package audit

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

const indirect = " // indirect"

var (
	mavenDependency  = pattern(`<(?:dependency|plugin)>\s*(?:<groupId>([^<]+)</groupId>\s*)?<artifactId>([^<]+)</artifactId>\s*(?:<version>([^<]+))?`)
	gradleDependency = pattern(`(?:[iI]mplementation|[aA]pi|Only|[cC]ompile|classpath|Processor)\b[ (]*(?:platform\()?["']([^:"']+):([^:"']+):?([^"']*)`)
	gem              = pattern(`(?m)^\s*gem\s+["']([^"']+)["'],?(.*)`)
	submodule        = pattern(`(?m)^\s*url\s*=\s*(\S+)()`)
	pipRequirement   = pattern(`^([A-Za-z0-9][\w.-]*)\s*([\[<>=!~;@].*)?$`)
	setupList        = pattern(`(?s)_requires?\s*=\s*(\[.*?\]\s*[,)\n]|\{.*?\}|(?:\n[ \t]+[^\n]+)+)`)
	setupEntry       = pattern(`["']([^"']+)["']\s*[,\]]|(?m)^[ \t]+(\w[^\n]*)`)
)

// matching reads a manifest by a pattern whose last group is the version and whose others are the name.
func matching(expr func() *regexp.Regexp) func(string) requirements {
	return func(text string) requirements {
		found := requirements{}
		for _, match := range expr().FindAllStringSubmatch(text, -1) {
			last := len(match) - 1
			found[strings.TrimPrefix(strings.Join(match[1:last], ":"), ":")] = strings.TrimSpace(match[last])
		}
		return found
	}
}

func goRequirements(text string) requirements {
	found, block := requirements{}, ""
	for line := range strings.Lines(text) {
		entry, comment, _ := strings.Cut(line, "//")
		fields, verb := strings.Fields(entry), block
		if block == "" && len(fields) > 0 {
			verb, fields = fields[0], fields[1:]
		}
		switch {
		case slices.Equal(fields, []string{"("}):
			block = verb
		case slices.Equal(fields, []string{")"}):
			block = ""
		case len(fields) < 2:
		case verb == "require" && strings.Contains(comment, "indirect"):
			found[fields[0]] = fields[1] + indirect
		case verb == "require":
			found[fields[0]] = fields[1]
		case verb == "replace":
			found[fields[0]+" (replaced)"] = strings.Join(fields[1:], " ")
		}
	}
	return found
}

func jsonRequirements(text string) requirements {
	var sections map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &sections) // the checks report a manifest that does not parse
	found := requirements{}
	for _, section := range []string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies",
		"require", "require-dev", "overrides", "resolutions"} {
		var entries map[string]json.RawMessage
		_ = json.Unmarshal(sections[section], &entries)
		for name, wanted := range entries {
			if !strings.HasPrefix(string(wanted), `"workspace:`) {
				found[name] = oneLine(strings.Trim(string(wanted), `"`))
			}
		}
	}
	return found
}

func pipRequirements(text string) requirements {
	found := requirements{}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		found.addPip(strings.TrimRight(line, "\\ \r\n"))
	}
	return found
}

func (r requirements) addPip(entry string) {
	entry = strings.TrimSpace(entry)
	if match := pipRequirement().FindStringSubmatch(entry); match != nil {
		r[match[1]] = strings.ReplaceAll(match[2], " ", "")
	} else if strings.Contains(entry, "://") {
		r[entry] = ""
	}
}

func setupRequirements(text string) requirements {
	found := requirements{}
	for _, list := range setupList().FindAllStringSubmatch(text, -1) {
		for _, entry := range setupEntry().FindAllStringSubmatch(list[1], -1) {
			found.addPip(entry[1] + entry[2])
		}
	}
	return found
}

// tomlRequirements reads Cargo's, Python's and Gradle's manifests, whose tables nest freely.
func tomlRequirements(text string) requirements {
	var document any
	_, _ = toml.Decode(text, &document)
	found := requirements{}
	found.addTOML("", document, false)
	return found
}

var (
	dependencyTables = setOf("dependencies dev-dependencies build-dependencies dev-packages libraries requires crates-io")
	dependencyGroups = setOf("optional-dependencies dependency-groups")
)

func (r requirements) addTOML(key string, node any, listed bool) {
	switch node := node.(type) {
	case []any:
		for _, entry := range node {
			if text, ok := entry.(string); ok && (listed || dependencyTables[key]) {
				r.addPip(text)
			}
		}
	case map[string]any:
		for name, child := range node {
			if !dependencyTables[key] && key != "packages" {
				r.addTOML(name, child, dependencyGroups[key])
			} else if wanted := fmt.Sprint(child); name != "python" && name != "find" && !containsAny(wanted, "path:", "workspace:true") {
				// One name may be in several tables, which come in no order.
				r[name] = max(r[name], strings.TrimPrefix(wanted, "map"))
			}
		}
	}
}
