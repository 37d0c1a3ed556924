package sandbox

import (
	"fmt"
	"path/filepath"
	"strings"
)

var seatbeltEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// seatbeltProfile writes the rules for macOS, where the last line that matches decides.
// It is built on every system, so that it can be tested on any.
func seatbeltProfile(rules Rules) string {
	var profile strings.Builder
	profile.WriteString("(version 1)\n(allow default)\n")
	line := func(verdict, filter, path string) {
		fmt.Fprintf(&profile, "(%s (%s \"%s\"))\n", verdict, filter, seatbeltEscapes.Replace(path))
	}
	for _, path := range rules.boundaries() {
		switch rules[path] {
		case Hidden:
			line("deny file-read-data file-write*", "subpath", path)
			continue
		case ReadOnly:
			line("allow file-read-data", "subpath", path)
			line("deny file-write*", "subpath", path)
		default:
			line("allow file-read-data file-write*", "subpath", path)
		}
		// getcwd and many tools list the folders above their own.
		for above := filepath.Dir(path); rules.accessAt(above) == Hidden; above = filepath.Dir(above) {
			line("allow file-read-data", "literal", above)
		}
	}
	return profile.String()
}
