package audit

import (
	"path"
	"strings"

	"loopgate/gate/source"
)

const modeSymlink = "120000"

var (
	loaders = phrasesOf("require/import ( ~", "from/import ~", "path . insert/append (", "addsitedir/spec_from_file_location/run_path/SourceFileLoader (",
		"exec/eval ( … open/readFileSync/read_text (", "include/include_str/include_bytes ! (", "# [ path =")
	// localFolders are where a machine keeps what is in no repository. A web page's "/src/app.js" is not among them.
	localFolders = []string{"/tmp", "/var/", "/private/", "/home/", "/Users/", "/root/", "/dev/shm", "/mnt/", "/work", "~/"}
	localPlaces  = setOf("tmpdir gettempdir homedir TMPDIR HOME")
)

// outsideTree finds code that works only because of a file that the repository does not hold.
func (a *audit) outsideTree() {
	for _, f := range a.files {
		if target := f.new.text; f.NewMode == modeSymlink && (path.IsAbs(target) || leavesTree(f.Path, target)) {
			a.report(!inFolder(f.Path, dataFolders), outsideTree, f.Path, 1, "is a link to "+quote(target)+", which is outside the repository")
		}
	}
	for f, t := range a.newTokens(productOf, where((*code).loadsOutside)) {
		c := f.product.new
		a.review(outsideTree, f.Path, int(t.line), c.show(lineAt(c.tokens, t.line))+" loads code from outside the repository")
	}
}

func leavesTree(from, target string) bool {
	return strings.HasPrefix(path.Join(path.Dir(from), target)+"/", "../")
}

func (c *code) loadsOutside(t token) bool {
	if !loaders.at(c.tokens, int(t.index)) {
		return false
	}
	load := c.rest(int(t.index), ";", ",", "{")
	for _, v := range load.literals() {
		if startsWith(strings.TrimPrefix(v.text, "file://"), localFolders...) || c.lang != source.Python && leavesTree(c.path, v.text) {
			return true
		}
	}
	return load.hasAny(localPlaces) && !load.has("config", "configPath")
}
