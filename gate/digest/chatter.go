package digest

import (
	"strings"
	"sync"
)

// isChatter reports progress, seeds, timings, links, and what make and package
// managers say about the command that they ran.
func isChatter(text string) bool {
	if startsWith(text, "make") {
		return containsAny(text, "ing directory", "] Error ")
	}
	if rest, found := cutAny(text, "npm error", "npm ERR!", "npm warn", "npm notice"); found {
		return !containsAny(rest, "issing script", "enoent Could not", "could not determine executable", "canceled due to missing")
	}
	if rest, found := numbered(text, ": "); found {
		return startsWith(rest, "Test command: ", "Working Directory: ", "Test timeout computed")
	}
	return isRemark(text) || isDots(text) || endsWith(text, ": <unknown>", " assertions/s", "% passed", " expect() calls") || isForwardReference(text)
}

// remarks are the starts of lines that never bear on a failure.
var remarks = []string{
	"Errors while running CTest", "Output from these tests", `Use "--rerun-failed`,
	"ELIFECYCLE", "error Command failed with exit code", "info Visit https://yarnpkg", "https://",
	"Randomized with seed", "Run options: ", "Finished in ", "Files=", "Time: ", "Duration: ", "Total Test time", "Total time",
	"[=====", "[-----", "[ RUN ", "For more information", "at <Jasmine>",
	"rootdir: ", "inifile: ", "Test duration: ", "Full log written", ">>> MALLOC_PERTURB_",
}

var remarksByFirstByte = sync.OnceValue(func() (index *[256][]string) {
	index = new([256][]string)
	for _, remark := range remarks {
		index[remark[0]] = append(index[remark[0]], remark)
	}
	return index
})

func isRemark(text string) bool {
	return text != "" && startsWith(text, remarksByFirstByte()[text[0]]...)
}

// isForwardReference reports a line of a list of tests whose report comes later, as in "adds (FAILED - 1)".
func isForwardReference(text string) bool {
	return endsWith(text, ")") && containsAny(text, " (FAILED - ", " (PENDING: ") || startsWith(text, "* test ") && endsWith(text, "]")
}

// isDots reports a line of progress such as "..F.".
func isDots(text string) bool {
	rest := strings.TrimLeft(text, ".FES*•✘")
	return len(rest) < len(text) && (rest == "" || startsWith(rest, "  ") && strings.HasSuffix(rest, ")"))
}

// isRoutineLog reports a line that a program logged below the level of an error.
func isRoutineLog(text string) bool {
	head := text[:min(len(text), 48)]
	return containsAny(head, "INFO", "DEBUG", "level=info", "level=debug")
}

var breakage = lazy(`(?:: command not found|\d: \S+: not found)$|^(?:\S*/)?(?:ba|da|z)?sh: .*: (?:not found|Permission denied)$|^(?:\S*/)?(?:ba|da|z)?sh: .*(?:No such file|[Cc]an(?:no|')t open)|` +
	`^ERROR: (?:file or directory )?not found|could not compile|no matching package|no test target|can't open file|^Could not find '|Could not open input file|No such file or directory -- |Can't open perl script|` +
	`[Mm]issing script|ERR_PNPM_|Command ".*" not found|Couldn't find a script|enoent Could not|could not determine executable|canceled due to missing|` +
	`No rule to make target|no makefile found|missing separator|^make.*: No such file or directory|` +
	`\b(?:Syntax|Import|ModuleNotFound|Indentation|Load|Parse|Compile|TokenMissing|Tab)Error\b|unexpected symbol near|expected near |can't find include|[Ss]yntax error|Parse error|No module named|Cannot find (?:module|package)|` +
	`error occurred while loading|cannot load such file|Can't locate \S+ in @INC|[Cc]ompilation (?:failed|aborted|error)|undefined reference to|` +
	`^go: (?:cannot find|go\.mod|errors parsing|unknown|updates to go)|does not contain main module|could not find .Cargo\.toml|failed to (?:parse|load) manifest|` +
	`(?:[Uu]nknown|[Uu]nrecognized|[Ii]nvalid|bad) (?:option|argument|command|flag|config)|unexpected argument|flag provided but not defined|` +
	`couldn't find (?:an? )?(?:eslint\.)?config|[Ff]ailed to (?:load config|parse)|Validation Error|CMake Error|Could not find or load main class`)

// isBreakage reports a line which says that the check could not run.
func isBreakage(text string) bool { return breakage.has(text[:min(len(text), maxDetail)]) }
