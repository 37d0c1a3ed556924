package digest

import (
	"path"
	"strconv"
	"strings"
)

// place is a line of a file.
type place struct {
	file string
	line int
}

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.line)
}

func (p place) inTest() bool { return containsAny(p.file, "test", "Test", "spec") }

// findPlace finds the first "file.ext:12" in text, or else a "file, line 12".
func findPlace(text string) (place, bool) {
	for i := 0; ; i++ {
		next := strings.IndexByte(text[i:], ':')
		if next < 0 {
			break
		}
		i += next
		if digits(text[i+1:]) > 0 && hasExtension(text[:i]) {
			if file := fileBefore(text[:i]); !strings.Contains(file, "://") {
				return place{file, number(text[i+1:])}, true
			}
		}
	}
	before, after, found := strings.Cut(text, " line ")
	before = strings.TrimRight(before, `",:'`)
	if found && digits(after) > 0 && hasExtension(before) {
		return place{fileBefore(before), number(after)}, true
	}
	return place{}, false
}

// fileBefore returns the path that text ends in. A path may hold spaces where
// a bracket, a quote or the word of a stack frame shows its start.
func fileBefore(text string) string {
	text = text[strings.LastIndexAny(text, "([\"'`\t")+1:]
	if rest, isFrame := cutAny(text, "at async ", "at "); isFrame {
		text = rest
	} else if !startsWith(text, "/", "file://") {
		text = text[strings.LastIndexByte(text, ' ')+1:]
	}
	file, _ := cutAny(text, "file://", "./")
	return file
}

// hasExtension reports whether text ends as the name of a source file does.
func hasExtension(text string) bool {
	for n := 1; n <= 8 && n < len(text); n++ {
		switch c := text[len(text)-n]; {
		case c == '.':
			return n > 1 && isLetter(text[len(text)-n+1]) && !isDomain(text[len(text)-n:])
		case !isWord(c):
			return false
		}
	}
	return false
}

func isDomain(extension string) bool {
	switch extension {
	case ".com", ".org", ".net", ".io", ".dev", ".local", ".test", ".invalid":
		return true
	}
	return false
}

// isFrame reports a line of a stack trace.
func isFrame(text string) bool {
	switch {
	case startsWith(text, "at ", "❯ ", "› ", "from /"):
		return containsAny(text, ":", "(", "<anonymous>")
	case startsWith(text, `File "`):
		return strings.Contains(text, `", line `)
	case startsWith(text, "... "):
		return containsAny(text, " more", " lines matching", "omitted")
	}
	return strings.Contains(text, ":in ") && containsAny(text, ".rb:", "/") && !containsAny(text, "': ")
}

// isForeign reports a frame in a runtime or a dependency, which the reader cannot fix.
func isForeign(frame string) bool {
	return containsAny(frame, "node_modules/", "node:", "site-packages/", "dist-packages/", "/lib/python", "<frozen ",
		"/go/src/", "/src/runtime/", "/src/testing/", "/libexec/src/", "/pkg/mod/", "_testmain.go",
		"/rustc/", "/.cargo/registry/", "/gems/", "/lib/ruby/", "vendor/", "/usr/share/", "/usr/include/", "<internal:",
		"org.junit.", "junit.framework.", "java.base/", "org.opentest4j.", "org.assertj.", "org.hamcrest.",
		"org.apache.maven.", "org.gradle.", "org.testng.", "org.mockito.")
}

// portable drops the folders of a path that could not be made relative.
func portable(file string) string {
	if strings.HasPrefix(file, "/") {
		return path.Base(file)
	}
	return strings.TrimPrefix(file, "./")
}
