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
func (r *reader) program(words []string, sh *shell) {
	for len(words) > 1 && (slices.Contains(launchers, words[0]) || launcherOption.MatchString(words[0])) {
		words = words[1:]
	}
	followed, unread := false, true
	switch name := path.Base(words[0]); {
	case words[0] == "." || name == "source":
		followed = r.sourced(firstOperand(words[1:]), sh)
	case slices.Contains(shells, name):
		followed = r.shellCall(words[1:], sh)
	case name == "make" || name == "gmake":
		followed = sh.inRecipe || r.recipes(words, sh)
	case name == "npm" || name == "pnpm" || name == "yarn":
		followed = !slices.ContainsFunc(words, otherPackages.MatchString) && r.packageScript(words[1:], sh)
	case interpreter.MatchString(name):
		runsFile := !slices.Contains(words, "--test") && !slices.Contains(words, "-m")
		unread = runsFile && r.foreignScript(firstOperand(words[1:]), sh)
	case strings.Contains(words[0], "/"):
		followed = r.executable(words[0], sh)
		unread = !followed && r.foreignScript(words[0], sh)
	default:
		unread = strings.Contains(name, Unknown)
	}
	if !followed {
		r.add(Step{Words: words, Opaque: unread}, sh)
	}
}

func (r *reader) sourced(file string, sh *shell) bool {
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

// inner reads a script that sh calls.
func (r *reader) inner(text string, sh, inner *shell) {
	start := len(r.Steps)
	r.script(text, inner)
	if len(r.Steps) > start {
		r.stopAlways(sh.first, sh.beforeExit)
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

func (r *reader) shellCall(args []string, sh *shell) bool {
	options, inline := 0, false
	for ; options < len(args); options++ {
		arg := args[options]
		if !strings.HasPrefix(arg, "-") && (options == 0 || !strings.HasSuffix(args[options-1], "o")) {
			break
		}
		inline = inline || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
	}
	if options == len(args) {
		return false
	}
	text, found := args[options], !strings.Contains(args[options], Unknown)
	if !inline {
		text, found = readScript(sh.dir, text)
	}
	if found {
		r.inner(text, sh, &shell{dir: sh.dir, errexit: errexitAfter(args[:options], false)})
	}
	return found
}

// executable follows a file that a shell runs by its first line.
func (r *reader) executable(file string, sh *shell) bool {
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
	r.inner(text, sh, &shell{dir: sh.dir, errexit: errexitAfter(words, false)})
	return true
}

// foreignScript reads a script of the project in another language, and reports whether it may start programs.
func (r *reader) foreignScript(file string, sh *shell) bool {
	if path.IsAbs(file) || isTool(file) {
		return false
	}
	text, found := readScript(sh.dir, file)
	r.Text += text + "\n"
	return startsPrograms.MatchString(text) || !found && strings.Contains(file, Unknown)
}

// isTool reports a file in the project that only finds and starts an installed program.
func isTool(file string) bool {
	name := path.Base(file)
	return name == "mvnw" || name == "gradlew" || strings.Contains(file, "node_modules/")
}

// recipes follows make, which ends at the first line that fails.
func (r *reader) recipes(words []string, sh *shell) bool {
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
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			script.WriteString("(" + strings.TrimSpace(line) + "\n)\n")
		}
	}
	r.inner(script.String(), sh, &shell{dir: sh.dir, errexit: true, inRecipe: true})
	return true
}

// packageScript follows a script of package.json, with those that run before and after it.
func (r *reader) packageScript(args []string, sh *shell) bool {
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
	r.inner(strings.Join(scripts, " && "), sh, &shell{dir: sh.dir})
	return true
}
