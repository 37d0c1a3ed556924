package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"loopgate/adapters/git"
	"loopgate/state"
)

// Write makes the acceptance package in result.Package, and counts the changed files into result.
func Write(ctx context.Context, repo *git.Repo, run *state.Run, result *state.Result, runDir string) error {
	from, to := run.Start.Tree, run.Tree
	changes, err := repo.Changes(ctx, from, to)
	if err != nil {
		return err
	}
	result.ChangedFiles = len(changes)
	files := map[string][]byte{"acceptance-summary.md": []byte(summarize(run, result, changes))}
	var failures [3]error
	files["changes.diff"], failures[0] = repo.BinaryPatch(ctx, from, to)
	files["diff-stat.txt"], failures[1] = repo.Stat(ctx, from, to)
	files["acceptance.json"], failures[2] = indented(state.Entry{Event: result})
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	for _, turn := range run.Turns {
		if turn.Ended != nil && turn.Ended.Reply.Verify != nil {
			if files[fmt.Sprintf("verdicts/turn-%d.json", turn.N)], err = indented(turn.Ended.Reply.Verify); err != nil {
				return err
			}
		}
	}
	for name, content := range files {
		path := filepath.Join(result.Package, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return linkLogs(run, runDir, result.Package)
}

func indented(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
}

// linkLogs adds the checks' logs, as hard links where it can, since they may be large.
func linkLogs(run *state.Run, runDir, packageDir string) error {
	for _, check := range run.Checks {
		if check.Log == "" {
			continue
		}
		from, to := filepath.Join(runDir, check.Log), filepath.Join(packageDir, check.Log)
		if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
			return err
		}
		if err := os.Link(from, to); err == nil || errors.Is(err, os.ErrExist) || errors.Is(err, os.ErrNotExist) {
			continue
		}
		content, err := os.ReadFile(from)
		if err := errors.Join(err, os.WriteFile(to, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
