package digest

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// couldNotRun matches the messages which say that a check did not get to run.
var couldNotRun = scan.Lazy(strings.Join([]string{
	// The shell
	`(?:: command not found|\d: \S+: not found)$`,
	`^(?:\S*/)?(?:ba|da|z)?sh: .*: (?:not found|Permission denied)$`,
	`^(?:\S*/)?(?:ba|da|z)?sh: .*(?:No such file|[Cc]an(?:no|')t open)`,
	// A test runner or an interpreter cannot find what it is to run
	`^ERROR: (?:file or directory )?not found|could not compile|no matching package|no test target|can't open file`,
	`^Could not find '|Could not open input file|No such file or directory -- |Can't open perl script`,
	// Package managers
	`[Mm]issing script|ERR_PNPM_|Command ".*" not found|Couldn't find a script|enoent Could not|could not determine executable|canceled due to missing`,
	// make
	`No rule to make target|no makefile found|missing separator|^make.*: No such file or directory`,
	// The code does not parse, load or link
	`\b(?:Syntax|Import|ModuleNotFound|Indentation|Load|Parse|Compile|TokenMissing|Tab)Error\b`,
	`unexpected symbol near|expected near |can't find include|[Ss]yntax error|Parse error|No module named|Cannot find (?:module|package)`,
	`error occurred while loading|cannot load such file|Can't locate \S+ in @INC|[Cc]ompilation (?:failed|aborted|error)|undefined reference to`,
	// A project's manifest is missing or wrong
	`^go: (?:cannot find|go\.mod|errors parsing|unknown|updates to go)|does not contain main module|could not find .Cargo\.toml|failed to (?:parse|load) manifest`,
	// Options and configuration
	`(?:[Uu]nknown|[Uu]nrecognized|[Ii]nvalid|bad) (?:option|argument|command|flag|config)|unexpected argument|flag provided but not defined`,
	`couldn't find (?:an? )?(?:eslint\.)?config|[Ff]ailed to (?:load config|parse)|Validation Error|CMake Error|Could not find or load main class`,
}, "|"))

func saysCouldNotRun(text string) bool {
	return couldNotRun.Match(text[:min(len(text), result.MaxDetail)])
}
