package workspace

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/source"
)

// A tester tries its hidden cases, and so leaves them in logs, reports, backups and builds.
// Whatever a snapshot takes is in git, where the maker can read it, so such files are found before that.

// hiddenSignature holds the texts by which the cases of a hidden file are recognised in other files.
type hiddenSignature struct {
	path string
	// names are those of its tests, and values its numbers and strings.
	names, values []string
	// lines are its longer lines with a call in them. Shorter ones could be in any file.
	lines []string
}

var (
	testFunction     = regexp.MustCompile(`^[Tt]est\w{4,}`)
	declaresFunction = []string{"def", "func", "fn", "void"}
	takesTitle       = []string{"test", "it", "specify", "Run"}
)

func newHiddenSignature(file string, content []byte) hiddenSignature {
	const shortestLine = 20
	signature := hiddenSignature{path: file}
	var tokens []source.Token
	if language := source.LanguageOf(file); language != source.None {
		tokens = source.Tokens(language, content)
	}
	for i, token := range tokens {
		value := strings.Trim(token.Text, "\"'`")
		switch {
		case namesTestFunction(tokens, i, value), isTestTitle(tokens, i, value):
			signature.names = append(signature.names, value)
		case token.Kind == source.Number, token.Kind == source.String && !strings.HasPrefix(value, "."): // a build may rewrite an import
			signature.values = append(signature.values, value)
		}
	}
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestLine && strings.Contains(line, "(") {
			signature.lines = append(signature.lines, line)
		}
	}
	return signature
}

func namesTestFunction(tokens []source.Token, i int, value string) bool {
	return i > 0 && slices.Contains(declaresFunction, tokens[i-1].Text) && testFunction.MatchString(value)
}

func isTestTitle(tokens []source.Token, i int, value string) bool {
	const shortestTitle = 8
	if i < 2 || tokens[i].Kind != source.String {
		return false
	}
	return slices.Contains(takesTitle, tokens[i-2].Text) && len(value) >= shortestTitle
}

// isCopiedIn reports whether a source file holds all the cases. A test must also have the file's name, or it is the tester's visible one.
func (h hiddenSignature) isCopiedIn(file string, content []byte) bool {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	if source.IsTest(file) && stem(file) != stem(h.path) {
		return false
	}
	lacks := func(text string) bool { return !bytes.Contains(content, []byte(text)) }
	return len(h.names) > 0 && !slices.ContainsFunc(slices.Concat(h.names, h.values), lacks)
}

// undoTracesInOldFiles puts back the tracked reports that a run of the hidden cases has overwritten, and names them.
func (w *Workspace) undoTracesInOldFiles(ctx context.Context, from string) ([]string, error) {
	if len(w.hidden) == 0 {
		return nil, nil
	}
	modified, _, err := w.worktree.Changes(ctx, nil)
	if err != nil {
		return nil, err
	}
	traces := w.traces(slices.DeleteFunc(modified, source.IsCode))
	contents, err := w.Repo.ReadFiles(ctx, from, traces)
	for file, content := range contents {
		err = errors.Join(err, files.Replace(w.Dir(), file, content, 0o644))
	}
	return slices.Sorted(maps.Keys(contents)), err
}

// traces returns those of the written files that show the cases which Hide has just taken away.
func (w *Workspace) traces(written []string) []string {
	if len(w.hidden) == 0 {
		return nil
	}
	var traces []string
	quoted := map[string][]string{}
	for _, file := range written {
		content := files.Contents(w.Dir(), []string{file}, git.MaxText)[file]
		for _, hidden := range w.hidden {
			switch {
			case source.IsCode(file) && hidden.isCopiedIn(file, content):
				traces = append(traces, file)
			case !source.IsCode(file) && !mayNameTests(file):
				quoted[file] = append(quoted[file], foundIn(content, slices.Concat(hidden.names, hidden.lines))...)
			}
		}
	}
	maps.DeleteFunc(quoted, func(_ string, quotes []string) bool { return len(quotes) == 0 })
	var visible []byte
	if len(quoted) > 0 {
		visible = w.visibleTests(written, traces)
	}
	// A quotation gives nothing away if the visible tests have the same text.
	for file, quotes := range quoted {
		if len(foundIn(visible, quotes)) < len(quotes) {
			traces = append(traces, file)
		}
	}
	slices.Sort(traces)
	return slices.Compact(traces)
}

// mayNameTests reports whether the file may need a test's name to do its job, as a snapshot or a recipe does.
func mayNameTests(file string) bool {
	runsTests := source.IsTaskFile(file) || source.IsManifest(file) || source.IsRunnerSetting(file)
	return runsTests || source.IsFixture(file) || source.IsTest(path.Base(file))
}

func foundIn(content []byte, texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !bytes.Contains(content, []byte(text)) })
}

// visibleTests returns the text of all the tests that the maker will see.
func (w *Workspace) visibleTests(written, copies []string) []byte {
	tests := slices.Clone(written)
	if w.view != nil {
		tests = slices.AppendSeq(tests, maps.Keys(w.view.Entries))
	}
	tests = slices.DeleteFunc(tests, func(file string) bool {
		return !source.IsTest(file) || !source.IsCode(file) || slices.Contains(copies, file)
	})
	contents := files.Contents(w.Dir(), tests, git.MaxText)
	return bytes.Join(slices.Collect(maps.Values(contents)), []byte("\n"))
}
