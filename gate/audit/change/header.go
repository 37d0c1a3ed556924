package change

import (
	"path"
	"strings"

	"loopgate/gate/source"
)

const (
	// sourceHeaderLength leaves room for a licence above the generator's notice.
	sourceHeaderLength = 2000
	otherHeaderLength  = 400
)

// Header returns the comments with which a source file begins, or the beginning of any other file.
func Header(name string, content []byte) string {
	lang := source.LanguageOf(name)
	if lang == source.None {
		return string(content[:min(len(content), otherHeaderLength)])
	}
	var comments strings.Builder
	for _, t := range source.Tokens(lang, content[:min(len(content), sourceHeaderLength)]) {
		isDocstring := t.IsString() && lang == source.Python
		if t.Kind != source.Comment && !isDocstring {
			break
		}
		comments.WriteString(t.Text + "\n")
	}
	return comments.String()
}

var templateExtensions = source.SetOf(".tmpl .tpl .template .in .j2 .jinja .hbs .ejs .mustache .erb")

// SaysGenerated reports whether the file's header says that it is generated.
// It is false for a template, and for a script that prints such a header.
func SaysGenerated(name string, content []byte) bool {
	header := strings.ToLower(Header(name, content))
	if templateExtensions[path.Ext(name)] || !strings.Contains(header, "generated") {
		return false
	}
	for line := range strings.Lines(header) {
		if strings.Contains(line, "generated") && source.HasAnyPrefix(strings.TrimSpace(line), "echo", "printf", "puts") {
			return false
		}
	}
	return source.ContainsAny(header, "@generated", "do not edit", "don't edit", "do not modify", "do not change", "will be overwritten")
}
