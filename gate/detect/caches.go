package detect

import (
	"context"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
)

// SetupInputs lists, sorted, the manifests and lock files whose change calls for set-up to run again.
func SetupInputs(tree *git.View) []string {
	var inputs []string
	for file := range tree.Entries {
		if !slices.ContainsFunc(strings.Split(file, "/"), holdsOthersManifests) && source.IsManifest(file) {
			inputs = append(inputs, file)
		}
	}
	slices.Sort(inputs)
	return inputs
}

func holdsOthersManifests(folder string) bool {
	return slices.Contains([]string{"node_modules", "vendor", "testdata", "fixtures"}, folder)
}

// artifacts are what a manifest's tool makes beside it. A lock file is among
// them for a project that commits none, since its tool writes one all the same.
var artifacts = []struct {
	manifest string
	made     []string
}{
	{"Cargo.toml", []string{"target/", "Cargo.lock"}},
	{"pyproject.toml", []string{"uv.lock"}},
	{"package.json", []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"}},
	{"go.work", []string{"go.work.sum"}},
	{".yarnrc.yml", []string{".yarn/cache/", ".yarn/unplugged/", ".yarn/install-state.gz", ".pnp.cjs", ".pnp.loader.mjs"}},
	{"build.gradle", []string{".gradle/"}},
	{"build.gradle.kts", []string{".gradle/"}},
	{"composer.json", []string{"vendor/"}},
	{"Gemfile", []string{"vendor/bundle/"}},
	{"mix.exs", []string{"deps/"}},
}

// Caches returns gitignore patterns for what may stay in a workspace between trees and
// must never be committed. Build output that can go stale, such as bytecode, is not among them.
func Caches(tree *git.View) []string {
	files := newFiles(context.Background(), tree) // only names are looked at
	patterns := []string{"node_modules/", ".venv/", "*.egg-info/"}
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	for _, artifact := range artifacts {
		for _, dir := range files.folders(artifact.manifest) {
			for _, made := range artifact.made {
				if !files.has(dir, made) && !files.hasFolder(path.Join(dir, made)) {
					patterns = append(patterns, strings.TrimPrefix("/"+escape.Replace(dir), "/.")+"/"+made)
				}
			}
		}
	}
	// Environment moves a shared CARGO_TARGET_DIR to the root.
	if len(files.folders("Cargo.toml")) > 0 && !files.has(".", "Cargo.toml") {
		patterns = append(patterns, "/target/")
	}
	return patterns
}
