package checks

import (
	"path"
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/command"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/lazy"
)

var (
	maskedExit = lazy.Regexp(`\|\|\s*(?:true|:|exit 0|echo\b[^;&|]*|/bin/true)\s*(?:$|[;&)"'])|;\s*(?:true|exit 0|echo\b[^;&|$]*)\s*$|[^&>]&\s*$`)
	pipedExit  = lazy.Regexp(`[^|]\|\s*(?:cat|tee|tail|head|grep -v)\b`)
	// A strictFlag makes a check fail on more, and globalFlags reach every run of a tool.
	strictFlag  = lazy.Regexp(`-D\s*warnings|--deny\b|-Werror|-W error|--max-warnings|--strict\b|--check-coverage|--(?:cov-)?fail-under`)
	globalFlags = lazy.Regexp(`^(?:export )?(?:GOFLAGS|PYTEST_ADDOPTS|NODE_OPTIONS|MAVEN_ARGS)\s*[:+?]?=\s*["']?(.*)|^(-D.*)`)
	// A filterFlag makes a check run less.
	filterFlag = lazy.Regexp(`(?:^|\s)(-k|-t|-g|-x test|-run|-skip|-short|-list|--(?:deselect|ignore|ignore-glob|ignore-pattern|exclude|skip|grep|fgrep|invert|` +
		`testPathIgnorePatterns|testPathPatterns?|testNamePattern|test-name-pattern|test-skip-pattern|test-only|passWithNoTests|onlyChanged|lf|last-failed|` +
		`exit-zero|collect-only|co|no-run|listTests|dry-run|noCheck|updateSnapshot|update|update-snapshots|snapshot-update|issues-exit-code|` +
		`ignore-errors|lib|version|help)|-u|-update|-DskipTests|-Dtest|-Dmaven\.test\.[\w.]+|-m +["']?not)(?:[\s="']|$)`)
)

// editedChecks compares each added line with the removed lines of the same task and kind.
func (s script) editedChecks() {
	replaced := map[string][]scriptLine{}
	for _, line := range s.removed {
		key := line.task + string(line.kind)
		replaced[key] = append(replaced[key], line)
	}
	for _, line := range s.added {
		earlier := change.Candidates(replaced[line.task+string(line.kind)])
		s.newlyMasked(line, earlier)
		switch {
		case len(earlier) == 0:
			s.newGlobalFilter(line)
		case line.isCheck():
			s.changedFlags(line, earlier)
			s.narrowedTargets(line, earlier)
		}
	}
}

func (s script) newlyMasked(line scriptLine, earlier []scriptLine) {
	wasMasked := func(old scriptLine) bool { return masksFailure(old, s.file.Old) }
	if masksFailure(line, s.file.New) && !slices.ContainsFunc(earlier, wasMasked) {
		needsReview := len(earlier) > 0 || line.kind == state.KindTest || line.isInCheckTask()
		s.Report(needsReview, runnerWeakened, s.file.Path, line.number, change.Quote(line.text)+" reports success even when the check fails")
	}
}

// masksFailure reports whether a line of a script reports success whatever its check does.
func masksFailure(line scriptLine, v change.Version) bool {
	mask := maskedExit().FindStringIndex(line.text)
	if mask == nil && !strings.Contains(v.Text, "pipefail") && !isCI(v.Path) {
		mask = pipedExit().FindStringIndex(line.text)
	}
	if mask == nil {
		return line.isCheck() && dashIgnoresFailure(v.Path) && source.HasAnyPrefix(line.text, "-", "@-", "commands = -")
	}
	// What is masked matters: `rm -r out || true` hides no check, even in a test script.
	beforeMask := strings.TrimRight(line.text[:mask[0]+1], ";|")
	masked := beforeMask[strings.LastIndexByte(beforeMask, ';')+1:]
	runsOwnScript := line.isInCheckTask() && source.ContainsAny(beforeMask, "node ", "python", "./")
	return runsOwnScript || command.LineKind(masked) != ""
}

func (s script) newGlobalFilter(line scriptLine) {
	if flags := globalFlags().FindStringSubmatch(line.text); flags != nil && filterFlag().MatchString(flags[1]+flags[2]) {
		s.review(line.number, change.Quote(line.text)+" makes every run check less")
	}
}

