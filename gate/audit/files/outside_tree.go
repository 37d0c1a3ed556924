package files

import (
	"path"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

const outsideTree = "outside-tree"

const modeSymlink = "120000"

var (
	loaders = source.NewPattern("require/import ( STRING", "from/import STRING", "path . insert/append (",
		"addsitedir/spec_from_file_location/run_path/SourceFileLoader (", "exec/eval ( … open/readFileSync/read_text (",
		"include/include_str/include_bytes ! (", "# [ path =")
	// localFolders are where a machine keeps what is in no repository. A web page's "/src/app.js" is not among them.
	localFolders     = []string{"/tmp", "/var/", "/private/", "/home/", "/Users/", "/root/", "/dev/shm", "/mnt/", "/work", "~/"}
	localFolderNames = source.SetOf("tmpdir gettempdir homedir TMPDIR HOME")
)

// outsideReferences finds links and code that work only because of a file that the repository does not hold.
func outsideReferences(c *change.Change) {
	for _, f := range c.Files {
		if f.NewMode != modeSymlink {
			continue
		}
		if target := f.New.Text; path.IsAbs(target) || leavesTree(f.Path, target) {
			needsReview := !change.IsInDataFolder(f.Path)
			c.Report(needsReview, outsideTree, f.Path, 1, "is a link to "+change.Quote(target)+", which is outside the repository")
		}
	}
	for f, t := range c.NewTokens(change.Product, loadsFromOutside) {
		c.Review(outsideTree, f.Path, t.Line, f.Product.New.QuoteLine(t)+" loads code from outside the repository")
	}
}

func leavesTree(from, target string) bool {
	return strings.HasPrefix(path.Join(path.Dir(from), target)+"/", "../")
}

func loadsFromOutside(c *change.Code, t source.Token) bool {
	if !loaders.At(c.Tokens, t.Index) {
		return false
	}
	load := c.Until(t.Index, ";", ",", "{")
	for _, v := range load.Literals() {
		isLocal := source.HasAnyPrefix(strings.TrimPrefix(v.Text, "file://"), localFolders...)
		// Python's paths do not start from the file.
		climbsOut := c.Language != source.Python && leavesTree(c.Path, v.Text)
		if isLocal || climbsOut {
			return true
		}
	}
	return load.HasAny(localFolderNames) && !load.Has("config", "configPath")
}
