package dependency

import (
	"strings"

	"golang.org/x/mod/modfile"
)

// indirect ends the version of a Go module that only another dependency needs.
const indirect = " // indirect"

func readGoMod(text string) Requirements {
	found := Requirements{}
	asWritten := func(_, version string) (string, error) { return version, nil }
	// The strict parser would refuse the directives of a newer Go.
	file, err := modfile.ParseLax("go.mod", []byte(text), asWritten)
	if err != nil {
		return found
	}
	for _, require := range file.Require {
		found[require.Mod.Path] = require.Mod.Version
		if require.Indirect {
			found[require.Mod.Path] += indirect
		}
	}
	for _, words := range replaceDirectives(file.Syntax) {
		if len(words) >= 2 {
			found[words[0]+" (replaced)"] = strings.Join(words[1:], " ")
		}
	}
	return found
}

// replaceDirectives returns the words of each replacement, which ParseLax leaves in the syntax tree.
func replaceDirectives(syntax *modfile.FileSyntax) [][]string {
	var directives [][]string
	for _, statement := range syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			if statement.Token[0] == "replace" {
				directives = append(directives, statement.Token[1:])
			}
		case *modfile.LineBlock:
			if statement.Token[0] == "replace" {
				for _, line := range statement.Line {
					directives = append(directives, line.Token)
				}
			}
		}
	}
	return directives
}
