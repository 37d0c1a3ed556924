package report

import (
	"bytes"
	"context"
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

// packageFiles holds the content of files by their names in the package.
type packageFiles map[string][]byte

// Write makes the acceptance package in result.Package, and counts the changed files into result.
// The run's journal must hold every event, though it may lack the result.
func Write(ctx context.Context, repo *git.Repo, run *state.Run, result *state.Result, runDir string, mask *secret.Mask) error {
	from, to := run.Start.Tree, run.Focus().Tree
	changes, changesErr := repo.Changes(ctx, from, to)
	patch, patchErr := repo.BinaryPatch(ctx, from, to)
	stat, statErr := repo.Stat(ctx, from, to)
	entries, journalErr := storeOf(repo, run).Read(run.ID)
	result.ChangedFiles = len(changes)
	masked, maskErr := mapResult(result, mask.String)
	if err := errors.Join(changesErr, patchErr, statErr, journalErr, maskErr); err != nil {
		return err
	}
	files := packageFiles{"changes.diff": mask.Bytes(patch), "diff-stat.txt": mask.Bytes(stat)}
	if err := files.addJSON("acceptance.json", state.Entry{Event: masked}); err != nil {
		return err
	}

	// The other files are for people to read, so hidden characters are spelled out in them too.
	scrub := func(text string) string { return visible(mask.String(text)) }
	entries = withoutFinalResult(entries)
	mapStrings(reflect.ValueOf(masked), visible)
	mapStrings(reflect.ValueOf(entries), scrub)
	in := inputs{
		entries: entries, run: state.Fold(entries), result: masked, changes: changes,
		finalPlace: newPlaceMapper(ctx, repo, to), scrub: scrub, diffHasSecret: !bytes.Equal(patch, files["changes.diff"]),
	}
	if err := files.addReports(in, os.DirFS(runDir)); err != nil {
		return err
	}
	return replacePackage(result.Package, files, runDir, evidenceFiles(run), mask)
}

// withoutFinalResult drops the result that ends the journal when a delivery writes the package again.
func withoutFinalResult(entries []state.Entry) []state.Entry {
	if len(entries) < 2 {
		return entries
	}
	last := len(entries) - 1
	if _, isResult := entries[last].Event.(*state.Result); isResult {
		return entries[:last]
	}
	return entries
}

func storeOf(repo *git.Repo, run *state.Run) journal.Store {
	if run.Mode == state.ModeCheck {
		return journal.CheckRuns(repo.CommonDir)
	}
	return journal.Runs(repo.CommonDir)
}

func (f packageFiles) addJSON(name string, value any) error {
	var err error
	f[name], err = indentedJSON(value)
	return err
}

// addReports adds the checker's replies, the summary and the page.
func (f packageFiles) addReports(in inputs, runDir fs.FS) error {
	for _, turn := range in.run.Turns {
		if turn.Ended == nil || turn.Ended.Reply.Verify == nil {
			continue
		}
		if err := f.addJSON(fmt.Sprintf("verdicts/turn-%d.json", turn.N), turn.Ended.Reply.Verify); err != nil {
			return err
		}
	}
	content := contentOf(in)
	page, err := renderPage(content, runDir)
	f["acceptance-summary.md"] = []byte(summarize(content))
	f["report.html"] = page
	return err
}

// evidenceFiles lists what the checks left in the run's folder. Each keeps its name in the package.
func evidenceFiles(run *state.Run) []string {
	var names []string
	for _, check := range run.Checks {
		names = append(names, check.Log)
		names = append(names, check.Artifacts...)
		for _, probe := range check.ProbeResults {
			names = append(names, probe.Screenshot)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !filepath.IsLocal(name) })
}

// replacePackage builds the package beside its place and then moves it there, so that
// a resumed run's package holds nothing of the earlier one.
func replacePackage(packageDir string, files packageFiles, runDir string, evidence []string, mask *secret.Mask) error {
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
		if err := copyEvidence(filepath.Join(runDir, name), filepath.Join(draft, mask.String(name)), mask); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(packageDir), os.Rename(draft, packageDir))
}

// copyEvidence copies a file or a folder's files. Links are left behind, since they could point at anything.
func copyEvidence(from, to string, mask *secret.Mask) error {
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
	// Logs may be large, so they are hard-linked when there is nothing to mask.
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
	}
	if err != nil {
		return err
	}
	masked := mask.Writer(out)
	_, err = io.Copy(masked, in)
	return errors.Join(err, masked.Close(), out.Close())
}
