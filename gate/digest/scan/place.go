package scan

import (
	"path"
	"strconv"
	"strings"
)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// InTest reports whether the file's path suggests a test.
func (p Place) InTest() bool { return Contains(p.File, "test", "Test", "spec") }

// FindPlace finds the first "file.ext:12" in text, or else a "file, line 12".
func FindPlace(text string) (Place, bool) {
	for i := 0; ; i++ {
		next := strings.IndexByte(text[i:], ':')
		if next < 0 {
			break
		}
		i += next
		if StartsWithDigit(text[i+1:]) && hasExtension(text[:i]) {
			if file := fileBefore(text[:i]); !strings.Contains(file, "://") {
				return Place{file, Number(text[i+1:])}, true
			}
		}
	}
	before, after, _ := strings.Cut(text, " line ")
	before = strings.TrimRight(before, `",:'`)
	if StartsWithDigit(after) && hasExtension(before) {
		return Place{fileBefore(before), Number(after)}, true
	}
	return Place{}, false
}

// HasPlace reports whether text names a line of a file anywhere.
func HasPlace(text string) bool {
	_, found := FindPlace(text)
	return found
}

// IsPlace reports whether text is only a file and a line number.
func IsPlace(text string) bool {
	file := strings.TrimRight(text, "0123456789:")
	position := text[len(file):]
	if len(position) < 2 || position[0] != ':' || !IsSourceFile(file) {
		return false
	}
	// Only an absolute path may hold spaces. Otherwise the words before it are a message.
	return file[0] == '/' || !strings.Contains(file, " ")
}

// CutFinding reads "file:line: message", with or without a column, and "file(line,column): message".
func CutFinding(text string) (at Place, message string, found bool) {
	end := strings.IndexByte(text, ':')
	if end < 3 {
		return Place{}, "", false
	}
	file, rest := text[:end], text[end+1:]
	if open := strings.LastIndexByte(file, '('); open > 0 && file[end-1] == ')' {
		file, at.Line = file[:open], Number(file[open+1:])
	} else {
		rest = strings.TrimPrefix(rest, "[")
		at.Line = Number(rest)
		rest = strings.TrimLeft(rest, "0123456789:,]")
	}
	if at.Line == 0 || !StartsWith(rest, " ") || !hasExtension(file) {
		return Place{}, "", false
	}
	at.File = strings.TrimPrefix(file, "./")
	return at, strings.TrimPrefix(strings.TrimSpace(rest), "- "), true
}

// fileBefore returns the path that text ends in. A path may hold spaces where
// a bracket, a quote or the "at" of a stack frame shows its start.
func fileBefore(text string) string {
	text = text[strings.LastIndexAny(text, "([\"'`\t")+1:]
	if rest, isFrame := CutPrefix(text, "at async ", "at "); isFrame {
		text = rest
	} else if !StartsWith(text, "/", "file://") {
		text = text[strings.LastIndexByte(text, ' ')+1:]
	}
	file, _ := CutPrefix(text, "file://", "./")
	return file
}

// hasExtension reports whether text ends in a dot and a short word, as the name of a file does.
func hasExtension(text string) bool {
	const longest = 8
	for n := 1; n <= longest && n < len(text); n++ {
		ending := text[len(text)-n:]
		if ending[0] == '.' {
			return n > 1 && isLetter(ending[1]) && !isDomain(ending)
		}
		if !isWordByte(ending[0]) {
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

// IsSourceFile reports whether name has the extension of a programming language.
func IsSourceFile(name string) bool {
	switch path.Ext(name) {
	case ".go", ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".rs", ".java", ".kt",
		".rb", ".php", ".c", ".cc", ".cpp", ".h", ".sh", ".bats", ".t", ".pm", ".cs", ".exs", ".swift":
		return true
	}
	return false
}

// IsFrame reports whether text is a line of a stack trace.
func IsFrame(text string) bool {
	switch {
	case StartsWith(text, "at ", "❯ ", "› ", "from /"):
		return Contains(text, ":", "(", "<anonymous>")
	case StartsWith(text, `File "`):
		return strings.Contains(text, `", line `)
	case StartsWith(text, "... "):
		return Contains(text, " more", " lines matching", "omitted")
	}
	return isRubyFrame(text)
}

// isRubyFrame tells "a.rb:3:in 'f'" from the same with a message after it.
func isRubyFrame(text string) bool {
	return strings.Contains(text, ":in ") && Contains(text, ".rb:", "/") && !strings.Contains(text, "': ")
}

// IsLibraryFrame reports whether a frame is in a runtime or a dependency, which is not the project's to fix.
func IsLibraryFrame(frame string) bool {
	return Contains(frame, "node_modules/", "node:", "site-packages/", "dist-packages/", "/lib/python", "<frozen ",
		"/go/src/", "/src/runtime/", "/src/testing/", "/libexec/src/", "/pkg/mod/", "_testmain.go",
		"/rustc/", "/.cargo/registry/", "/gems/", "/lib/ruby/", "vendor/", "/usr/share/", "/usr/include/", "<internal:",
		"org.junit.", "junit.framework.", "java.base/", "org.opentest4j.", "org.assertj.", "org.hamcrest.",
		"org.apache.maven.", "org.gradle.", "org.testng.", "org.mockito.")
}

// PortablePath drops the folders of an absolute path, so that a name is the same in every workspace.
func PortablePath(file string) string {
	if strings.HasPrefix(file, "/") {
		return path.Base(file)
	}
	return strings.TrimPrefix(file, "./")
}
