package detect

import (
	"path"

	"loopgate/adapters/git"
	"loopgate/state"
)

func javaParts(files *files) []part {
	var parts []part
	for _, dir := range files.outermost("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") {
		found := part{dir: dir, tools: []string{"mvn", "mvnw", "gradle", "gradlew"}}
		switch {
		case files.has(dir, "pom.xml"):
			found.addCheck("test", state.KindTest, buildTool(files, dir, "mvnw", "mvn")+" --batch-mode --fail-at-end test")
		case path.Base(dir) != "android": // the Android part of a mobile app needs an SDK
			found.addCheck("test", state.KindTest, buildTool(files, dir, "gradlew", "gradle")+" --console=plain --continue test")
		}
		parts = append(parts, found)
	}
	return parts
}

// buildTool prefers the project's wrapper, even one that was committed without its executable bit.
func buildTool(files *files, dir, wrapper, tool string) string {
	switch files.view.Entries[path.Join(dir, wrapper)].Mode {
	case "":
		return tool
	case git.ModeExecutable:
		return "./" + wrapper
	default:
		return "sh ./" + wrapper
	}
}
