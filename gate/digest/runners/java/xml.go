package java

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

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// readReports replaces the tests of Maven's or Gradle's text with those of their reports.
func readReports(run runners.Run, dir string, start time.Time) {
	files := findReports(dir, start, run.Exit == 0 && run.UpToDate)
	if len(files) == 0 {
		return
	}
	reported := &result.Tally{Runner: runnerName}
	for _, file := range files {
		if runners.ReadReport(file, func(in io.Reader) error { return decode(in, run.Root, reported) }) != nil {
			return // what the text said stands
		}
	}
	text := run.Tallies.Of(runnerName, false)
	if !reported.HasFailures() {
		reported.Failures = text.Failures
	}
	reported.CutShort = text.CutShort
	*text = *reported
}

// findReports lists the reports that were written since start.
// When Gradle finds the tests up to date, it leaves those of the last run in place, and they count.
func findReports(dir string, start time.Time, upToDate bool) (files []string) {
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // a folder that cannot be listed is passed over
		}
		if entry.IsDir() && file != dir && holdsNoReports(entry.Name()) {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() || !strings.HasPrefix(entry.Name(), "TEST-") {
			return nil
		}
		fromGradle := strings.Contains(file, "/test-results/")
		if !fromGradle && !scan.Contains(file, "/surefire-reports/", "/failsafe-reports/") {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return nil
		}
		stillValid := fromGradle && upToDate
		if stillValid || !info.ModTime().Before(start) {
			files = append(files, file)
		}
		return nil
	})
	return files
}

func holdsNoReports(folder string) bool {
	return folder[0] == '.' || slices.Contains([]string{"src", "node_modules", "classes"}, folder)
}

func decodePrinted(text, root string, found *result.Tally) error {
	return decode(strings.NewReader(text), root, found)
}

// decode reads JUnit XML, in which suites may be nested to any depth.
func decode(in io.Reader, root string, found *result.Tally) error {
	decoder := xml.NewDecoder(in)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if start, isStart := token.(xml.StartElement); isStart && start.Name.Local == "testcase" {
			var test testCase
			if err := decoder.DecodeElement(&test, &start); err != nil {
				return err
			}
			test.addTo(found, root)
		}
	}
}

type testCase struct {
	Class   string    `xml:"classname,attr"`
	Name    string    `xml:"name,attr"`
	Failure *problem  `xml:"failure"`
	Error   *problem  `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Trace   string `xml:",chardata"`
}

func (c testCase) addTo(t *result.Tally, root string) {
	name := result.Join(className(c.Class), methodName(c.Name))
	problem := cmp.Or(c.Failure, c.Error)
	switch {
	case problem != nil:
		f := t.AddFailedTest("", name)
		if c.isClassSetup() {
			f.Test, f.Broken = false, true
		}
		f.ReadAll(cmp.Or(strings.TrimSpace(problem.Trace), problem.Message), root)
	case c.Skipped != nil:
		t.Skipped.Add(name)
	default:
		t.Passed.Add(name)
	}
}

func (c testCase) isClassSetup() bool {
	return c.Name == "" || c.Name == c.Class || c.Name == "initializationError"
}
