package digest

import (
	"strings"
	"sync"

	"loopgate/gate/digest/scan"
)

// isNoise reports whether a line never bears on a failure: progress, seeds, timings, links,
// and what make and package managers say about the command that they ran.
func isNoise(text string) bool {
	if scan.StartsWith(text, "make") {
		return scan.Contains(text, "ing directory", "] Error ")
	}
	if rest, found := scan.CutPrefix(text, "npm error", "npm ERR!", "npm warn", "npm notice"); found {
		return !scan.Contains(rest, "issing script", "enoent Could not", "could not determine executable", "canceled due to missing")
	}
	if rest, found := scan.CutNumber(text, ": "); found { // CTest's verbose output
		return scan.StartsWith(rest, "Test command: ", "Working Directory: ", "Test timeout computed")
	}
	if hasNoisePrefix(text) || scan.EndsWith(text, ": <unknown>", " assertions/s", "% passed", " expect() calls") {
		return true
	}
	return isProgressDots(text) || isForwardReference(text)
}

var noisePrefixes = []string{
	"Errors while running CTest", "Output from these tests", `Use "--rerun-failed`,
	"ELIFECYCLE", "error Command failed with exit code", "info Visit https://yarnpkg", "https://",
	"Randomized with seed", "Run options: ", "Finished in ", "Files=", "Time: ", "Duration: ", "Total Test time", "Total time",
	"[=====", "[-----", "[ RUN ", "For more information", "at <Jasmine>",
	"rootdir: ", "inifile: ", "Test duration: ", "Full log written", ">>> MALLOC_PERTURB_",
}

var noisePrefixesByFirstByte = sync.OnceValue(func() *[256][]string {
	var index [256][]string
	for _, prefix := range noisePrefixes {
		index[prefix[0]] = append(index[prefix[0]], prefix)
	}
	return &index
})

func hasNoisePrefix(text string) bool {
	return text != "" && scan.StartsWith(text, noisePrefixesByFirstByte()[text[0]]...)
}

// isForwardReference reports whether text lists a test whose report comes later, as in "adds (FAILED - 1)".
func isForwardReference(text string) bool {
	if scan.EndsWith(text, ")") {
		return scan.Contains(text, " (FAILED - ", " (PENDING: ")
	}
	return scan.StartsWith(text, "* test ") && scan.EndsWith(text, "]")
}

// isProgressDots reports whether text is a line such as "..F.", perhaps with a count in brackets after it.
func isProgressDots(text string) bool {
	rest := strings.TrimLeft(text, ".FES*•✘")
	if len(rest) == len(text) {
		return false
	}
	isCount := scan.StartsWith(rest, "  ") && strings.HasSuffix(rest, ")")
	return rest == "" || isCount
}

// isRoutineLog reports whether a program logged the line below the level of an error.
func isRoutineLog(text string) bool {
	head := text[:min(len(text), 48)]
	return scan.Contains(head, "INFO", "DEBUG", "level=info", "level=debug")
}
