// Package paths compares the slash-separated paths that a skill names. In such a path, "*" stands for a part that is not known.
package paths

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"loopgate/gate/source"
)

var knownExtensions = source.SetOf(`.md .txt .json .jsonl .yaml .yml .toml .csv .tsv .xml .html .css .pdf .docx .xlsx .pptx .png .jpg .jpeg .svg .gif
	.mp3 .mp4 .wav .srt .zip .log .db .sql .ini .j2 .tmpl .tex .parquet .py .js .mjs .cjs .ts .sh .bash .rb .ps1`)

// HasKnownExtension reports whether a name ends as a common kind of file does.
func HasKnownExtension(name string) bool { return knownExtensions[path.Ext(name)] }

// HasExtension reports whether a name has any extension.
func HasExtension(name string) bool { return path.Ext(name) != "" }

// IsHidden reports whether the last part of a path begins with a dot.
func IsHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// Top returns the first part of a path.
func Top(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// Stem returns the last part of a path without its extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// InFolder reports whether one of the folders above a file has one of the names.
func InFolder(file string, names source.Set) bool {
	return names.HasAny(strings.Split(path.Dir(file), "/"))
}

// Below returns file's path from dir, if it lies there.
func Below(dir, file string) (string, bool) {
	if dir == "." {
		return file, !strings.HasPrefix(file, "../")
	}
	return strings.CutPrefix(file, dir+"/")
}

// Sibling returns the folder that a path such as ../fetch/a.py enters after going up once, and the parts below that folder.
func Sibling(name string) (folder string, below []string, ok bool) {
	rest, goesUp := strings.CutPrefix(name, "../")
	parts := strings.Split(rest, "/")
	return parts[0], parts[1:], goesUp && parts[0] != ".."
}

// IsVague reports whether a path has an unknown beginning, and no known folder after it.
func IsVague(name string) bool {
	if !strings.HasPrefix(name, "*") {
		return false
	}
	folders, startsUnknown := strings.CutPrefix(path.Dir(name), "*")
	return !startsUnknown || strings.Trim(folders, "*/") == ""
}

// IsNear reports whether one name may be a typo for the other: they differ in case, in "-" and "_", or by a letter or two.
func IsNear(a, b string) bool {
	a, b = strings.Map(normalize, a), strings.Map(normalize, b)
	if a == b {
		return true
	}
	shortest := min(len(Stem(a)), len(Stem(b)))
	lengthGap := max(len(a)-len(b), len(b)-len(a))
	if shortest < 4 || lengthGap > 2 {
		return false
	}
	allowedEdits := 1
	if shortest >= 6 {
		allowedEdits = 2
	}
	return levenshtein.ComputeDistance(a, b) <= allowedEdits
}

func normalize(r rune) rune {
	if r == '_' || r == '-' {
		return -1
	}
	return unicode.ToLower(r)
}

// Nearest returns the first of the files for which a name may be a typo, in its folder or in its last part. It is "" if there is none.
func Nearest(files []string, name string) string {
	i := slices.IndexFunc(files, func(file string) bool {
		if path.Base(file) == path.Base(name) {
			return strings.Contains(name, "/") && IsNear(path.Dir(file), path.Dir(name))
		}
		mayShareFolder := path.Dir(file) == path.Dir(name) || path.Dir(name) == "."
		return mayShareFolder && IsNear(path.Base(file), path.Base(name))
	})
	if i < 0 {
		return ""
	}
	return files[i]
}
