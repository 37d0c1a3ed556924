package scope

import (
	"fmt"
	"path"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

const oversized = "oversized"

// A slice is meant to stay within these.
const (
	maxSourceFiles = 3
	maxModules     = 2
)

func oversizedSlice(c *change.Change, files []*change.File) {
	var sources []*change.File
	modules := source.Set{}
	for _, f := range files {
		if f.IsProduct() {
			sources = append(sources, f)
			modules[path.Dir(f.Path)] = true
		}
	}
	if len(sources) > maxSourceFiles || len(modules) > maxModules {
		text := fmt.Sprintf("the slice changes more than %d source files or %d modules: smaller slices are easier to review", maxSourceFiles, maxModules)
		c.Note(oversized, sources[0].Path, sources[0].FirstLine(), text)
	}
}
