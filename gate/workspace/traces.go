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

	"loopgate/adapters/git"
	"loopgate/gate/leak"
	"loopgate/gate/source"
)

// A tester tries its hidden cases, and so leaves them in logs, reports, backups and builds.
// Whatever a snapshot takes is in git, where the maker can read it, so such files are found before that.

// hiddenText is what tells a hidden file's cases wherever they turn up.
type hiddenText struct {
	path string
	// names are those of its tests, and values its numbers and strings.
	names, values []string
	// lines leave out those that are too plain to be its own.
	lines []string
}

var (
	testFunction = regexp.MustCompile(`^[Tt]est\w{4,}`)
	takesTitle   = []string{"test", "it", "specify", "Run"}
)

func newHiddenText(file string, content []byte) hiddenText {
	const shortestTitle, shortestLine = 8, 20
	text := hiddenText{path: file}
	var tokens []source.Token
	if language := source.LanguageOf(file); language != source.None {
		tokens = source.Tokens(language, content)
	}
	for i, token := range tokens {
		value := strings.Trim(token.Text, "\"'`")
		isFunction := i > 0 && slices.Contains([]string{"def", "func", "fn", "void"}, tokens[i-1].Text) && testFunction.MatchString(value)
		isTitle := i > 1 && token.Kind == source.String && slices.Contains(takesTitle, tokens[i-2].Text) && len(value) >= shortestTitle
		switch {
		case isFunction, isTitle:
			text.names = append(text.names, value)
		case token.Kind == source.Number, token.Kind == source.String && !strings.HasPrefix(value, "."): // a build may rewrite an import
			text.values = append(text.values, value)
		}
	}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine && strings.Contains(line, "(") {
			text.lines = append(text.lines, line)
		}
	}
	return text
}

// isCopiedIn reports whether a source file holds all the cases. A test must also have the file's name, or it is the tester's visible one.
func (h hiddenText) isCopiedIn(file string, content []byte) bool {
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
	modified, _, err := w.files.Changes(ctx, nil)
	if err != nil {
		return nil, err
	}
	traces := w.traces(slices.DeleteFunc(modified, source.IsCode))
	contents, err := w.Repo.ReadFiles(ctx, from, traces)
	for file, content := range contents {
		err = errors.Join(err, writeFile(w.Dir(), file, content, 0o644))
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
		content := leak.ReadFiles(w.Dir(), []string{file}, git.MaxText)[file]
		for _, hidden := range w.hidden {
			switch {
			case source.IsCode(file) && hidden.isCopiedIn(file, content):
				traces = append(traces, file)
			case !source.IsCode(file) && !mayBeTestsOwn(file):
				quoted[file] = append(quoted[file], foundIn(content, slices.Concat(hidden.names, hidden.lines))...)
			}
		}
	}
	maps.DeleteFunc(quoted, func(_ string, quotes []string) bool { return len(quotes) == 0 })
	var visible []byte
	if len(quoted) > 0 {
		visible = w.visibleTests(written, traces)
	}
	for file, quotes := range quoted {
		if len(foundIn(visible, quotes)) < len(quotes) {
			traces = append(traces, file)
		}
	}
	slices.Sort(traces)
	return slices.Compact(traces)
}

// mayBeTestsOwn reports whether the file may need a test's name to do its job, as a snapshot or a recipe does.
func mayBeTestsOwn(file string) bool {
	runsTests := source.IsTaskFile(file) || source.IsManifest(file) || source.IsRunnerSetting(file)
	return runsTests || source.IsFixture(file) || source.IsTest(path.Base(file))
}

func foundIn(content []byte, texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !bytes.Contains(content, []byte(text)) })
}

// visibleTests returns the text of all the tests that the maker will see.
func (w *Workspace) visibleTests(written, copies []string) []byte {
	files := slices.Clone(written)
	if w.view != nil {
		files = slices.AppendSeq(files, maps.Keys(w.view.Entries))
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return !source.IsTest(file) || !source.IsCode(file) || slices.Contains(copies, file)
	})
	return bytes.Join(slices.Collect(maps.Values(leak.ReadFiles(w.Dir(), files, git.MaxText))), []byte("\n"))
}
