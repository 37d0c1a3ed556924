package digest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/chain"
)

var (
	stopSetting      = lazy(`(?i)(?:^|[\s=.'"(,` + "`" + `])-*fail[-_]?fast|\s--bail|--stop-on-|stopOn\w+="true"|skipAfterFailureCount`)
	unittestStopFlag = lazy(`^-[bcqv]*f[bcqv]*$`)
)

// setToStop reports a stop at the first failure, in a runner whose output then looks like
// that of a whole run. The other runners say that they stopped, or are told not to.
func (e ending) setToStop() bool {
	text, failing := e.steps().Text, e.failing()
	if len(failing) == 0 {
		lastLines := strings.Join(e.generic.recent.last(12), "\n")
		return stopSetting.has(text + textOfFiles(e.dir, ".rspec", "phpunit.xml", "phpunit.xml.dist") + lastLines)
	}
	lifted := e.passedOver > 0 && e.exit == 0
	return slices.ContainsFunc(failing, func(t *tally) bool {
		switch t.runner {
		case goRunner:
			return !lifted && stopSetting.has(text+goFlags())
		case unittestRunner:
			return !lifted && (stopSetting.has(text) || slices.ContainsFunc(e.steps().Steps, stopsUnittest))
		case junitRunner:
			gradleStops := strings.Contains(text, "gradle") && !strings.Contains(text, "--continue")
			return gradleStops || stopSetting.has(text+textOfFiles(e.dir, "pom.xml", ".mvn/maven.config", "build.gradle", "build.gradle.kts"))
		case unlisted:
			return stopSetting.has(text)
		}
		return false
	})
}

func stopsUnittest(step chain.Step) bool {
	isPython := func(word string) bool { return word == unittestRunner || strings.HasSuffix(word, ".py") }
	return slices.ContainsFunc(step.Words, isPython) && slices.ContainsFunc(step.Words, unittestStopFlag.has)
}

func textOfFiles(dir string, names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := os.ReadFile(filepath.Join(dir, name)) // a project has only some of them
		text.WriteString(string(content) + "\n")
	}
	return text.String()
}
