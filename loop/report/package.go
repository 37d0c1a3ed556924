package report

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/secret"
)

// sources are what a dossier is gathered from. All but the changes are scrubbed already.
type sources struct {
	entries []state.Entry
	run     *state.Run
	result  *state.Result
	changes []state.FileChange
	follow  follower
	scrub   func(string) string
	// masked is set when the diff holds a secret.
	masked bool
}

// Write makes the acceptance package in result.Package, and counts the changed files into result.
// The run's journal must hold every event, though it may lack the result.
func Write(ctx context.Context, repo *git.Repo, run *state.Run, result *state.Result, runDir string, mask *secret.Mask) error {
	changes, changesErr := repo.Changes(ctx, run.Start.Tree, run.Focus().Tree)
	patch, patchErr := repo.BinaryPatch(ctx, run.Start.Tree, run.Focus().Tree)
	stat, statErr := repo.Stat(ctx, run.Start.Tree, run.Focus().Tree)
	entries, journalErr := storeOf(repo, run).Read(run.ID)
	result.ChangedFiles = len(changes)
	shown, copyErr := rewritten(result, mask.String)
	if err := errors.Join(changesErr, patchErr, statErr, journalErr, copyErr); err != nil {
		return err
	}
	// A delivery writes the package after its result.
	if last := len(entries) - 1; last > 0 && state.TypeOf(entries[last].Event) == "result" {
		entries = entries[:last]
	}
	files := map[string][]byte{"changes.diff": mask.Bytes(patch), "diff-stat.txt": mask.Bytes(stat)}
	var err error
	if files["acceptance.json"], err = indented(state.Entry{Event: shown}); err != nil {
		return err
	}
	from := sources{
		entries: entries, result: shown, changes: changes, follow: followIn(ctx, repo, run.Focus().Tree),
		scrub:  func(text string) string { return visible(mask.String(text)) },
		masked: !bytes.Equal(patch, files["changes.diff"]),
	}
	rewrite(reflect.ValueOf(shown), visible)
	rewrite(reflect.ValueOf(entries), from.scrub)
	from.run = state.Fold(entries)
	if err := addReports(files, from, os.DirFS(runDir)); err != nil {
		return err
	}
	return replace(result.Package, files, runDir, evidenceFiles(run), mask)
}

func storeOf(repo *git.Repo, run *state.Run) journal.Store {
	if run.Mode == state.ModeCheck {
		return journal.CheckRuns(repo.CommonDir)
	}
	return journal.Runs(repo.CommonDir)
}

// rewritten returns a copy of the result with its text changed.
func rewritten(result *state.Result, change func(string) string) (*state.Result, error) {
	text, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	var twin state.Result
	err = json.Unmarshal(text, &twin)
	rewrite(reflect.ValueOf(&twin), change)
	return &twin, err
}

func followIn(ctx context.Context, repo *git.Repo, final string) follower {
	since := map[string][]state.FileChange{final: nil}
	return func(tree string, place state.Place) state.Place {
		if _, known := since[tree]; !known {
			since[tree], _ = repo.Changes(ctx, tree, final) // without them, a note keeps its line
		}
		return followed(place, since[tree])
	}
}

func addReports(files map[string][]byte, from sources, runDir fs.FS) (err error) {
	for _, turn := range from.run.Turns {
		if turn.Ended != nil && turn.Ended.Reply.Verify != nil {
			if files[fmt.Sprintf("verdicts/turn-%d.json", turn.N)], err = indented(turn.Ended.Reply.Verify); err != nil {
				return err
			}
		}
	}
	d := gather(from)
	files["acceptance-summary.md"] = []byte(summarize(d))
	files["report.html"], err = renderPage(d, runDir)
	return err
}

func indented(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
}

// evidenceFiles lists what the checks left in the run's folder. Each keeps its name in the package.
func evidenceFiles(run *state.Run) []string {
	var names []string
	for _, check := range run.Checks {
		names = append(append(names, check.Log), check.Artifacts...)
		for _, seen := range check.ProbeResults {
			names = append(names, seen.Screenshot)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !filepath.IsLocal(name) })
}

// replace builds the package beside its place and then moves it there, so that
// a resumed run's package holds nothing of the earlier one.
func replace(packageDir string, files map[string][]byte, runDir string, evidence []string, mask *secret.Mask) error {
	draft := packageDir + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(draft, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	for _, name := range evidence {
		if err := bring(filepath.Join(runDir, name), filepath.Join(draft, mask.String(name)), mask); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(packageDir), os.Rename(draft, packageDir))
}

// bring copies a file or a folder's files. Links are left behind, since they could point at anything.
func bring(from, to string, mask *secret.Mask) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || !entry.Type().IsRegular():
			return err
		}
		return copyMasked(path, to+path[len(from):], mask)
	})
}

func copyMasked(from, to string, mask *secret.Mask) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	// Logs may be large, so with nothing to mask a hard link does.
	if mask == nil && os.Link(from, to) == nil {
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil // it was named twice: by itself, and in its folder
	} else if err != nil {
		return err
	}
	masked := mask.Writer(out)
	_, err = io.Copy(masked, in)
	return errors.Join(err, masked.Close(), out.Close())
}
