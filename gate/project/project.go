// Package project says how a tree is set up and checked, from its configuration and from what is detected.
package project

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"loopgate/adapters/git"
	"loopgate/adapters/shell"
	"loopgate/gate/detect"
	"loopgate/gate/skill"
	"loopgate/state"
)

// Read returns how a tree is set up and checked. Configured checks replace the
// detected ones, and checks that are known already stay as they are.
func Read(ctx context.Context, repo *git.Repo, tree string, config state.Config, known []state.Check) (state.Project, error) {
	view, err := repo.View(ctx, tree)
	if err != nil {
		return state.Project{}, err
	}
	project, err := detect.Project(ctx, view)
	if err != nil {
		return project, err
	}
	found := project.Checks
	if len(config.Checks) > 0 {
		found = config.Checks
	}
	if hook := hookCommand(ctx, repo, "pre-commit"); hook != "" {
		found = append(slices.Clone(found), state.Check{Name: "pre-commit", Run: hook, Kind: state.KindHook})
	}
	probes, err := probeChecks(ctx, view, config.Probes)
	if err != nil {
		return project, err
	}
	checks := inRunOrder(addNew(known, slices.Concat(found, probes)))
	return state.Project{
		Setup: cmp.Or(config.Setup, project.Setup), Checks: checks, App: App(ctx, view, config.App),
		Skills: skill.Dirs(maps.Keys(view.Entries)), MessageHook: hookCommand(ctx, repo, "commit-msg"),
	}, nil
}

// addNew returns the known checks and those of the found ones that run something else, each with a name of its own.
func addNew(known, found []state.Check) []state.Check {
	checks := slices.Clone(known)
	for _, check := range found {
		if slices.ContainsFunc(known, func(old state.Check) bool { return old.Run == check.Run && old.Dir == check.Dir }) {
			continue
		}
		for slices.ContainsFunc(checks, func(old state.Check) bool { return old.Name == check.Name }) {
			check.Name += "+"
		}
		checks = append(checks, check)
	}
	return checks
}

// inRunOrder arranges the commands, and puts probes last because they take longest.
func inRunOrder(checks []state.Check) []state.Check {
	var commands, probes []state.Check
	for _, check := range checks {
		if check.Kind == state.KindRuntime {
			probes = append(probes, check)
		} else {
			commands = append(commands, check)
		}
	}
	return slices.Concat(detect.Arrange(commands), probes)
}

// hookCommand is the shell command for one of the user's hooks, or "".
func hookCommand(ctx context.Context, repo *git.Repo, name string) string {
	path := repo.Hook(ctx, name)
	if path == "" {
		return ""
	}
	return shell.Quote(path)
}

// App returns the configured application, with what is left open detected from the tree.
func App(ctx context.Context, view *git.View, app state.App) state.App {
	return app.Or(detect.App(ctx, view))
}
