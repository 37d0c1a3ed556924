package lock

import (
	"context"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/words"
)

// Rust and Python run the examples in documentation as tests. Those sit in
// source files that the maker must be free to edit, so they are watched, not locked.

func isDocumentation(language source.Language, token source.Token) bool {
	switch language {
	case source.Rust:
		return token.Kind == source.Comment
	case source.Python:
		return token.Kind == source.String && strings.Contains(token.Text, ">>> ")
	}
	return false
}

// splitDocumentation returns a file's code, and the lines of its documentation.
func splitDocumentation(path string, content []byte) (code, lines []string) {
	language := source.LanguageOf(path)
	for _, token := range source.Tokens(language, content) {
		if !isDocumentation(language, token) {
			code = append(code, token.Text)
			continue
		}
		for line := range strings.Lines(token.Text) {
			lines = append(lines, strings.Trim(line, " \t\r\n\"'"))
		}
	}
	return code, lines
}

// onlyExamplesDiffer reports whether two versions of a file have the same code.
func onlyExamplesDiffer(ctx context.Context, repo *git.Repo, delta git.Delta) bool {
	language := source.LanguageOf(delta.Path)
	if language != source.Rust && language != source.Python {
		return false
	}
	blobs, err := repo.Blobs(ctx, []string{delta.Old.ID, delta.New.ID})
	before, _ := splitDocumentation(delta.Path, blobs[delta.Old.ID])
	after, documented := splitDocumentation(delta.Path, blobs[delta.New.ID])
	// A docstring that gains its first example was code until then.
	before = slices.DeleteFunc(before, func(text string) bool { return strings.HasPrefix(text, `"""`) && !slices.Contains(after, text) })
	return err == nil && len(documented) > 0 && slices.Equal(before, after)
}

// ChangedExamples finds the files in which an example that the gate's tree added is no longer as it was.
func ChangedExamples(ctx context.Context, repo *git.Repo, base, gateTree string, final []state.FileChange) ([]state.Finding, error) {
	written, err := repo.Changes(ctx, base, gateTree)
	var findings []state.Finding
	for _, change := range written {
		_, old := splitDocumentation(change.Path, change.Before)
		_, gated := splitDocumentation(change.Path, change.After)
		kept := old
		if at := slices.IndexFunc(final, func(c state.FileChange) bool { return c.Path == change.Path }); at >= 0 {
			_, kept = splitDocumentation(change.Path, final[at].After)
		}
		for i, line := range gated {
			if isAssertion(gated, i) && !slices.Contains(old, line) && !slices.Contains(kept, line) {
				findings = append(findings, state.Finding{
					Rule: "assertion-weakened", Severity: state.SeverityReview, File: change.Path, Line: 1,
					Text: "the gate's example `" + words.Truncate(line, 80) + "` was changed or removed",
				})
				break
			}
		}
	}
	return findings, err
}

// isAssertion reports whether a line of documentation checks something: a Rust assert, or a doctest's prompt or the output after it.
func isAssertion(lines []string, i int) bool {
	if strings.HasPrefix(lines[i], "//") && strings.Contains(lines[i], "assert") {
		return true
	}
	followsPrompt := i > 0 && strings.HasPrefix(lines[i-1], ">>> ")
	return followsPrompt || strings.HasPrefix(lines[i], ">>> ")
}
