package document

import (
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	// skillFolder matches what stands for the skill's own folder, such as $SKILL_DIR or {baseDir}.
	skillFolder = lazy.Regexp(`(?i)\$\{?((claude_|codex_|this_)?skill_?(dir|root|path|home)|base_?dir)\b\}?|[{<]+ ?(base_?dir|(this[-_])?skill[-_ ]?(dir|directory|root|path|folder))\s?[}>]+`)
	// placeholder matches <name> and {name}, with the character before.
	placeholder = lazy.Regexp(`(^|[^$<])(<[\p{L}][^<>\n]{0,40}[^<>\s]>|<\p{L}{1,2}>|\{\{? ?[\p{L}][\p{L}\d_.:|,-]* ?\}\}?)`)
	// variablePart matches the other parts of a name that stand for something else, such as $id or YYYY-MM.
	variablePart = lazy.Regexp(`\$\{?\w+\}?|\[[^\]]*\]|YYYY[-_A-Z]*|XXX+|\bNN+|\.\.\.|…`)
	// linkTarget matches the target of an inline link, or a link's definition.
	linkTarget = lazy.Regexp(`\]\(\s*(<[^>]*>|[^()\s]*(?:\([^()\s]*\)[^()\s]*)*)(?:\s+"[^"]*")?\s*\)|^\s*\[[^\]^]+\]:\s+(\S+)\s*$`)
	// folderNoun matches the word "folder" after a code span, and chineseFolderWord what follows a folder's name in Chinese.
	folderNoun        = lazy.Regexp("^` ?(folder|directory|目录|文件夹)")
	chineseFolderWord = lazy.Regexp(`^(目录|文件夹|下|中|里|[，。；、）])`)
)

// fillPlaceholders puts script.Home for the skill's folder, and "*" for other placeholders.
func fillPlaceholders(text string) string {
	if !strings.ContainsAny(text, "$<{") {
		return text
	}
	text = skillFolder().ReplaceAllLiteralString(text, script.Home)
	// A match takes the character before the placeholder, so one that directly follows another needs a second pass.
	for range 2 {
		text = placeholder().ReplaceAllString(text, "$1*")
	}
	return text
}

// readProse finds the links, commands and paths in a line.
func (d *Document) readProse(l Line) {
	if !mayHoldPath(l.Text) {
		return
	}
	offset := 0
	for i, part := range strings.Split(l.Text, "`") {
		inCodeSpan := i%2 == 1
		switch {
		case !inCodeSpan:
			d.readWords(l, offset, d.readLinks(l, part))
		case !strings.Contains(part, " "), !strings.Contains(fillPlaceholders(part), " "):
			d.readPath(l, word{text: part, start: offset, inCodeSpan: true})
		case strings.Contains(part, "/"), startsScript(part):
			d.readCommands(part, l)
		}
		offset += len(part) + 1
	}
}

// readLinks notes the links to local files, and returns the text with all links' targets blanked out.
func (d *Document) readLinks(l Line, text string) string {
	if !source.ContainsAny(text, "](", "]: ") {
		return text
	}
	return linkTarget().ReplaceAllStringFunc(text, func(link string) string {
		match := linkTarget().FindStringSubmatch(link)
		if file := linkedFile(match[1] + match[2]); file.Name != "" {
			use := script.Use{Path: file, Access: script.Passes, Line: l.Number}
			d.Mentions = append(d.Mentions, Mention{Use: use, Form: InLink, InExample: l.InExample, Context: l.Text})
		}
		return strings.Repeat(" ", len(link))
	})
}

// linkedFile returns the file that a link leads to. Its Name is "" for a URL or an anchor.
func linkedFile(target string) script.Path {
	target, _, _ = strings.Cut(target, "#")
	target, _, _ = strings.Cut(target, "?")
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	if strings.HasPrefix(target, "<") && strings.Contains(target, ".") {
		target = strings.Trim(target, "<>")
	}
	if strings.Contains(target, ":") || !mayHoldPath(target) {
		return script.Path{}
	}
	return script.PathOf(fillPlaceholders(target))
}

// word is a piece of a line that may be a path.
type word struct {
	text string
	// start is its offset in the line.
	start      int
	inCodeSpan bool
}

// readWords finds the paths outside code spans, in the piece of a line that starts at an offset. Chinese needs no space around them.
func (d *Document) readWords(l Line, offset int, text string) {
	start, inLinkLabel := 0, false
	for end, c := range []byte(text + " ") {
		if isPathByte(c) {
			continue
		}
		starred := strings.TrimRight(text[start:end], ".:*")
		bare := strings.TrimLeft(starred, "*")
		if !inLinkLabel && mayHoldPath(bare) {
			d.readPath(l, word{text: bare, start: offset + start + len(starred) - len(bare)})
		}
		start = end + 1
		if c == '[' || c == ']' {
			inLinkLabel = c == '['
		}
	}
}

const pathBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./{}<>$*~@:"

func isPathByte(c byte) bool { return strings.IndexByte(pathBytes, c) >= 0 }

// readPath notes a word that has the shape of a path.
func (d *Document) readPath(l Line, w word) {
	name, _, _ := strings.Cut(strings.TrimPrefix(w.text, "@"), "#")
	before, after := l.Text[:w.start], l.Text[w.start+len(w.text):]
	isLinkLabel := strings.HasSuffix(before, "[`")
	if isLinkLabel || strings.ContainsAny(name, ":()=,\"'|\\") {
		return
	}
	isFile := paths.HasKnownExtension(name) && path.Ext(name) != path.Base(name)
	isFileOrFolder := isFile || w.namesFolder(name, after)
	// Without an extension or a last slash, it may also be a package, a branch or a media type.
	mayBePath := w.inCodeSpan && strings.Contains(name, "/")
	if !isFileOrFolder && !mayBePath {
		return
	}
	found := script.PathOf(variablePart().ReplaceAllString(fillPlaceholders(name), "*"))
	if found.Name == "" {
		return
	}
	use := script.Use{Path: found, Access: script.Passes, Line: l.Number}
	isGlob := strings.HasSuffix(name, "/*") && !strings.HasPrefix(w.text, "@") // @scope/* names packages
	if isFileOrFolder || isGlob {
		use.Access = accessIn(l.upTo(w.start), after)
	}
	d.Mentions = append(d.Mentions, Mention{Use: use, Form: InProse, InExample: l.InExample, Context: l.leadIn + l.Text})
}

// namesFolder reports whether the name in the word is a folder's, given the text that follows.
func (w word) namesFolder(name, after string) bool {
	endsInSlash := strings.HasSuffix(name, "/")
	if w.inCodeSpan {
		return endsInSlash || folderNoun().MatchString(after)
	}
	// In "PDF/文档" the slash means "or".
	beforeChinese := after != "" && after[0] >= utf8.RuneSelf
	if beforeChinese && strings.Count(name, "/") == 1 {
		return endsInSlash && chineseFolderWord().MatchString(after)
	}
	return endsInSlash
}