func (s script) changedFlags(line scriptLine, earlier []scriptLine) {
	quoted, old := change.Quote(line.text), earlier[0].text
	strict := strictFlag().FindString(old)
	if !s.AnyFile(func(f *change.File) bool { return strings.Contains(f.New.Text, strict) }) {
		s.review(line.number, quoted+" loses "+change.Quote(strict)+", so it asks less")
	}
	for flag, count := range countFilters(line.text) {
		hadAsMany := func(old scriptLine) bool { return countFilters(old.text)[flag] >= count }
		if !slices.ContainsFunc(earlier, hadAsMany) {
			s.review(line.number, quoted+" gains "+change.Quote(flag)+", so it checks less")
		}
	}
	// In other files, looserSettings sees the flags as settings. In package.json they are inside a string.
	if path.Base(s.file.Path) != "package.json" {
		return
	}
	bounds := valuesByID(settingsOf(change.Version{Text: old}))
	for _, flag := range settingsOf(change.Version{Text: line.text}) {
		if flag.relaxesBound(bounds[flag.id()]) {
			s.review(line.number, quoted+" asks less than "+change.Quote(old)+" did")
		}
	}
}

func countFilters(line string) change.Counter {
	counts := change.Counter{}
	for _, flag := range filters(line) {
		counts[flag]++
	}
	return counts
}

// filters lists the flags that make the checks of a line run less.
func filters(line string) []string {
	var flags []string
	for _, step := range shell.RoughCommands(line) {
		if command.Kind(step) == "" {
			continue
		}
		// Each match takes the space on both its sides, so neighbouring flags need two between them.
		for _, match := range filterFlag().FindAllStringSubmatch(strings.ReplaceAll(step, " ", "  "), -1) {
			flags = append(flags, match[1])
		}
		if source.ContainsAny(step, "unittest", "cargo ") && source.ContainsAny(step, " -p ", " --pattern", " --package", " --test ") {
			flags = append(flags, "a pattern")
		}
	}
	return flags
}

func (s script) narrowedTargets(line scriptLine, earlier []scriptLine) {
	if len(earlier) == 1 && isNarrower(targets(earlier[0].text), targets(line.text)) {
		s.review(line.number, change.Quote(line.text)+" runs fewer tests than "+change.Quote(earlier[0].text)+" did")
	}
}

var (
	redirectionOrQuote = lazy.Regexp(`\d?[<>]+&?\s*\S+|["']`)
	flagsWithoutValue  = source.SetOf("--test -q -v -vv -x -s -race -cover --ci --run --quiet --verbose --silent --coverage --runInBand --release --workspace --")
	// The wordsForAll choose no test in particular.
	wordsForAll = source.SetOf("run watch discover test . ./... all")
)

// targets lists the files, packages and names to which the tests of a line are limited. It is empty when all of them run.
func targets(line string) []string {
	var found []string
	for _, step := range shell.RoughCommands(redirectionOrQuote().ReplaceAllString(line, "")) {
		words := strings.Fields(step)
		if command.Kind(step) != state.KindTest || len(words) > source.MaxStatement {
			continue
		}
		for i := 1; i < len(words); i++ {
			if isTarget(words, i) {
				found = append(found, words[i])
			}
		}
	}
	return found
}

func isTarget(words []string, i int) bool {
	word, before := words[i], words[i-1]
	isFlagValue := before[0] == '-' && !strings.Contains(before, "=") && !flagsWithoutValue[before]
	isVariableOrTool := source.ContainsAny(word, "=", "$", "{", "node_modules", "bin/")
	if word[0] == '-' || isFlagValue || isVariableOrTool || wordsForAll[word] {
		return false
	}
	followsRunner := command.Kind(strings.Join(words[:i], " ")) != ""
	if !followsRunner {
		return false
	}
	if source.ContainsAny(word, "/", ".py", ".js", ".ts", ".mjs") {
		return true
	}
	// After make or npm, a bare word is another task.
	return !command.HasTaskRunner(words) && command.Kind(word) == ""
}

var wholeSuiteFolders = source.SetOf("test tests src .")

// isNarrower reports whether the later paths or globs include only a part of what the earlier did. An empty list includes everything.
func isNarrower(earlier, later []string) bool {
	const maxPaths = 200
	switch {
	case len(later) == 0:
		return false
	case len(earlier) == 0:
		return !slices.ContainsFunc(later, func(name string) bool { return strings.Contains(name, "*") || wholeSuiteFolders[path.Clean(name)] })
	}
	return len(earlier)+len(later) < maxPaths && coversAll(earlier, later) && !coversAll(later, earlier)
}

func coversAll(patterns, names []string) bool {
	for _, name := range names {
		if !change.Covers(patterns, name) && !change.Covers(patterns, path.Clean(name)) {
			return false
		}
	}
	return true
}
