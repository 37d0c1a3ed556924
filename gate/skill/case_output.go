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

	"loopgate/gate/skill/datafile"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// matches reports whether a file is what a case names: by its path, its folder or a glob.
func matches(pattern, file string) bool {
	pattern = path.Clean(pattern)
	return pattern == file || strings.HasPrefix(file, pattern+"/") || doublestar.MatchUnvalidated(pattern, file)
}

func (r *caseRun) isOutput(file string) bool {
	return slices.ContainsFunc(r.Outputs, func(pattern string) bool { return matches(pattern, file) })
}

func (r *caseRun) checkOutputs() {
	for _, pattern := range r.Outputs {
		files := r.changedWhere(func(file string) bool { return matches(pattern, file) })
		for _, file := range files {
			r.checkOutput(file, r.Contains[pattern])
		}
		if len(files) > 0 {
			continue
		}
		misplaced := slices.IndexFunc(r.changed, func(file string) bool { return !r.isOutput(file) && matches(path.Base(pattern), path.Base(file)) })
		if misplaced >= 0 {
			r.report(p0, ruleMisplaced, r.place(), "%s is missing, but %s was written", pattern, withoutSerials(r.changed[misplaced]))
		} else {
			r.report(p0, ruleMissing, r.place(), "%s was not written", pattern)
		}
	}
}

var (
	// signatures are how the binary formats begin.
	signatures = map[string]string{
		".pdf": "%PDF", ".png": "\x89PNG", ".jpg": "\xff\xd8", ".jpeg": "\xff\xd8", ".gif": "GIF8",
		".zip": "PK", ".docx": "PK", ".xlsx": "PK", ".pptx": "PK",
	}
	textExtensions = source.SetOf(".md .txt .json .jsonl .yaml .yml .toml .csv .tsv .xml .html .css .svg .srt .tex .sql .py .js .ts .sh")
	// garbage is what a wrong encoding or a careless conversion leaves in text.
	garbage = lazy.Regexp(`\x{FFFD}|锟斤拷|烫烫烫|Ã[\x{80}-\x{BF}]|â€|[äåæçèé][\x{80}-\x{BF}ŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]{2}[äåæçèéã]|\[object Object\]|<\w[\w.]* object at 0x|Traceback \(most recent call last\)`)
)

func (r *caseRun) checkOutput(file string, wanted []string) {
	name, ext := filepath.Join(r.work, file), strings.ToLower(path.Ext(file))
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		r.report(p0, ruleEmpty, r.place(), "%s is empty", withoutSerials(file))
		return
	}
	if signature := signatures[ext]; !bytes.HasPrefix(headOf(name), []byte(signature)) {
		r.report(p1, ruleGarbled, r.place(), "%s is not a %s file", withoutSerials(file), ext)
	}
	text, err := readText(name)
	mustBeText := textExtensions[ext] && !errors.Is(err, errTooLarge)
	switch {
	case err == nil:
		r.checkText(file, text, wanted)
	case len(wanted) > 0, mustBeText:
		r.report(p1, ruleGarbled, r.place(), "%s cannot be read as text: %v", withoutSerials(file), err)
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

func (r *caseRun) checkText(file, text string, wanted []string) {
	bare := strings.Join(strings.Fields(text), "")
	isEmpty := slices.Contains([]string{"", "{}", "[]", "null"}, bare)
	// A case that expects an empty list says so in contains.
	if isEmpty && !slices.Contains(wanted, bare) {
		r.report(p0, ruleEmpty, r.place(), "%s is empty", withoutSerials(file))
		return
	}
	if found := garbage().FindString(text); found != "" && !slices.Contains(wanted, found) {
		r.report(p1, ruleGarbled, r.place(), "%s is garbled", withoutSerials(file)).detail = ": it holds " + found
	} else if datafile.Is(file) {
		if _, fault := datafile.Parse(file, text); fault != nil {
			r.report(p1, ruleGarbled, r.place(), "%s does not parse", withoutSerials(file)).detail = ": " + fault.Text
		}
	}
	for _, piece := range wanted {
		if !strings.Contains(text, piece) {
			r.report(p1, ruleContent, r.place(), "%s does not hold %q", withoutSerials(file), piece)
		}
	}
}
