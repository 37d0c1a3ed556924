package chain

import (
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	shells = strings.Fields("sh bash dash zsh ksh")
	// launchers run the rest of their words as a command.
	launchers      = strings.Fields("env exec command timeout nice cross-env")
	launcherOption = regexp.MustCompile(`^[-\d]|=`)
	interpreter    = regexp.MustCompile(`^(?:node|tsx|bun|deno|ruby|perl|php|python[\d.]*)$`)
	// startsPrograms finds a script in another language that may be a chain itself.
	startsPrograms = regexp.MustCompile(`\bsubprocess\b|child_process|\bexeca\b|\bsystem ?\(`)
	// otherPackages finds the flags that have a manager run the scripts of other packages than this folder's.
	otherPackages = regexp.MustCompile(`^(?:-[rFC]|-ws?|--recursive|--filter|--prefix|--dir|--cwd|(?:--)?workspaces?)(?:=|$)`)
)

// program follows a call into what it runs, or else takes it for a step.
func (r *reader) program(words []string, sh *shellState) {
	for len(words) > 1 && isLauncherWord(words[0]) {
		words = words[1:]
	}
	followed, opaque := false, true
	name := path.Base(words[0])
	switch {
	case words[0] == ".", name == "source":
		followed = r.sourced(firstOperand(words[1:]), sh)
	case slices.Contains(shells, name):
		followed = r.shellCall(words[1:], sh)
	case name == "make", name == "gmake":
		followed = sh.inRecipe || r.recipes(words, sh)
	case name == "npm", name == "pnpm", name == "yarn":
		followed = !slices.ContainsFunc(words, otherPackages.MatchString) && r.packageScript(words[1:], sh)
	case interpreter.MatchString(name):
		runsFile := !slices.Contains(words, "--test") && !slices.Contains(words, "-m")
		opaque = runsFile && r.foreignScript(firstOperand(words[1:]), sh)
	case strings.Contains(words[0], "/"):
		followed = r.executable(words[0], sh)
		opaque = !followed && r.foreignScript(words[0], sh)
	default:
		opaque = strings.Contains(name, Unknown)
	}
	if !followed {
		r.add(Step{Words: words, Opaque: opaque}, sh)
	}
}

func isLauncherWord(word string) bool {
	return slices.Contains(launchers, word) || launcherOption.MatchString(word)
}

func (r *reader) sourced(file string, sh *shellState) bool {
	text, found := readScript(sh.dir, file)
	if found {
		r.source(text, sh)
	}
	return found
}

func firstOperand(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			return arg
		}
	}
	return ""
}

// calledScript reads a script that the caller starts in a shell of its own.
func (r *reader) calledScript(text string, caller, own *shellState) {
	start := len(r.Steps)
	r.script(text, own)
	if len(r.Steps) > start {
		r.markStopsEvenIfGuarded(caller.first, caller.beforeExit)
	}
}

// readScript returns the text of a file that is small enough to be a script.
func readScript(dir, file string) (string, bool) {
	const maxScript = 256 << 10
	// What comes before, as in "$(dirname "$0")/unit.sh", is taken to be the present folder.
	file = strings.TrimPrefix(file, Unknown+"/")
	info, err := os.Stat(within(dir, file))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
		return "", false
	}
	text, err := os.ReadFile(within(dir, file))
	return string(text), err == nil
}

// shellCall follows "sh file" and "sh -c text", and reports whether it could.
func (r *reader) shellCall(args []string, sh *shellState) bool {
	options, operands := cutShellOptions(args)
	if len(operands) == 0 {
		return false
	}
	text, found := operands[0], !strings.Contains(operands[0], Unknown)
	if !slices.ContainsFunc(options, isInlineOption) {
		text, found = readScript(sh.dir, operands[0])
	}
	if found {
		r.calledScript(text, sh, &shellState{dir: sh.dir, errexit: errexitAfter(options, false)})
	}
	return found
}

func cutShellOptions(args []string) (options, operands []string) {
	for i, arg := range args {
		isOptionName := i > 0 && strings.HasSuffix(args[i-1], "o") // as in -euo pipefail
		if !strings.HasPrefix(arg, "-") && !isOptionName {
			return args[:i], args[i:]
		}
	}
	return args, nil
}

// isInlineOption reports whether an option is -c, alone or among other letters.
func isInlineOption(option string) bool {
	return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c")
}

// executable follows a file whose first line names a shell.
func (r *reader) executable(file string, sh *shellState) bool {
	text, found := readScript(sh.dir, file)
	if !found || isTool(file) {
		return false
	}
	first, _, _ := strings.Cut(text, "\n")
	words := strings.Fields(first)
	isShell := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(shells, path.Base(word)) })
	if !strings.HasPrefix(first, "#!") || !isShell {
		return false
	}
	r.calledScript(text, sh, &shellState{dir: sh.dir, errexit: errexitAfter(words, false)})
	return true
}

// foreignScript reads a script of the project in another language, and reports whether it may start programs.
func (r *reader) foreignScript(file string, sh *shellState) bool {
	if path.IsAbs(file) || isTool(file) {
		return false
	}
	text, found := readScript(sh.dir, file)
	r.Text += text + "\n"
	isComputedName := !found && strings.Contains(file, Unknown)
	return isComputedName || startsPrograms.MatchString(text)
}

// isTool reports whether a file in the project only finds and starts an installed program.
func isTool(file string) bool {
	name := path.Base(file)
	return name == "mvnw" || name == "gradlew" || strings.Contains(file, "node_modules/")
}

// recipes follows make, which ends at the first line that fails.
func (r *reader) recipes(words []string, sh *shellState) bool {
	if strings.Contains(strings.Join(words, " "), Unknown) {
		return false
	}
	lines, known := r.dryRun(words, sh.dir)
	if !known {
		return false
	}
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		text, _ := readScript(sh.dir, name)
		r.Text += text + "\n"
	}
	// Each line has a shell of its own, so a cd does not reach the next.
	var script strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(lines, "\\\n", " ")) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			script.WriteString("(" + line + "\n)\n")
		}
	}
	r.calledScript(script.String(), sh, &shellState{dir: sh.dir, errexit: true, inRecipe: true})
	return true
}

// packageScript follows a script of package.json, with those that run before and after it.
func (r *reader) packageScript(args []string, sh *shellState) bool {
	name := firstOperand(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "run" || arg == "run-script" }))
	if name == "t" {
		name = "test"
	}
	text, _ := readScript(sh.dir, "package.json")
	var manifest struct{ Scripts map[string]string }
	if json.Unmarshal([]byte(text), &manifest) != nil || manifest.Scripts[name] == "" {
		return false
	}
	var scripts []string
	for _, prefix := range []string{"pre", "", "post"} {
		if script := manifest.Scripts[prefix+name]; script != "" {
			scripts = append(scripts, "("+script+"\n)")
		}
	}
	r.calledScript(strings.Join(scripts, " && "), sh, &shellState{dir: sh.dir})
	return true
}
