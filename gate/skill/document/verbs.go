package document

import (
	"strings"

	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	writeVerbs = source.SetOf(`write writes writing save saves saving store stores create creates creating generate generates export exports produce produces
		put puts place places emit emits append appends dump dumps outputs into record records download downloads copy move add -> →`)
	readVerbs = source.SetOf(`read reads reading load loads loading open opens parse parses from take takes review reviews consume consumes input inputs
		using use uses pick picks scan scans process processes convert converts combine merge merges publish upload send
		check edit polish proofread revise validate verify summarize summarise translate analyze analyse concatenate assemble collect gather`)
	// A participle speaks of writing only before a preposition, as in "saved to".
	participles  = source.SetOf("written saved stored created generated exported placed output")
	prepositions = source.SetOf("to in as at under")

	// chineseVerb has three groups: a verb of writing, a suffix that makes it an adjective, and a verb of reading.
	chineseVerb = lazy.Regexp(`(写入|写到|写进|写至|保存|存到|存入|存为|存放|输出|生成|导出|创建|放到|放入|放在|产出)(的|好的)?|(读取|读入|加载|载入|打开|解析|从|输入|基于|根据|使用|读|对|把|检查|审阅|汇总|合并)`)
	// chineseReadAfter matches a verb of reading that follows its object.
	chineseReadAfter = lazy.Regexp("^`?\\s*(?:目录|文件夹|文件)?[中里下]?(读取|读入|加载)")
)

// accessIn tells, from the nearest verb in its sentence, whether a path is read or written.
func accessIn(before, after string) script.Access {
	for _, stop := range []string{". ", "; ", "。", "；", " | "} {
		if i := strings.LastIndex(before, stop); i >= 0 {
			before = before[i+len(stop):]
		}
	}
	const firstHan = 0x4e00
	if strings.ContainsFunc(before, func(r rune) bool { return r >= firstHan }) {
		if access := chineseAccess(before, after); access != script.Passes {
			return access
		}
	}
	return englishAccess(before)
}

func englishAccess(before string) script.Access {
	const reach = 14 // words, beyond which a verb has some other object
	words := strings.Fields(strings.ToLower(before))
	words = words[max(len(words)-reach, 0):]
	access := script.Passes
	for i, word := range words {
		next := ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		access = accessAfter(access, word, next)
	}
	return access
}

// accessAfter returns what a sentence does with a path, once one more of its words is read.
func accessAfter(access script.Access, word, next string) script.Access {
	bare := strings.Trim(word, "*_:,()")
	reading := access == script.Reads
	isOutputLabel := bare == "output" && strings.Contains(word, ":")
	isWrittenTo := participles[bare] && prepositions[next]
	// In "convert A to B" and "read A for the format of B", the verb does not reach B.
	endsObject := next == "to" && !participles[bare]
	switch {
	case reading && bare == "outputs": // a noun, as in "read the outputs in"
		return access
	case writeVerbs[bare], isOutputLabel, isWrittenTo && !reading:
		return script.Writes
	case readVerbs[bare]:
		return script.Reads
	case reading && endsObject, reading && bare == "for":
		return script.Passes
	}
	return access
}

func chineseAccess(before, after string) script.Access {
	if chineseReadAfter().MatchString(after) {
		return script.Reads
	}
	access := script.Passes
	for _, match := range chineseVerb().FindAllStringSubmatch(before, -1) {
		isAdjective, isRead := match[2] != "", match[3] != ""
		if isRead {
			access = script.Reads
		} else if !isAdjective {
			access = script.Writes
		}
	}
	return access
}
