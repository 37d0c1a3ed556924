package skill

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// matches reports whether a file is what a case names: by its path, its folder or a glob.
func matches(pattern, file string) bool {
	pattern = path.Clean(pattern)
	return pattern == file || strings.HasPrefix(file, pattern+"/") || doublestar.MatchUnvalidated(pattern, file)
}

func (t *trial) isOutput(file string) bool {
	return slices.ContainsFunc(t.Outputs, func(pattern string) bool { return matches(pattern, file) })
}

func (t *trial) checkOutputs() {
	for _, pattern := range t.Outputs {
		files := slices.DeleteFunc(slices.Clone(t.changed), func(file string) bool { return !matches(pattern, file) })
		for _, file := range files {
			t.checkOutput(file, t.Contains[pattern])
		}
		if len(files) > 0 {
			continue
		}
		astray := slices.IndexFunc(t.changed, func(file string) bool { return !t.isOutput(file) && matches(path.Base(pattern), path.Base(file)) })
		if astray >= 0 {
			t.report(p0, ruleMisplaced, t.place(), "%s is missing, but %s was written", pattern, stable(t.changed[astray]))
		} else {
			t.report(p0, ruleMissing, t.place(), "%s was not written", pattern)
		}
	}
}

var (
	// signatures are how the binary formats begin.
	signatures = map[string]string{
		".pdf": "%PDF", ".png": "\x89PNG", ".jpg": "\xff\xd8", ".jpeg": "\xff\xd8", ".gif": "GIF8",
		".zip": "PK", ".docx": "PK", ".xlsx": "PK", ".pptx": "PK",
	}
	textExtensions = setOf(".md .txt .json .jsonl .yaml .yml .toml .csv .tsv .xml .html .css .svg .srt .tex .sql .py .js .ts .sh")
	// garbage is what a wrong encoding or a careless conversion leaves in text.
	garbage = lazy(`\x{FFFD}|锟斤拷|烫烫烫|Ã[\x{80}-\x{BF}]|â€|[äåæçèé][\x{80}-\x{BF}ŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]{2}[äåæçèéã]|\[object Object\]|<\w[\w.]* object at 0x|Traceback \(most recent call last\)`)
)

func (t *trial) checkOutput(file string, wanted []string) {
	name, ext := filepath.Join(t.work, file), strings.ToLower(path.Ext(file))
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		t.report(p0, ruleEmpty, t.place(), "%s is empty", stable(file))
		return
	}
	if signature := signatures[ext]; !bytes.HasPrefix(headOf(name), []byte(signature)) {
		t.report(p1, ruleGarbled, t.place(), "%s is not a %s file", stable(file), ext)
	}
	switch text, err := readText(name); {
	case err == nil:
		t.checkText(file, text, wanted)
	case len(wanted) > 0 || textExtensions[ext] && !errors.Is(err, errTooLarge):
		t.report(p1, ruleGarbled, t.place(), "%s cannot be read as text: %v", stable(file), err)
	}
}

func headOf(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 8))
	return head
}

func (t *trial) checkText(file, text string, wanted []string) {
	// A case that expects an empty list says so in contains.
	if bare := strings.Join(strings.Fields(text), ""); (bare == "" || bare == "{}" || bare == "[]" || bare == "null") && !slices.Contains(wanted, bare) {
		t.report(p0, ruleEmpty, t.place(), "%s is empty", stable(file))
		return
	}
	if found := garbage().FindString(text); found != "" && !slices.Contains(wanted, found) {
		t.report(p1, ruleGarbled, t.place(), "%s is garbled", stable(file)).detail = ": it holds " + found
	} else if dataExtensions[path.Ext(file)] {
		if _, fault := parseData(file, text); fault != nil {
			t.report(p1, ruleGarbled, t.place(), "%s does not parse", stable(file)).detail = ": " + fault.Text
		}
	}
	for _, piece := range wanted {
		if !strings.Contains(text, piece) {
			t.report(p1, ruleContent, t.place(), "%s does not hold %q", stable(file), piece)
		}
	}
}
