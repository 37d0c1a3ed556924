package skill

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// prepare copies the skill, and beside it those that it uses, into a new folder.
func (r *caseRun) prepare(parent string) (scratch string, err error) {
	if parent != "" {
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return "", err
		}
	}
	scratch, err = os.MkdirTemp(parent, "case-")
	if err != nil {
		return "", err
	}
	r.work = filepath.Join(scratch, "skills", r.folder())
	for _, other := range r.ancestors() {
		err = cmp.Or(err, other.copyTo(filepath.Join(scratch, "skills", other.folder()), func(string) bool { return false }))
	}
	// An output that is there already would prove nothing.
	err = cmp.Or(err, r.copyTo(r.work, func(file string) bool { return r.isOutput(file) && !r.isGiven(file) }))
	for name, text := range r.Files {
		err = cmp.Or(err, writeFile(filepath.Join(r.work, name), []byte(text), 0o644))
	}
	return scratch, err
}

// isGiven reports whether the case needs a file that the skill comes with.
func (r *caseRun) isGiven(file string) bool {
	return file == manifest || r.scripts[file] != nil || slices.ContainsFunc(r.Inputs, func(input string) bool { return matches(input, file) })
}

// copyTo copies the skill without the cases, which the agent must not see. Links are followed, so that none leads back to the original.
func (s *skill) copyTo(folder string, omit func(file string) bool) error {
	for _, file := range s.files {
		if file == casesFile || omit(file) {
			continue
		}
		info, err := os.Stat(s.abs(file))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		content, err := os.ReadFile(s.abs(file))
		if err != nil {
			return err
		}
		if err := writeFile(filepath.Join(folder, file), content, info.Mode().Perm()|0o600); err != nil {
			return err
		}
	}
	for _, dir := range []string{".", "scripts"} {
		if packages := path.Join(dir, "node_modules"); s.has(packages) {
			if err := os.CopyFS(filepath.Join(folder, packages), os.DirFS(s.abs(packages))); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(name string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, content, mode)
}

func modTimes(folder string) map[string]time.Time {
	all := map[string]time.Time{}
	for _, file := range listFiles(folder) {
		if info, err := os.Lstat(filepath.Join(folder, file)); err == nil {
			all[file] = info.ModTime()
		}
	}
	return all
}
