package digest

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *struct{}     `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Trace   string `xml:",chardata"`
}

// readJUnitReports replaces the tests of Maven's or Gradle's text with those of their reports.
func (r *Reader) readJUnitReports(dir string, since time.Time, exit int) {
	reported := &tally{}
	for _, file := range junitReports(dir, since, exit == 0 && r.generic.upToDate) {
		if readReport(file, func(in io.Reader) error { return r.readJUnitXML(in, reported) }) != nil {
			return // the text stands
		}
		reported.runner = junitRunner
	}
	if t := reported; t.runner != "" {
		text := r.tallyOf(junitRunner, false)
		if len(t.failures) == 0 {
			t.failures = text.failures
		}
		t.cutShort = text.cutShort
		*text = *t
	}
}

// junitReports finds the reports that the command wrote. Gradle leaves those of
// the last run in place when nothing has changed.
func junitReports(dir string, since time.Time, upToDate bool) (files []string) {
	// What cannot be listed holds no report for us.
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		name := entry.Name()
		if entry.IsDir() && file != dir && (name[0] == '.' || slices.Contains([]string{"src", "node_modules", "classes"}, name)) {
			return fs.SkipDir
		}
		gradle := strings.Contains(file, "/test-results/")
		if !entry.Type().IsRegular() || !strings.HasPrefix(name, "TEST-") || !gradle && !containsAny(file, "/surefire-reports/", "/failsafe-reports/") {
			return nil
		}
		if info, err := entry.Info(); err == nil && (gradle && upToDate || !info.ModTime().Before(since)) {
			files = append(files, file)
		}
		return nil
	})
	return files
}

func (r *Reader) readJUnitXML(in io.Reader, t *tally) error {
	decoder := xml.NewDecoder(in)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
			var test junitCase
			if err := decoder.DecodeElement(&test, &start); err != nil {
				return err
			}
			r.recordJUnit(test, t)
		}
	}
}

func (r *Reader) recordJUnit(test junitCase, t *tally) {
	name := join(javaClass(test.Class), javaTest(test.Name))
	switch problem := cmp.Or(test.Failure, test.Error); {
	case problem != nil:
		f := t.fail("", name)
		if test.Name == "" || test.Name == test.Class || test.Name == "initializationError" {
			f.test, f.broken = false, true
		}
		r.noteAll(f, cmp.Or(strings.TrimSpace(problem.Trace), problem.Message))
	case test.Skipped != nil:
		t.skipped.add(name)
	default:
		t.passed.add(name)
	}
}
