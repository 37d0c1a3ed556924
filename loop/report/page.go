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
var templateFiles embed.FS

//go:embed page/style.css
var style string

// picturesSize bounds the screenshots that are embedded. The rest are linked.
const picturesSize = 16 << 20

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report.html").Funcs(template.FuncMap{
		"count": words.Plural, "link": link, "base": path.Base, "clip": words.Clip, "lines": firstLines, "fold": foldList,
		"class": classOf, "sign": signOf,
		"style":   func() template.CSS { return template.CSS(style) },
		"picture": (&pictureEmbedder{}).picture, // each page replaces it
	}).ParseFS(templateFiles, "page/*.html"))
})

// renderPage writes report.html, with the screenshots that it finds in the run's folder.
func renderPage(c *content, runDir fs.FS) ([]byte, error) {
	page, err := pageTemplate().Clone()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	pictures := &pictureEmbedder{runDir: runDir, room: picturesSize}
	err = page.Funcs(template.FuncMap{"picture": pictures.picture}).Execute(&out, c)
	return out.Bytes(), err
}

// link is the address of a file of the package, whatever its name holds.
func link(name string) string { return "./" + (&url.URL{Path: name}).EscapedPath() }

// firstLines bounds what a probed page printed.
func firstLines(lines []string) []string {
	const shown, length = 40, 1000
	var kept []string
	for _, line := range lines[:min(len(lines), shown)] {
		kept = append(kept, words.Clip(line, length))
	}
	if len(lines) > shown {
		kept = append(kept, "and "+words.Plural(len(lines)-shown, "more line"))
	}
	return kept
}

// pictureEmbedder puts screenshots into the page while there is room.
type pictureEmbedder struct {
	runDir fs.FS
	// room is how many more bytes may be embedded.
	room int
}

var imageTypes = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}

// picture returns a screenshot as an address that holds it, or "" if it cannot be embedded.
func (e *pictureEmbedder) picture(name string) template.URL {
	mediaType, known := imageTypes[path.Ext(name)]
	if !known {
		return ""
	}
	image, err := fs.ReadFile(e.runDir, name)
	if err != nil || len(image) > e.room {
		return ""
	}
	e.room -= len(image)
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(image))
}
