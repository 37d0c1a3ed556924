package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"loopgate/adapters/files"
	"loopgate/gate/coverage"
	"loopgate/state"
)

// keepProfile saves the coverage file that a test check left. A tracked one is ignored, since the author may have written it.
func (c *Checks) keepProfile(checked *state.Checked, asked string) {
	dir := filepath.Join(c.Dir(), checked.Dir)
	path := asked
	if checked.Coverage != "" {
		path = filepath.Join(dir, checked.Coverage)
	} else if checked.Kind == state.KindTest {
		path = cmp.Or(asked, coverage.Find(dir))
	}
	if path == "" {
		return
	}
	if relative, err := filepath.Rel(c.Dir(), path); err == nil && c.isTracked(relative) {
		return
	}
	name := checked.Log + ".coverage"
	if files.Copy(path, c.runDir, name) == nil {
		checked.Profile = name
	}
}

// reportFolders are where browser test runners leave reports and screenshots.
var reportFolders = []string{"playwright-report", "test-results", "cypress/screenshots"}

// maxReportBytes bounds what one check may add to the package.
const maxReportBytes = 50 << 20

// keepReports moves a test runner's reports out of the workspace, so that the next check is not credited with them.
func (c *Checks) keepReports(checked *state.Checked) {
	left := int64(maxReportBytes)
	for _, folder := range reportFolders {
		folder = filepath.Join(checked.Dir, folder)
		_ = fs.WalkDir(os.DirFS(c.Dir()), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return nil //nolint:nilerr // most checks leave no such folder
			}
			if entry.Name()[0] == '.' || c.isTracked(name) {
				return nil
			}
			info, err := entry.Info()
			kept, path := filepath.Join(evidenceDir(checked), name), filepath.Join(c.Dir(), name)
			fits := err == nil && info.Size() <= left
			if fits && files.Copy(path, c.runDir, kept) == nil {
				left -= info.Size()
				checked.Artifacts = append(checked.Artifacts, kept)
			}
			return os.Remove(path)
		})
	}
}

// evidenceDir holds a check's screenshots and reports, relative to the run's folder.
func evidenceDir(checked *state.Checked) string { return checked.Log + ".files" }

// CopyScreenshots copies screenshots from the run's folder to where an agent may read them, and returns their paths there.
func (w *Workspace) CopyScreenshots(runDir string, screenshots []string) []string {
	var shown []string
	for _, screenshot := range screenshots {
		// The workspace's own .git is within an agent's reach and outside every snapshot.
		name := filepath.Join(".git", "screenshots", filepath.Base(screenshot))
		if files.Copy(filepath.Join(runDir, screenshot), w.Dir(), name) == nil {
			shown = append(shown, filepath.Join(w.Dir(), name))
		}
	}
	return shown
}
