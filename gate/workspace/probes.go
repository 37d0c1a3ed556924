package workspace

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"time"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/probe"
	"loopgate/gate/probe/saved"
	"loopgate/gate/project"
	"loopgate/state"
)

// runProbes runs a runtime check. Its screenshots go to the given folder.
func (c *Checks) runProbes(ctx context.Context, check state.Check, timeout time.Duration, log io.Writer, screenshots string) (runResult, error) {
	if err := files.ResetDir(screenshots); err != nil {
		return runResult{}, err
	}
	masked := c.Mask.Writer(log)
	process := c.checkProcess(ctx)
	report, err := probe.Run(ctx, probe.Spec{
		Dir: c.Dir(), Env: process.Env, Withheld: process.Withheld, Sandbox: process.Sandbox, Wrap: c.config.Wrap,
		App: project.App(ctx, c.view, c.config.App), Probes: check.Probes, Screenshots: screenshots, Log: masked, Timeout: timeout,
	})
	if err = errors.Join(err, masked.Close()); err != nil {
		return runResult{}, err
	}
	// Console lines and responses do not pass through the log's mask.
	mask := func(texts []string) {
		for i := range texts {
			texts[i] = c.Mask.String(texts[i])
		}
	}
	for i, each := range report.Probes {
		mask(each.Console)
		mask(each.Problems)
		mask(each.Steps)
		report.Probes[i].URL = c.Mask.String(each.URL)
	}
	result := runResult{digest: c.masked(report.Digest), probes: report.Probes, unavailable: report.Unavailable}
	if report.Outcome == state.Failed {
		result.exit = 1
	}
	return result, nil
}

// SaveProbes returns the tree with a slice's probes in the file of that name, and without the retired ones in others.
func (w *Workspace) SaveProbes(ctx context.Context, tree, name string, probes []state.Probe, retired []state.Retirement) (string, error) {
	if err := w.moveView(ctx, tree); err != nil {
		return "", err
	}
	byFile, err := project.SavedProbes(ctx, w.view)
	if err != nil {
		return "", err
	}
	own := path.Join(saved.Dir, name+".toml")
	wanted := map[string][]state.Probe{}
	for file, old := range byFile {
		kept := saved.Unretired(old, retired)
		if len(kept) < len(old) || file == own {
			wanted[file] = kept
		}
	}
	if len(probes) > 0 || byFile[own] != nil {
		wanted[own] = slices.DeleteFunc(slices.Clone(probes), func(each state.Probe) bool { return each.Validate() != nil })
	}
	edits := map[string]git.Entry{}
	for file, kept := range wanted {
		if len(kept) == 0 {
			edits[file] = git.Entry{} // deletes the file
			continue
		}
		id, err := w.Repo.Store(ctx, saved.Encode(kept))
		if err != nil {
			return "", err
		}
		edits[file] = git.Entry{Mode: git.ModeFile, ID: id}
	}
	return w.Repo.Edit(ctx, tree, edits)
}
