package dependency

import (
	"strings"

	"loopgate/state/lazy"
)

var (
	pipRequirement = lazy.Regexp(`^([A-Za-z0-9][\w.-]*)\s*([\[<>=!~;@].*)?$`)
	setupList      = lazy.Regexp(`(?s)_requires?\s*=\s*(\[.*?\]\s*[,)\n]|\{.*?\}|(?:\n[ \t]+[^\n]+)+)`)
	setupEntry     = lazy.Regexp(`["']([^"']+)["']\s*[,\]]|(?m)^[ \t]+(\w[^\n]*)`)
)

func readPipList(text string) Requirements {
	found := Requirements{}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		found.addPip(strings.TrimRight(line, "\\ \r\n"))
	}
	return found
}

func readSetup(text string) Requirements {
	found := Requirements{}
	for _, list := range setupList().FindAllStringSubmatch(text, -1) {
		for _, entry := range setupEntry().FindAllStringSubmatch(list[1], -1) {
			found.addPip(entry[1] + entry[2])
		}
	}
	return found
}

// addPip adds an entry such as "requests>=2", or an address.
func (r Requirements) addPip(entry string) {
	entry = strings.TrimSpace(entry)
	if match := pipRequirement().FindStringSubmatch(entry); match != nil {
		r[match[1]] = strings.ReplaceAll(match[2], " ", "")
	} else if strings.Contains(entry, "://") {
		r[entry] = ""
	}
}
