package detect

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// SharedVenvs lists the user's own Python environments that programs in a workspace may use:
// the checkout's, an activated one, and the one whose python is first on PATH.
func SharedVenvs(checkout string) []string {
	candidates := []string{
		filepath.Join(checkout, ".venv"), filepath.Join(checkout, "venv"), os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"),
	}
	var shared []string
	for _, dir := range append(candidates, pythonPrefixes()...) {
		switch {
		case !filepath.IsAbs(dir) || !isVenv(dir):
		case holdsMoreThanPackages(dir):
			shared = append(shared, packageFolders(dir)...)
		default:
			shared = append(shared, dir)
		}
	}
	slices.Sort(shared)
	return slices.Compact(shared)
}

// holdsMoreThanPackages reports whether an environment is conda's base,
// which has its cache and the other environments in it, or the home folder.
func holdsMoreThanPackages(venv string) bool {
	return exists(filepath.Join(venv, "condabin")) || resolved(venv) == resolved(os.Getenv("HOME"))
}

// SharedPackages lists where pip installs when there is no venv: for the user, and beside the python on PATH.
func SharedPackages() []string {
	var shared []string
	for _, prefix := range append(pythonPrefixes(), inHome(".local"), "/usr/local") {
		shared = append(shared, packageFolders(prefix)...)
	}
	return shared
}

// SharedSources lists where Go and Cargo keep the source of dependencies, from which every project builds.
func SharedSources() []string {
	goPath, _, _ := strings.Cut(cmp.Or(os.Getenv("GOPATH"), inHome("go")), string(filepath.ListSeparator))
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), inHome(".cargo"))
	return []string{cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(goPath, "pkg", "mod")), filepath.Join(cargo, "registry"), filepath.Join(cargo, "git")}
}

func pythonPrefixes() []string {
	var prefixes []string
	for _, name := range []string{"python", "python3"} {
		if path, err := exec.LookPath(name); err == nil {
			prefixes = append(prefixes, filepath.Dir(filepath.Dir(path)))
		}
	}
	return prefixes
}

func packageFolders(prefix string) []string {
	folders, _ := filepath.Glob(filepath.Join(prefix, "lib", "python*", "*-packages")) // an odd prefix matches nothing
	return folders
}
