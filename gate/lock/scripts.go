package lock

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/detect"
	"loopgate/gate/testrunner"
)

var (
	// interpreters run the first file that they are given. Any other program only reads its files.
	interpreters = strings.Fields("sh bash zsh dash ksh . source node tsx ts-node bun deno python python3 ruby perl php lua bats pytest")
	// launchers run the rest of their arguments as a command.
	launchers = strings.Fields("env exec time timeout nice npx uv poetry run")
	// launcherOption is a flag, a duration or a variable.
	launcherOption = regexp.MustCompile(`^[-\d]|=`)
	checkName      = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:check|test|verify|assert|spec|gate|ci)s?[^a-z]`)
	// inlineCode marks an interpreter call whose files are data, or the very source to be changed.
	inlineCode = []string{"-c", "-e", "-m", "-p", "-n", "-l", "--eval", "--check"}
	managers   = []string{"npm", "pnpm", "yarn"}
)

// scriptFinder collects the files of a tree that commands run.
type scriptFinder struct {
	view *git.View
	// npm holds package.json's scripts; each is followed once.
	npm map[string]string
	// recipe gives the commands of a make target, once.
	recipe func(target string) []string
	// found holds every script that is called, and deciding those whose status is the command's.
	found, deciding []string
	// tasks holds the words given to a package manager, among which are the package scripts that it runs.
	tasks  []string
	judged bool
	// runsTests is set once a command has called a test runner.
	runsTests bool
}

// NamedScripts lists the script files and the package scripts that the commands run, also by way of package.json and the Makefile.
func NamedScripts(ctx context.Context, view *git.View, commands ...string) (files, tasks []string, err error) {
	read, err := view.Read(ctx, "package.json")
	if err != nil {
		return nil, nil, err
	}
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	_ = json.Unmarshal(read["package.json"], &manifest) // without one there is nothing to follow
	made := map[string]bool{}
	finder := scriptFinder{view: view, npm: manifest.Scripts, recipe: func(target string) []string {
		if made[target] {
			return nil
		}
		made[target] = true
		return detect.MakeCommands(ctx, view, target)
	}}
	for _, command := range commands {
		finder.command(command)
	}
	behind, err := finder.scriptsBehind(ctx)
	return append(finder.deciding, behind...), finder.tasks, err
}

// scriptsBehind follows shell scripts into those that they call. The code under test
// may be among them, so only one that runs a test runner, or leads to one, is taken.
func (f *scriptFinder) scriptsBehind(ctx context.Context) ([]string, error) {
	var taken []string
	callers := map[string]string{}
	for queue := slices.Clone(f.found); len(queue) > 0; queue = queue[1:] {
		script := queue[0]
		if ext := path.Ext(script); ext != "" && !strings.HasSuffix(ext, "sh") {
			continue
		}
		files, err := f.view.Read(ctx, script)
		if err != nil {
			return nil, err
		}
		inner := scriptFinder{view: f.view, npm: f.npm, recipe: f.recipe}
		inner.command(string(files[script]))
		f.tasks = append(f.tasks, inner.tasks...)
		for _, called := range inner.found {
			if _, seen := callers[called]; !seen && !slices.Contains(f.found, called) {
				callers[called], queue = script, append(queue, called)
			}
		}
		for ; inner.runsTests && script != ""; script = callers[script] {
			taken = append(taken, script)
		}
	}
	return taken, nil
}

func (f *scriptFinder) command(command string) {
	dir, outer := ".", f.judged
	for _, call := range calls(command) {
		if f.judged = outer || call.judged; call.words[0] == "cd" && len(call.words) > 1 {
			dir = path.Join(dir, call.words[1])
		} else {
			f.call(dir, call.words)
		}
	}
	f.judged = outer
}

func (f *scriptFinder) call(dir string, words []string) {
	if testrunner.IsCall(words) {
		f.runsTests = true
	}
	for i, word := range words {
		program := path.Base(word)
		switch {
		case strings.Contains(word, "/") && f.take(dir, word):
			return
		case program == "make":
			f.makeTargets(words[i+1:])
			return
		case program == "bun" && slices.Contains(words, "run"), program == "node" && slices.Contains(words, "--run"):
			f.npmScripts(words[i+1:])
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

// makeTargets takes only the scripts that a recipe's own lines name as checks, since it also builds and runs the code under test.
func (f *scriptFinder) makeTargets(targets []string) {
	outer := f.judged
	for _, target := range targets {
		for _, line := range f.recipe(target) {
			f.judged = true
			f.command(line)
		}
	}
	f.judged = outer
}

func (f *scriptFinder) npmScripts(words []string) {
	f.tasks = append(f.tasks, words...)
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
	// In `node app.js | grep -q ok` the script is the code under test, unless its name says otherwise.
	if inTree && (!f.judged || checkName.MatchString(path.Base(file))) {
		f.deciding = append(f.deciding, file)
	}
	return inTree
}
