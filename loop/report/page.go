package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"sync"

	"loopgate/state/words"
)

//go:embed page
var pageFiles embed.FS

//go:embed page/style.css
var style string

// picturesSize bounds the screenshots that are embedded. The rest are linked.
const picturesSize = 16 << 20

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report.html").Funcs(template.FuncMap{
		"count": words.Plural, "link": link, "base": path.Base, "clip": clip, "lines": someLines, "split": split,
		"style":   func() template.CSS { return template.CSS(style) },
		"picture": (&album{}).picture,
	}).ParseFS(pageFiles, "page/*.html"))
})

// renderPage writes report.html, with the screenshots that it finds in the run's folder.
func renderPage(d *dossier, runDir fs.FS) ([]byte, error) {
	page, err := pageTemplate().Clone()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Funcs(template.FuncMap{"picture": (&album{runDir, picturesSize}).picture}).Execute(&out, d)
	return out.Bytes(), err
}

// link is the address of a file of the package, whatever its name holds.
func link(name string) string { return "./" + (&url.URL{Path: name}).EscapedPath() }

// someLines bounds what a chatty page printed.
func someLines(lines []string) []string {
	const shown = 40
	var kept []string
	for _, line := range lines[:min(len(lines), shown)] {
		kept = append(kept, clip(line, lineLength))
	}
	if len(lines) > shown {
		kept = append(kept, "and "+words.Plural(len(lines)-shown, "more line"))
	}
	return kept
}

type album struct {
	runDir fs.FS
	room   int
}

// picture returns a screenshot as an address that holds it, or "" if it cannot be embedded.
func (a *album) picture(name string) template.URL {
	kind := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}[path.Ext(name)]
	content, err := fs.ReadFile(a.runDir, name)
	if kind == "" || err != nil || len(content) > a.room {
		return ""
	}
	a.room -= len(content)
	return template.URL("data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(content))
}
