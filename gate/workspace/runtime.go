package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"loopgate/gate/probe"
	"loopgate/gate/project"
	"loopgate/state"
)

// probe runs a runtime check, with its screenshots in the folder shots.
func (b *Checks) probe(ctx context.Context, check state.Check, timeout time.Duration, log io.Writer, shots string) (shellResult, error) {
	if err := renew(shots); err != nil {
		return shellResult{}, err
	}
	masked, process := b.Mask.Writer(log), b.checkProcess(ctx)
	seen, err := probe.Run(ctx, probe.Spec{
		Dir: b.Dir(), Env: process.Env, Withheld: process.Withheld, Sandbox: process.Sandbox, Wrap: b.config.Wrap,
		App: project.App(ctx, b.view, b.config.App), Probes: check.Probes, Shots: shots, Log: masked, Timeout: timeout,
	})
	if err = errors.Join(err, masked.Close()); err != nil {
		return shellResult{}, err
	}
	// Console lines and responses do not pass through the log's mask.
	hide := func(texts []string) {
		for i := range texts {
			texts[i] = b.Mask.String(texts[i])
		}
	}
	for i := range seen.Sightings {
		hide(seen.Sightings[i].Console)
		hide(seen.Sightings[i].Problems)
		hide(seen.Sightings[i].Steps)
		seen.Sightings[i].URL = b.Mask.String(seen.Sightings[i].URL)
	}
	result := shellResult{digest: b.masked(seen.Digest), sightings: seen.Sightings, unavailable: seen.Unavailable}
	if seen.Outcome == state.Failed {
		result.exit = 1
	}
	return result, nil
}

// artifactFolders are where browser test runners leave reports and screenshots.
var artifactFolders = []string{"playwright-report", "test-results", "cypress/screenshots"}

// maxArtifactBytes bounds what one check may add to the package.
const maxArtifactBytes = 50 << 20

// keepArtifacts moves a test runner's reports out of the bench, so that the next check is not credited with them.
func (b *Checks) keepArtifacts(checked *state.Checked) {
	left := int64(maxArtifactBytes)
	for _, folder := range artifactFolders {
		folder = filepath.Join(checked.Dir, folder)
		_ = fs.WalkDir(os.DirFS(b.Dir()), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || entry.Name()[0] == '.' || b.view.Entries[name].ID != "" {
				return nil //nolint:nilerr // most checks leave no such folder
			}
			info, err := entry.Info()
			kept, path := filepath.Join(evidenceDir(checked), name), filepath.Join(b.Dir(), name)
			if err == nil && info.Size() <= left && copyFile(path, b.runDir, kept) == nil {
				left, checked.Artifacts = left-info.Size(), append(checked.Artifacts, kept)
			}
			return os.Remove(path)
		})
	}
}

// evidenceDir holds a check's screenshots and reports, relative to the run's folder.
func evidenceDir(checked *state.Checked) string { return checked.Log + ".files" }

// Show copies screenshots from the run's folder to where an agent may read them, and returns their paths there.
func (w *Workspace) Show(runDir string, screenshots []string) []string {
	var shown []string
	for _, screenshot := range screenshots {
		// The workspace's own .git is within an agent's reach and outside every snapshot.
		name := filepath.Join(".git", "screenshots", filepath.Base(screenshot))
		if copyFile(filepath.Join(runDir, screenshot), w.Dir(), name) == nil {
			shown = append(shown, filepath.Join(w.Dir(), name))
		}
	}
	return shown
}
