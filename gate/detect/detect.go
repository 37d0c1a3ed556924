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
	dir string
	// setup is the command that installs its dependencies, or "".
	setup  string
	checks []state.Check
	// tools are the programs that run this part's checks. A Makefile target that names one of them replaces those checks.
	tools []string
	// add is the command that adds dependencies, and afterAdd what must follow it.
	add, afterAdd string
	packages      *registry
}

// toolChains lists how the parts of each language are found. In one folder, earlier ones get the plain check names.
var toolChains = []func(*files) []part{goParts, rustParts, javaParts, pythonParts, nodeParts}

func (p *part) addCheck(name string, kind state.CheckKind, run string) {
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
	project.Setup = strings.Join(setups, " && ")
	project.Checks = Arrange(project.Checks)
	return project, files.err
}

// findParts puts the root's parts first, so that they get the plain names.
func findParts(files *files) []part {
	var parts []part
	for _, find := range toolChains {
		parts = append(parts, find(files)...)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return depth(a.dir) - depth(b.dir) })
	return parts
}

// addChecks appends a part's checks, and renames those whose names are taken.
func addChecks(checks []state.Check, from part) []state.Check {
	start, renamed := len(checks), map[string]string{}
	for _, check := range from.checks {
		if check.Dir == "" && from.dir != "." {
			check.Dir = from.dir
		}
		name := uniqueName(check, checks)
		renamed[check.Name] = name
		check.Name = name
		checks = append(checks, check)
	}
	for _, check := range checks[start:] {
		for i, name := range check.After {
			check.After[i] = renamed[name]
		}
	}
	return checks
}

// uniqueName tells a check from others of the same name by its folder or else its program, and then by a number.
func uniqueName(check state.Check, others []state.Check) string {
	suffix := check.Dir
	if suffix == "" {
		suffix, _, _ = strings.Cut(strings.TrimPrefix(check.Run, "./"), " ")
	}
	name := check.Name
	isTaken := func(other state.Check) bool { return other.Name == name }
	for n := 1; slices.ContainsFunc(others, isTaken); n++ {
		name = check.Name + ":" + suffix
		if n > 1 {
			name += fmt.Sprint("-", n)
		}
	}
	return name
}

func isTestCheck(check state.Check) bool { return check.Kind == state.KindTest }
