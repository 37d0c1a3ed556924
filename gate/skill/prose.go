package skill

import (
	"net/url"
	"path"
	"strings"

	"loopgate/gate/skill/script"
)

var (
	homePattern = lazy(`(?i)\$\{?((claude_|codex_|this_)?skill_?(dir|root|path|home)|base_?dir)\b\}?|[{<]+ ?(base_?dir|(this[-_])?skill[-_ ]?(dir|directory|root|path|folder))\s?[}>]+`)
	gapPattern  = lazy(`(^|[^$<])(<[\p{L}][^<>\n]{0,40}[^<>\s]>|<\p{L}{1,2}>|\{\{? ?[\p{L}][\p{L}\d_.:|,-]* ?\}\}?)`)
	// variablePattern finds the parts of a name, in prose, that stand for something else.
	variablePattern = lazy(`\$\{?\w+\}?|\[[^\]]*\]|YYYY[-_A-Z]*|XXX+|\bNN+|\.\.\.|…`)
	linkPattern     = lazy(`\]\(\s*(<[^>]*>|[^()\s]*(?:\([^()\s]*\)[^()\s]*)*)(?:\s+"[^"]*")?\s*\)|^\s*\[[^\]^]+\]:\s+(\S+)\s*$`)
	extensions      = setOf(`.md .txt .json .jsonl .yaml .yml .toml .csv .tsv .xml .html .css .pdf .docx .xlsx .pptx .png .jpg .jpeg .svg .gif
		.mp3 .mp4 .wav .srt .zip .log .db .sql .ini .j2 .tmpl .tex .parquet .py .js .mjs .cjs .ts .sh .bash .rb .ps1`)
)

// fill replaces what stands for the skill's folder, and puts "*" for other placeholders.
func fill(text string) string {
	if !strings.ContainsAny(text, "$<{") {
		return text
	}
	text = homePattern().ReplaceAllLiteralString(text, script.Home)
	for range 2 { // one match takes the character that the next must look back at
		text = gapPattern().ReplaceAllString(text, "$1*")
	}
	return text
}

// readProse finds the links, commands and paths in a line.
func (d *document) readProse(l line) {
	if !strings.ContainsAny(l.text, "./") {
		return
	}
	offset := 0
	for i, part := range strings.Split(l.text, "`") {
		switch {
		case i%2 == 0:
			d.readWords(l, offset, d.readLinks(l, part))
		case !strings.Contains(part, " ") || !strings.Contains(fill(part), " "):
			d.readPath(l, offset, offset+len(part), true)
		case strings.Contains(part, "/") || startsScript(part):
			d.readCommands(part, l.n, l)
		}
		offset += len(part) + 1
	}
}

// readLinks returns the text with the links' targets blanked out.
func (d *document) readLinks(l line, text string) string {
	if !strings.Contains(text, "](") && !strings.Contains(text, "]: ") {
		return text
	}
	return linkPattern().ReplaceAllStringFunc(text, func(link string) string {
		match := linkPattern().FindStringSubmatch(link)
		target, _, _ := strings.Cut(match[1]+match[2], "#")
		target, _, _ = strings.Cut(target, "?")
		if decoded, err := url.PathUnescape(target); err == nil {
			target = decoded
		}
		if strings.HasPrefix(target, "<") && strings.Contains(target, ".") {
			target = strings.Trim(target, "<>")
		}
		if p := script.PathOf(fill(target)); p.Name != "" && !strings.Contains(target, ":") && strings.ContainsAny(target, "./") {
			d.mentions = append(d.mentions, mention{script.Use{Path: p, Access: script.Passes, Line: l.n}, inLink, nil, l.sample, l.text})
		}
		return strings.Repeat(" ", len(link))
	})
}

// readWords finds the paths that stand bare in a piece of a line. Chinese needs no space around them.
func (d *document) readWords(l line, offset int, text string) {
	start, label := 0, false
	for i := 0; i <= len(text); i++ {
		if i < len(text) && isPathByte(text[i]) {
			continue
		}
		word := strings.TrimRight(text[start:i], ".:*")
		bare := strings.TrimLeft(word, "*")
		if !label && strings.ContainsAny(bare, "./") {
			d.readPath(l, offset+start+len(word)-len(bare), offset+start+len(word), false)
		}
		start, label = i+1, i < len(text) && (text[i] == '[' || label && text[i] != ']')
	}
}

func isPathByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("_-./{}<>$*~@:", c) >= 0
}

func (d *document) readPath(l line, start, end int, quoted bool) {
	text := l.text[start:end]
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "@"), "#")
	isFolder := strings.HasSuffix(text, "/") || quoted && folderNoun().MatchString(l.text[end:])
	if isFolder && !quoted && end < len(l.text) && l.text[end] >= 0x80 && strings.Count(text, "/") == 1 && !folderWord().MatchString(l.text[end:]) {
		return // such as "PDF/文档"
	}
	isFile := extensions[path.Ext(text)] && path.Ext(text) != path.Base(text)
	if !isFile && !isFolder && (!quoted || !strings.Contains(text, "/")) || strings.ContainsAny(text, ":()=,\"'|\\") {
		return
	}
	p := script.PathOf(variablePattern().ReplaceAllString(fill(text), "*"))
	if p.Name == "" {
		return
	}
	if l.text[max(start-2, 0):start] == "[`" {
		return // the label of a link
	}
	use := script.Use{Path: p, Access: script.Passes, Line: l.n}
	// Without an extension or a last slash, it may be a package, a branch or a media type.
	if isFile || isFolder || strings.HasSuffix(text, "/*") && l.text[start] != '@' {
		use.Access = accessIn(l.upTo(start), l.text[end:])
	}
	d.mentions = append(d.mentions, mention{use, inProse, nil, l.sample, l.lead + l.text})
}

var (
	folderWord = lazy(`^(目录|文件夹|下|中|里|[，。；、）])`)
	folderNoun = lazy("^` ?(folder|directory|目录|文件夹)")
	writeVerbs = setOf(`write writes writing save saves saving store stores create creates creating generate generates export exports produce produces
		put puts place places emit emits append appends dump dumps outputs into record records download downloads copy move add`)
	readVerbs = setOf(`read reads reading load loads loading open opens parse parses from take takes review reviews consume consumes input inputs
		using use uses pick picks scan scans process processes convert converts combine merge merges publish upload send
		check edit polish proofread revise validate verify summarize summarise translate analyze analyse concatenate assemble collect gather`)
	participles = setOf("written saved stored created generated exported placed output")
	chineseVerb = lazy(`(写入|写到|写进|写至|保存|存到|存入|存为|存放|输出|生成|导出|创建|放到|放入|放在|产出)(的|好的)?|(读取|读入|加载|载入|打开|解析|从|输入|基于|根据|使用|读|对|把|检查|审阅|汇总|合并)`)
	verbAfter   = lazy("^`?\\s*(?:目录|文件夹|文件)?[中里下]?(读取|读入|加载)")
)

// accessIn tells, from the nearest verb in its sentence, whether a path is read or written.
func accessIn(before, after string) script.Access {
	for _, stop := range []string{". ", "; ", "。", "；", " | "} {
		if i := strings.LastIndex(before, stop); i >= 0 {
			before = before[i+len(stop):]
		}
	}
	if strings.ContainsFunc(before, func(r rune) bool { return r >= 0x4e00 }) {
		if access := chineseAccess(before, after); access != script.Passes {
			return access
		}
	}
	access := script.Passes
	const reach = 14 // words, beyond which a verb has some other object
	words := strings.Fields(strings.ToLower(before))
	words = words[max(len(words)-reach, 0):]
	for i, word := range words {
		bare, next := strings.Trim(word, "*_:,()"), ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		switch {
		case bare == "outputs" && access == script.Reads:
		case writeVerbs[bare], bare == "output" && (strings.Contains(word, ":") || next == "to" && access != script.Reads), bare == "->", bare == "→":
			access = script.Writes
		case participles[bare] && access != script.Reads && (next == "to" || next == "in" || next == "as" || next == "at" || next == "under"):
			access = script.Writes
		case readVerbs[bare]:
			access = script.Reads
		case access == script.Reads && (next == "to" && !participles[bare] || bare == "for"):
			access = script.Passes // "convert A to B", or "read A for the format of B"
		}
	}
	return access
}

func chineseAccess(before, after string) script.Access {
	access := script.Passes
	if verbAfter().MatchString(after) {
		return script.Reads
	}
	for _, match := range chineseVerb().FindAllStringSubmatch(before, -1) {
		if match[3] != "" {
			access = script.Reads
		} else if match[2] == "" {
			access = script.Writes
		}
	}
	return access
}
