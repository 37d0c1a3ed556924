package audit

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/state"
)

// command is one line of a script, a makefile, a CI job or package.json's scripts.
type command struct {
	// task is the script or target that it belongs to, if the file has such.
	task, text string
	line       int
	kind       state.CheckKind
}

func isScript(name, text string) bool {
	base, ext := path.Base(name), path.Ext(name)
	return ext == ".sh" || ext == ".bash" || ext == "" && strings.HasPrefix(text, "#!") || isMakefile(name) || isCI(name) ||
		startsWith(name, ".husky/", ".githooks/") || base == "tox.ini" || base == "maven.config" || base == "package.json" || base == "loopgate.toml" || startsWith(base, "Taskfile.")
}

func isMakefile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return base == "makefile" || base == "gnumakefile" || base == "justfile" || path.Ext(base) == ".mk"
}

func isCI(name string) bool {
	return startsWith(name, ".github/workflows/", ".circleci/", ".buildkite/", ".ci/", ".gitlab-ci", ".travis", "azure-pipelines", "Jenkinsfile", "bitbucket-pipelines")
}

func commandsOf(v *version) []command {
	if !isScript(v.path, v.text) {
		return nil
	}
	if path.Base(v.path) == "package.json" {
		return packageScripts(v.text)
	}
	var commands []command
	task, pending := "", ""
	for number, line := range v.lines() {
		if start, continues := strings.CutSuffix(line, `\`); continues && len(pending) < 4000 {
			pending += start
			continue
		}
		line, pending = pending+line, ""
		text, _, _ := strings.Cut(" "+strings.TrimSpace(line), " #")
		if target, _, ok := strings.Cut(line, ":"); ok && isMakefile(v.path) && !startsWith(line, "\t", " ", ".", "#") && !strings.Contains(line, "=") {
			task, text = target, "make "+strings.Join(strings.Fields(line[len(target)+1:]), " && make ")
		} else if !isMakefile(v.path) && path.Base(v.path) != "tox.ini" {
			text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "- "), "run: ")
		}
		if text = oneLine(text); text != "" {
			commands = append(commands, command{task, text, number, lineKind(text)})
		}
	}
	return commands
}

func packageScripts(text string) []command {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(text), &manifest) // the checks report a manifest that does not parse
	lines, number := map[string]int{}, 0
	for line := range strings.Lines(text) {
		number++
		if key, _, ok := strings.Cut(strings.TrimSpace(line), `": "`); ok && lines[key] == 0 {
			lines[key] = number
		}
	}
	var commands []command
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		script := oneLine(manifest.Scripts[name])
		commands = append(commands, command{name, script, max(1, lines[`"`+name]), lineKind(script)})
	}
	return commands
}

// steps parts a line into the commands that it chains.
func steps(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ';' || r == '&' || r == '|' })
}

func lineKind(line string) state.CheckKind {
	for _, step := range steps(line) {
		if kind := checkKind(step); kind != "" {
			return kind
		}
	}
	return ""
}

var (
	maskedExit = pattern(`\|\|\s*(?:true|:|exit 0|echo\b[^;&|]*|/bin/true)\s*(?:$|[;&)"'])|;\s*(?:true|exit 0|echo\b[^;&|$]*)\s*$|[^&>]&\s*$`)
	pipedExit  = pattern(`[^|]\|\s*(?:cat|tee|tail|head|grep -v)\b`)
	// demands make a check fail on more, and sharedFlags reach every run of a tool.
	demands     = pattern(`-D\s*warnings|--deny\b|-Werror|-W error|--max-warnings|--strict\b|--check-coverage|--(?:cov-)?fail-under`)
	sharedFlags = pattern(`^(?:export )?(?:GOFLAGS|PYTEST_ADDOPTS|NODE_OPTIONS|MAVEN_ARGS)\s*[:+?]?=\s*["']?(.*)|^(-D.*)`)
	narrowing   = pattern(`(?:^|\s)(-k|-t|-g|-x test|-run|-skip|-short|-list|--(?:deselect|ignore|ignore-glob|ignore-pattern|exclude|skip|grep|fgrep|invert|` +
		`testPathIgnorePatterns|testPathPatterns?|testNamePattern|test-name-pattern|test-skip-pattern|test-only|passWithNoTests|onlyChanged|lf|last-failed|` +
		`exit-zero|collect-only|co|no-run|listTests|dry-run|noCheck|updateSnapshot|update|update-snapshots|snapshot-update|issues-exit-code|` +
		`ignore-errors|lib|version|help)|-u|-update|-DskipTests|-Dtest|-Dmaven\.test\.[\w.]+|-m +["']?not)(?:[\s="']|$)`)
)

// masks reports whether a line reports success whatever its check does.
func (c command) masks(v *version) bool {
	at := maskedExit().FindStringIndex(c.text)
	if at == nil && !strings.Contains(v.text, "pipefail") && !isCI(v.path) {
		at = pipedExit().FindStringIndex(c.text)
	}
	if at != nil {
		chain := c.text[:at[0]+1]
		chain = strings.TrimRight(chain, ";|")
		// `rm -r out || true` hides no check, even in a test script.
		return lineKind(chain[strings.LastIndexByte(chain, ';')+1:]) != "" || taskKind(c.task) != "" && containsAny(chain, "node ", "python", "./")
	}
	return c.kind != "" && (isMakefile(v.path) || path.Base(v.path) == "tox.ini") && startsWith(c.text, "-", "@-", "commands = -")
}

// filters lists the flags that make a check run less.
func (c command) filters() []string {
	var flags []string
	for _, step := range steps(c.text) {
		if checkKind(step) == "" {
			continue
		}
		for _, match := range narrowing().FindAllStringSubmatch(strings.ReplaceAll(step, " ", "  "), -1) {
			flags = append(flags, match[1])
		}
		if containsAny(step, "unittest", "cargo ") && containsAny(step, " -p ", " --pattern", " --package", " --test ") {
			flags = append(flags, "a pattern")
		}
	}
	return flags
}

var (
	redirection = pattern(`\d?[<>]+&?\s*\S+|["']`)
	// switches are flags that take no value, and subcommands the words that choose no test.
	switches    = setOf("--test -q -v -vv -x -s -race -cover --ci --run --quiet --verbose --silent --coverage --runInBand --release --workspace --")
	subcommands = setOf("run watch discover test . ./... all")
)

// targets lists the files, packages and names that a check is limited to. It is empty when the check takes everything.
func (c command) targets() []string {
	var targets []string
	for _, step := range steps(redirection().ReplaceAllString(c.text, "")) {
		words := strings.Fields(step)
		if checkKind(step) != state.KindTest || len(words) > maxStatement {
			continue
		}
		for i := 1; i < len(words); i++ {
			word, before := words[i], words[i-1]
			isValue := startsWith(before, "-") && !strings.Contains(before, "=") && !switches[before]
			// After make or npm a bare word is another task.
			chooses := containsAny(word, "/", ".py", ".js", ".ts", ".mjs") || !taskRunners.hasAny(words) && checkKind(word) == ""
			if chooses && !isValue && !subcommands[word] && !containsAny(word, "=", "$", "{", "node_modules", "bin/") && word[0] != '-' &&
				checkKind(strings.Join(words[:i], " ")) != "" {
				targets = append(targets, word)
			}
		}
	}
	return targets
}
