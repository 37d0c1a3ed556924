// Package detect works out how a repository is set up and checked, from its
// files and from what is on PATH.
package detect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/state"
)

// part is a folder that one tool chain builds.
type part struct {
	// dir is "." for the root.
	dir, setup string
	checks     []state.Check
	// runners are the words by which a Makefile is seen to run this part's checks.
	runners []string
	// add is the command that takes new dependencies, and afterAdd what must follow it.
	add, afterAdd string
	packages      *registry
}

func (p *part) check(name string, kind state.CheckKind, run string) {
	p.checks = append(p.checks, state.Check{Name: name, Kind: kind, Run: run})
}

// Project returns the tree's set-up command and its checks, cheapest first.
func Project(ctx context.Context, tree *git.View) (state.Project, error) {
	files := newFiles(ctx, tree)
	parts := withMakefile(files, findParts(files))
	var project state.Project
	var setups []string
	for _, part := range parts {
		if part.setup != "" {
			setups = append(setups, inDir(part.dir, part.setup))
		}
		project.Checks = addChecks(project.Checks, part)
	}
	project.Setup, project.Checks = strings.Join(setups, " && "), Arrange(project.Checks)
	return project, files.err
}

// findParts puts the root's parts first, so that they get the plain names.
func findParts(files *files) []part {
	parts := slices.Concat(goParts(files), rustParts(files), javaParts(files), pythonParts(files), nodeParts(files))
	slices.SortStableFunc(parts, func(a, b part) int { return depth(a.dir) - depth(b.dir) })
	return parts
}

// addChecks tells a part's checks from earlier ones of the same name by their folder or tool.
func addChecks(checks []state.Check, from part) []state.Check {
	start, renamed := len(checks), map[string]string{}
	for _, check := range from.checks {
		if check.Dir == "" && from.dir != "." {
			check.Dir = from.dir
		}
		stem, suffix := check.Name, check.Dir
		if suffix == "" {
			suffix, _, _ = strings.Cut(strings.TrimPrefix(check.Run, "./"), " ")
		}
		for n := 1; slices.ContainsFunc(checks, func(other state.Check) bool { return other.Name == check.Name }); n++ {
			if check.Name = stem + ":" + suffix; n > 1 {
				check.Name += fmt.Sprint("-", n)
			}
		}
		renamed[stem] = check.Name
		checks = append(checks, check)
	}
	for _, check := range checks[start:] {
		for i, name := range check.After {
			check.After[i] = renamed[name]
		}
	}
	return checks
}
