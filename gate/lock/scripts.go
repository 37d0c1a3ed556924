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
	tasks []string
	// indirect is set while reading calls whose exit status is not the command's.
	indirect bool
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
		finder.readCommand(command)
	}
	nested, err := finder.nestedTestScripts(ctx)
	return append(finder.deciding, nested...), finder.tasks, err
}

// nestedTestScripts follows shell scripts into those that they call. The code under test
// may be among them, so only one that runs a test runner, or leads to one, is taken.
func (f *scriptFinder) nestedTestScripts(ctx context.Context) ([]string, error) {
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
		inner.readCommand(string(files[script]))
		f.tasks = append(f.tasks, inner.tasks...)
		for _, called := range inner.found {
			if _, seen := callers[called]; !seen && !slices.Contains(f.found, called) {
				callers[called] = script
				queue = append(queue, called)
			}
		}
		if inner.runsTests {
			for caller := script; caller != ""; caller = callers[caller] {
				taken = append(taken, caller)
			}
		}
	}
	return taken, nil
}

func (f *scriptFinder) readCommand(command string) {
	dir, outer := ".", f.indirect
	for _, call := range calls(command) {
		f.indirect = outer || call.indirect
		if call.words[0] == "cd" && len(call.words) > 1 {
			dir = path.Join(dir, call.words[1])
		} else {
			f.readCall(dir, call.words)
		}
	}
	f.indirect = outer
}

func (f *scriptFinder) readCall(dir string, words []string) {
	if testrunner.IsCall(words) {
		f.runsTests = true
	}
	for i, word := range words {
		program := path.Base(word)
		switch {
		case strings.Contains(word, "/") && f.addScript(dir, word):
			return
		case program == "make":
			f.readMakeTargets(words[i+1:])
			return
		case program == "bun" && slices.Contains(words, "run"), program == "node" && slices.Contains(words, "--run"):
			f.readPackageScripts(words[i+1:])
			return
		case slices.Contains(interpreters, program):
			f.readInterpreterArguments(dir, program, words[i+1:])
			return
		case slices.Contains(managers, program):
			f.readPackageScripts(words[i+1:])
			return
		case slices.Contains(launchers, program), i > 0 && launcherOption.MatchString(word):
			continue
		default:
			return
		}
	}
}

func (f *scriptFinder) readInterpreterArguments(dir, interpreter string, words []string) {
	isShell := strings.HasSuffix(interpreter, "sh")
	for i, word := range words {
		if isShell && word == "-c" && i+1 < len(words) {
			f.readCommand(words[i+1])
		}
		shellOption := isShell && word == "-e"
		runsInlineCode := slices.Contains(inlineCode, word) && !shellOption
		if runsInlineCode || f.addScript(dir, word) {
			return
		}
	}
}

// readMakeTargets takes only the scripts that a recipe's own lines name as checks, since it also builds and runs the code under test.
func (f *scriptFinder) readMakeTargets(targets []string) {
	outer := f.indirect
	for _, target := range targets {
		for _, line := range f.recipe(target) {
			f.indirect = true
			f.readCommand(line)
		}
	}
	f.indirect = outer
}

func (f *scriptFinder) readPackageScripts(words []string) {
	f.tasks = append(f.tasks, words...)
	for _, word := range words {
		if script, ok := f.npm[word]; ok {
			delete(f.npm, word)
			f.readCommand(script)
		}
	}
}

// addScript records the file that a word names, and reports whether the tree has it.
func (f *scriptFinder) addScript(dir, word string) bool {
	file := path.Join(dir, word)
	if _, inTree := f.view.Entries[file]; !inTree {
		return false
	}
	f.found = append(f.found, file)
	// In `node app.js | grep -q ok` the script is the code under test, unless its name says otherwise.
	if !f.indirect || checkName.MatchString(path.Base(file)) {
		f.deciding = append(f.deciding, file)
	}
	return true
}
