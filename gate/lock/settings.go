package lock

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
)

// Some files set up the test runner and the product alike. Only the runner's part of them counts as a test setting.

// splitter returns a file's text before and after the runner's part, and that part.
type splitter func(content string) (before, part, after string)

func splitterFor(file string) splitter {
	switch {
	case path.Base(file) == ".npmrc":
		return splitScriptOptions
	case source.IsCode(file):
		return splitTestProperty
	}
	return splitPytestSections
}

// graftRunnerSettings returns one version of such a file with the runner's part of another.
func graftRunnerSettings(ctx context.Context, repo *git.Repo, file string, onto, from git.Entry) (git.Entry, error) {
	if !onto.IsFile() {
		return onto, nil
	}
	blobs, err := repo.Blobs(ctx, slices.DeleteFunc([]string{onto.ID, from.ID}, func(id string) bool { return id == "" }))
	if err != nil {
		return git.Entry{}, err
	}
	split := splitterFor(file)
	before, present, after := split(string(blobs[onto.ID]))
	_, wanted, _ := split(string(blobs[from.ID]))
	hasNoPlace := present == "" && source.IsCode(file)
	if strings.TrimSpace(present) == strings.TrimSpace(wanted) || hasNoPlace {
		return onto, nil
	}
	if wanted == "" && source.IsCode(file) {
		wanted = "{}"
	}
	id, err := repo.Store(ctx, []byte(before+wanted+after))
	return git.Entry{Mode: onto.Mode, ID: id}, err
}

var (
	sectionHeader = regexp.MustCompile(`^\s*\[+[\w.:" -]+\]+\s*(?:#.*)?\s*$`)
	pytestHeader  = regexp.MustCompile(`^\s*\[+tool[.:]pytest`)
	// scriptOption matches the options that change how a package script runs. The others are about installing.
	scriptOption = regexp.MustCompile(`^\s*(?:node[-_]options|script[-_]shell|shell[-_]emulator|if[-_]present)\b`)
)

func splitPytestSections(content string) (before, part, after string) {
	inside := false
	return splitLines(content, func(line string) bool {
		if sectionHeader.MatchString(line) {
			inside = pytestHeader.MatchString(line)
		}
		return inside
	})
}

func splitScriptOptions(content string) (before, part, after string) {
	return splitLines(content, scriptOption.MatchString)
}

// splitLines gathers the runner's lines at the end of the file.
func splitLines(content string, isRunners func(line string) bool) (before, part, after string) {
	var runners, others strings.Builder
	for line := range strings.Lines(content + "\n") {
		if isRunners(line) {
			runners.WriteString(line)
		} else {
			others.WriteString(line)
		}
	}
	return others.String(), runners.String(), ""
}

// splitTestProperty finds the object under `test`, which is Vitest's.
func splitTestProperty(content string) (before, part, after string) {
	tokens := source.Tokens(source.JS, []byte(content))
	start, depth := -1, 0
	for i, token := range tokens {
		if start < 0 && opensTestProperty(tokens, i) {
			start = token.Offset
		}
		switch {
		case start < 0:
		case token.Text == "{":
			depth++
		case token.Text == "}":
			depth--
			if depth == 0 {
				return content[:start], content[start : token.Offset+1], content[token.Offset+1:]
			}
		}
	}
	return content, "", ""
}

func opensTestProperty(tokens []source.Token, i int) bool {
	if i < 2 || tokens[i].Text != "{" {
		return false
	}
	key := strings.Trim(tokens[i-2].Text, `"'`)
	return key == "test" && tokens[i-1].Text == ":"
}
