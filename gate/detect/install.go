package detect

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/adapters/shell"
	"loopgate/state"
)

// registry has the pattern of its packages' names. No pattern matches an option, a URL or a path.
type registry struct{ pattern, example string }

var (
	goModules      = &registry{`[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+(/\w[\w.~-]*)+(@\w[\w.+-]*)?`, "golang.org/x/text@v0.20.0"}
	npmPackages    = &registry{`(@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*(@[\w^~<>=*][\w.^~<>=*+-]*)?`, "zod@^3.23"}
	crates         = &registry{`[A-Za-z][\w-]*(@[\d^~<>=][\w.^~<>=*+-]*)?`, "serde@1"}
	pythonPackages = &registry{`[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?( ?[<>=!~]=? ?\d[\w.*+]*,?)*`, "httpx>=0.27"}
)

// archiveName matches a name that a package manager would take for a file.
const archiveName = `(?i)\.(tgz|tar|gz|zip|whl)$`

func (r *registry) accepts(name string) bool {
	return regexp.MustCompile(`^(`+r.pattern+`)$`).MatchString(name) && !regexp.MustCompile(archiveName).MatchString(name)
}

// Install returns the sh command that adds dependencies with the project's own manager.
func Install(ctx context.Context, tree *git.View, packages []string) (string, error) {
	if len(packages) == 0 {
		return "", state.Hinted("name at least one package", "no package to install")
	}
	files := newFiles(ctx, tree)
	parts := slices.DeleteFunc(findParts(files), func(p part) bool { return p.add == "" })
	if files.err != nil {
		return "", files.err
	}
	if len(parts) == 0 {
		return "", state.Hinted("install it yourself and add it to the project's manifest, then resume",
			"found no package manager that can add %q without changing your own environment", packages[0])
	}
	chosen := make([][]string, len(parts))
	for _, name := range packages {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(parts, func(p part) bool { return p.packages.accepts(name) })
		if i < 0 {
			return "", state.Hinted("give a name and perhaps a version, such as "+parts[0].packages.example+"; no option, URL or path",
				"%q is not a package name", name)
		}
		chosen[i] = append(chosen[i], shell.QuoteIfNeeded(name))
	}
	var commands []string
	for i, p := range parts {
		if len(chosen[i]) == 0 {
			continue
		}
		command := p.add + " " + strings.Join(chosen[i], " ")
		if p.afterAdd != "" {
			command += " && " + p.afterAdd
		}
		commands = append(commands, inDir(p.dir, command))
	}
	return strings.Join(commands, " && "), nil
}
