package workspace

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"loopgate/gate/digest"
	"loopgate/gate/digest/runners"
	"loopgate/state"
)

// narrowChecks returns, by the names of the checks that can be narrowed, those checks with only the gate's tests to run.
func (c *Checks) narrowChecks(ctx context.Context, gate state.Gate, wholes []*state.Checked) (map[string]state.Check, error) {
	checks := map[string]state.Check{}
	for _, whole := range wholes {
		after, errAfter := c.narrowOn(ctx, whole.Tree, whole, gate.Files)
		before, errBefore := c.narrowOn(ctx, gate.Tree, whole, gate.Files)
		if err := errors.Join(errAfter, errBefore); err != nil {
			return nil, err
		}
		// The two differ where the change has rewritten the script behind the command.
		if len(after.Only) > 0 && after.Run == before.Run {
			checks[whole.Name] = after
		}
	}
	return checks, nil
}

// narrowOn narrows a check to some of the files, as a tree has them. Where it cannot, it returns the zero Check.
func (c *Checks) narrowOn(ctx context.Context, tree string, whole *state.Checked, files []string) (state.Check, error) {
	view, err := c.Repo.View(ctx, tree)
	if err != nil {
		return state.Check{}, err
	}
	change := runners.Change{Ran: slices.Concat(whole.Passed, whole.Skipped)}
	change.Read = func(file string) string {
		file = path.Join(whole.Dir, file)
		contents, readErr := view.Read(ctx, file)
		err = errors.Join(err, readErr)
		return string(contents[file])
	}
	folder := strings.TrimPrefix(path.Clean(whole.Dir)+"/", "./")
	for _, file := range files {
		if inside, found := strings.CutPrefix(file, folder); found {
			change.Files = append(change.Files, inside)
		}
	}
	narrowed, found := digest.Narrow(whole.Run, change)
	if !found {
		return state.Check{}, err
	}
	check := whole.Check
	check.Name, check.Run, check.Coverage = whole.Name+", changed tests only", narrowed.Command, ""
	for _, file := range narrowed.Files {
		check.Only = append(check.Only, folder+file)
	}
	return check, err
}
