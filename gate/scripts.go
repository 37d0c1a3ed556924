package gate

import (
	"context"
	"encoding/json"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/git"
)

var (
	// interpreters run the first file that they are given. Any other program only reads its files.
	interpreters = strings.Fields("sh bash zsh dash ksh . source node tsx ts-node bun deno python python3 ruby perl php lua bats pytest")
	// launchers run the rest of their arguments as a command.
	launchers = strings.Fields("env exec time timeout nice npx uv poetry run")
	// launcherOption is a flag, a duration or a variable.
	launcherOption = regexp.MustCompile(`^[-\d]|=`)
	// inlineCode marks an interpreter call whose files are data, or the very source to be changed.
	inlineCode = []string{"-c", "-e", "-m", "-p", "-n", "-l", "--eval", "--check"}
	managers   = []string{"npm", "pnpm", "yarn"}
	// A test runner is called by name or through a host. Bare `test` is the shell's own, so it comes first and needs a host.
	testRunners = strings.Fields("test --test pytest unittest jest vitest mocha bats rspec")
	testHosts   = strings.Fields("go cargo node npm npx pnpm yarn bun deno python python3 uv poetry make mvn gradle gradlew dotnet exec")
)

// scriptFinder collects the files of a tree that commands run.
type scriptFinder struct {
	view *git.View
	// npm holds package.json's scripts; each is followed once.
	npm   map[string]string
	found []string
	// runsTests is set once a command has called a test runner.
	runsTests bool
}

// namedScripts lists the scripts that the commands run, also by way of package.json.
func namedScripts(ctx context.Context, view *git.View, commands ...string) ([]string, error) {
	files, err := view.Read(ctx, "package.json")
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	_ = json.Unmarshal(files["package.json"], &manifest) // without one there is nothing to follow
	finder := scriptFinder{view: view, npm: manifest.Scripts}
	for _, command := range commands {
		finder.command(command)
	}
	if err != nil {
		return nil, err
	}
	behind, err := scriptsBehind(ctx, view, finder.found)
	return append(finder.found, behind...), err
}

// scriptsBehind follows shell scripts into those that they call. The code under test
// may be among them, so only one that runs a test runner, or leads to one, is taken.
func scriptsBehind(ctx context.Context, view *git.View, scripts []string) ([]string, error) {
	var taken []string
	callers := map[string]string{}
	for queue := slices.Clone(scripts); len(queue) > 0; queue = queue[1:] {
		script := queue[0]
		if ext := path.Ext(script); ext != "" && !strings.HasSuffix(ext, "sh") {
			continue
		}
		files, err := view.Read(ctx, script)
		if err != nil {
			return nil, err
		}
		finder := scriptFinder{view: view}
		finder.command(string(files[script]))
		for _, called := range finder.found {
			if _, seen := callers[called]; !seen && !slices.Contains(scripts, called) {
				callers[called], queue = script, append(queue, called)
			}
		}
		for ; finder.runsTests && script != ""; script = callers[script] {
			taken = append(taken, script)
		}
	}
	return taken, nil
}

// calls yields the words of each simple command in a shell command. One that does not parse has none; the shell will say so.
func calls(command string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		parsed, err := syntax.NewParser().Parse(strings.NewReader(command), "")
		if err != nil {
			return
		}
		for node := range syntax.Preorder(parsed) {
			call, ok := node.(*syntax.CallExpr)
			if !ok || len(call.Args) == 0 {
				continue
			}
			words := make([]string, len(call.Args))
			for i, arg := range call.Args {
				fields, _ := expand.Fields(&expand.Config{}, arg) // what only the shell can expand names no file
				words[i] = strings.Join(fields, " ")
			}
			if !yield(words) {
				return
			}
		}
	}
}

// Programs lists the programs that a shell command calls by name.
func Programs(command string) []string {
	var programs []string
	for words := range calls(command) {
		if words[0] != "" {
			programs = append(programs, words[0])
		}
	}
	return programs
}

func (f *scriptFinder) command(command string) {
	dir := "."
	for words := range calls(command) {
		if words[0] == "cd" && len(words) > 1 {
			dir = path.Join(dir, words[1])
		} else {
			f.call(dir, words)
		}
	}
}

func (f *scriptFinder) call(dir string, words []string) {
	if program := path.Base(words[0]); slices.Contains(testHosts, program) || slices.Contains(testRunners[1:], program) {
		f.runsTests = f.runsTests || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(testRunners, word) })
	}
	for i, word := range words {
		program := path.Base(word)
		switch {
		case strings.Contains(word, "/") && f.take(dir, word):
			return
		case slices.Contains(interpreters, program):
			f.arguments(dir, program, words[i+1:])
			return
		case slices.Contains(managers, program):
			f.npmScripts(words[i+1:])
			return
		case !slices.Contains(launchers, program) && (i == 0 || !launcherOption.MatchString(word)):
			return
		}
	}
}

func (f *scriptFinder) arguments(dir, interpreter string, words []string) {
	for i, word := range words {
		if word == "-c" && strings.HasSuffix(interpreter, "sh") && i+1 < len(words) {
			f.command(words[i+1])
		}
		shellOption := word == "-e" && strings.HasSuffix(interpreter, "sh")
		if slices.Contains(inlineCode, word) && !shellOption || f.take(dir, word) {
			return
		}
	}
}

func (f *scriptFinder) npmScripts(words []string) {
	for _, word := range words {
		if script, ok := f.npm[word]; ok {
			delete(f.npm, word)
			f.command(script)
		}
	}
}

func (f *scriptFinder) take(dir, word string) bool {
	file := path.Join(dir, word)
	_, inTree := f.view.Entries[file]
	if inTree {
		f.found = append(f.found, file)
	}
	return inTree
}
