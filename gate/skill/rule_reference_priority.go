package skill

import (
	"path"
	"strings"

	"loopgate/gate/skill/document"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	// runVerb matches the end of a text that has what follows it run.
	runVerb = lazy.Regexp(`(?i)(\b(run|runs|running|execute|call|invoke|use)\b|运行|执行|调用|使用)[^.,;。，]{0,30}$`)
	// placeholderName matches the names that people give to a file that is not meant.
	placeholderName = lazy.Regexp(`(?i)(^|[/_.-])(foo|baz|xxx|yyy|your|path/to|filename)([/_.-]|$)|(^|/)(my[_-]?|some[_-]?)?([xyz]|file|script|skill|url|link|example|other)([_-]name)?\d?(\.\w+)?$`)
	// exampleWords introduce an example, and hypotheticalWords make one of a whole sentence.
	exampleWords      = lazy.Regexp(`(?i)\b(for example|examples?\W*:|e\.g\.|for instance|such as|like|bad|good|wrong|incorrect|anti-patterns?)(\W|$)|例如|比如|举例|[❌✅]`)
	hypotheticalWords = lazy.Regexp(`(?i)\b(would|could|might|imagine|suppose|hypothetical)\b`)
	// conditionWords mark a file that the text does not say is in the skill.
	conditionWords = lazy.Regexp(`(?i)\b(exists?|present|available|optional|whether|never|no longer|do not|don't|avoid|removed?|deleted?|(project|repo|repository|user)'s|(their|your|target|the) project|repo|repository|checkout|upstream)\b|存在|可选|不要|项目`)
	// possessive matches the end of a text that gives what follows it to someone other than the skill.
	possessive    = lazy.Regexp("(?:[^l]|[^l]l|[^i]ll)['’]s\\s+`?$|['’]s\\s+`[^`]+`,? (and|or) `?$")
	projectWords  = lazy.Regexp(`(?i)\b(repo|repository|checkout|clone|codebase|plugin)\b|[A-Z]_(ROOT|PATH|HOME)\b|仓库`)
	copiesScripts = lazy.Regexp(`(?i)\b(copy|copied|copies)\b[^\n]{0,80}\bscripts\b|\bscripts\b[^\n]{0,60}\bcopied\b`)
)

// fullPriority is that of a missing file which is certain to be the skill's.
func (r reference) fullPriority() string {
	isToBeRun := !r.isLink() && strings.HasPrefix(r.target, "scripts/") && runVerb().MatchString(r.Before())
	if r.isStarted() || isToBeRun {
		return p0
	}
	return p1
}

// otherWords returns the context without the path itself.
func (r reference) otherWords() string { return strings.ReplaceAll(r.Context, r.Name, "") }

func (r reference) isExample() bool {
	return r.InExample || exampleWords().MatchString(r.Before()) || hypotheticalWords().MatchString(r.otherWords())
}

// isNotMeant reports whether the path stands for some other file, or is someone else's.
func (r reference) isNotMeant() bool {
	switch {
	case placeholderName().MatchString(r.target):
		return true
	case r.isOnlyNamed() && possessive().MatchString(r.Before()):
		return true
	case r.Form == document.InCommand && strings.HasPrefix(path.Base(r.target), "my"):
		return true
	}
	return !r.inManifest() && r.isExample()
}

// missingPriority lowers the priority where the text may not speak of this skill's own file. It is "" for no finding.
// The first case that applies decides.
func (s *skill) missingPriority(r reference) string {
	isExample := r.isExample()
	isNamedExample := isExample && r.isOnlyNamed()
	startsOwnScript := r.isStarted() && r.Own && r.inManifest()
	startsInOwnFolder := r.isStarted() && s.has(paths.Top(r.target))
	switch {
	case r.isNotMeant():
		return ""
	case r.isTestedFor():
		return p2
	case startsOwnScript, !isNamedExample && paths.Nearest(s.files, r.target) != "":
		return r.fullPriority()
	case isExample && !startsInOwnFolder, r.Access == script.Writes:
		return ""
	case s.isOutOfReach(path.Join(path.Dir(r.doc.File), r.target)):
		return p2
	case r.isLink() && s.isFirmLink(r):
		return r.fullPriority()
	case !r.isInstruction(), r.isOnlyNamed() && conditionWords().MatchString(r.otherWords()):
		return p2
	case !r.Own && s.mayBeTheProjects(r):
		return p2
	}
	return r.fullPriority()
}

// isFirmLink reports whether a link is meant to be followed, unlike one in a template that is filled in elsewhere.
func (s *skill) isFirmLink(r reference) bool {
	if r.inManifest() || s.keeps(paths.Top(r.target)) {
		return true
	}
	isToSibling := path.Ext(r.target) == ".md" && !strings.Contains(r.target, "/")
	return isToSibling && !isTemplate(r.doc.File)
}

// isInstruction reports whether the reference is in SKILL.md, or is a command in a file of steps.
func (r reference) isInstruction() bool {
	if r.inManifest() {
		return true
	}
	return r.isStarted() && isStepFile(r.doc.File)
}

// isTestedFor reports whether the document asks anywhere whether the file exists.
func (r reference) isTestedFor() bool {
	return source.ContainsAny(r.doc.Text, r.target+"` exists", r.target+" exists", r.target+"` 存在")
}

func isTemplate(file string) bool {
	return source.ContainsAny(file, "template", "example") || strings.HasPrefix(file, "assets/")
}

// isOutOfReach reports whether a path leads into the repository where the skill was written, which a copy of the skill leaves behind.
func (s *skill) isOutOfReach(file string) bool {
	if !strings.HasPrefix(file, "../") {
		return false
	}
	sibling, below, ok := paths.Sibling(file)
	if !ok || len(below) == 0 {
		return true
	}
	isOnlySkill := len(s.neighbours()) < 2
	return isOnlySkill && !s.has(path.Join("..", sibling))
}

// mayBeTheProjects reports whether a path may lie in the project that the skill works on, which has scripts and assets too.
func (s *skill) mayBeTheProjects(r reference) bool {
	top, folder := paths.Top(r.target), path.Dir(r.target)
	inScripts := top == "scripts"
	switch {
	case !inScripts && top != "assets":
		return false
	case inScripts && copiesScripts().MatchString(r.doc.Text):
		return true
	case s.has(folder):
		return false
	case inScripts && r.fullPriority() == p1, inScripts && folder != top:
		return true
	}
	return projectWords().MatchString(r.doc.Text)
}
