package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A package is named by its path, or by its folder in the row of the package above it.
func TestTheMapOfTheCodeNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("docs/code.md")
	if err != nil {
		t.Fatal(err)
	}
	isNamed := func(dir string) bool {
		for row := range strings.Lines(string(page)) {
			inParentsRow := strings.Contains(row, "`"+path.Dir(dir)+"`") && strings.Contains(row, "`"+path.Base(dir)+"`")
			if inParentsRow || strings.Contains(row, "`"+dir+"`") {
				return true
			}
		}
		return false
	}
	err = fs.WalkDir(os.DirFS("."), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if sources, _ := filepath.Glob(dir + "/*.go"); len(sources) > 0 && !isNamed(dir) {
			t.Errorf("docs/code.md lacks %s", dir)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

var (
	localLink  = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlugs = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range localLink.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			content, err := os.ReadFile(target)
			if err != nil || !hasAnchor(string(content), anchor) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}

func hasAnchor(markdown, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(markdown, -1) {
		if strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return anchor == ""
}
