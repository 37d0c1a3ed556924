package source

import (
	"path"
	"slices"
	"strings"
)

// IsDoc reports whether the file is prose, or lies among the documentation.
func IsDoc(file string) bool {
	switch base := strings.ToUpper(path.Base(file)); path.Ext(base) {
	case ".MD", ".MDX", ".RST", ".ADOC":
		return true
	case "", ".TXT":
		if IsStandardDoc(file) {
			return true
		}
	}
	return HasAnyPrefix(file, "docs/", "doc/")
}

// IsStandardDoc reports whether the file has the name of a document that most projects keep.
func IsStandardDoc(file string) bool {
	return HasAnyPrefix(strings.ToUpper(path.Base(file)), "README", "CHANGE", "LICENSE", "NOTICE", "AUTHORS", "NEWS", "HISTORY")
}

// RunnerKeys are the parts of package.json that configure a test runner.
var RunnerKeys = []string{"jest", "mocha", "ava", "tap", "config"}

// IsRunnerSetting reports whether the file's only job is to tell a test runner how to run.
func IsRunnerSetting(file string) bool {
	return HasAnyPrefix(path.Base(file), "jest.config.", "vitest.config.", "vitest.workspace.", "playwright.config.", "karma.conf.", "ava.config.",
		".mocharc", "jasmine.json", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml",
		"tox.ini", "noxfile.py", ".rspec", "phpunit.xml", "nextest.toml", ".env.test")
}

// IsSharedSetting reports whether the file may hold a test runner's settings among others.
func IsSharedSetting(file string) bool {
	name := path.Base(file)
	return slices.Contains([]string{"pyproject.toml", "setup.cfg", ".npmrc"}, name) || HasAnyPrefix(name, "vite.config.")
}

// IsTaskFile reports whether the file holds the recipes of make or its like.
func IsTaskFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	return path.Ext(name) == ".mk" || slices.Contains([]string{"makefile", "gnumakefile", "justfile", "taskfile.yml", "taskfile.yaml", "rakefile"}, name)
}

var manifests = strings.Fields(`go.mod go.sum go.work go.work.sum Cargo.toml Cargo.lock
	package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock bun.lockb .npmrc .yarnrc.yml
	pyproject.toml setup.py setup.cfg uv.lock poetry.lock Pipfile Pipfile.lock pdm.lock .python-version
	pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts Gemfile Gemfile.lock composer.json composer.lock mix.exs mix.lock`)

// IsManifest reports whether the file tells a package manager what to install.
func IsManifest(file string) bool {
	return slices.Contains(manifests, path.Base(file)) || IsRequirements(file)
}

// IsRequirements reports whether the file lists Python packages.
func IsRequirements(file string) bool {
	isNamedSo := strings.Contains(path.Base(file), "requirements") || path.Base(path.Dir(file)) == "requirements"
	return isNamedSo && strings.HasSuffix(file, ".txt")
}
