package skill

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/skill/document"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
)

// checkReferences finds the files that the instructions promise and the skill lacks.
func (s *skill) checkReferences() {
	for _, doc := range s.docs {
		for _, m := range doc.Mentions {
			ref := reference{Mention: m, doc: doc, target: m.Name}
			if inside := s.fromInstalled(m.Name); inside != "" {
				ref.target, ref.Own = inside, true
			}
			s.checkReference(ref)
		}
	}
}

// reference is a mention that may be of a file which the skill lacks.
type reference struct {
	document.Mention
	doc *document.Document
	// target is the mention's path, from the skill if it was given from where the skill is installed.
	target string
}

func (r reference) isLink() bool { return r.Form == document.InLink }

func (r reference) isStarted() bool { return r.Form == document.AsCommand }

func (r reference) inManifest() bool { return r.doc.File == manifest }

// isOnlyNamed reports whether the reference is neither a link nor a script that is started.
func (r reference) isOnlyNamed() bool { return !r.isLink() && !r.isStarted() }

func (r reference) verb() string {
	switch {
	case r.isStarted():
		return "runs"
	case r.isLink():
		return "links to"
	}
	return "names"
}

func (s *skill) checkReference(r reference) {
	if slices.Contains(s.files, r.target) || !s.shouldExist(r) {
		return
	}
	if s.resolves(r) || s.isMade(r.target) {
		return
	}
	if priority := s.missingPriority(r); priority != "" {
		s.reportMissing(priority, place{r.doc.File, r.Line}, r.verb(), r.target, path.Dir(r.doc.File))
	}
}

// shouldExist reports whether a reference is to a file that the skill must bring with it.
func (s *skill) shouldExist(r reference) bool {
	isWrittenByCommand := r.Access == script.Writes && r.Form != document.InProse
	top, _, isNested := strings.Cut(r.target, "/")
	hasPlace := isNested || r.Own
	switch {
	case strings.ContainsAny(r.target, "*?$~"), path.IsAbs(r.target):
		return false
	case isWrittenByCommand, r.Access == script.Makes, r.Access == script.Probes:
		return false
	case r.isLink():
		return true
	case r.isOnlyNamed() && !hasPlace, r.isOnlyNamed() && !paths.HasKnownExtension(r.target):
		return false
	case r.Own, bundledFolders[top], s.keeps(top):
		return true
	}
	return s.entersSkill(r.doc, r.target) || paths.Nearest(s.files, r.target) != ""
}

// keeps reports whether the folder is one that the skill ships, and no work goes into.
func (s *skill) keeps(folder string) bool {
	if workFolders[folder] || projectFolders[folder] {
		return false
	}
	return slices.ContainsFunc(s.files, func(file string) bool { return strings.HasPrefix(file, folder+"/") && !paths.IsHidden(file) })
}

// entersSkill reports whether a path in SKILL.md goes up and into a skill beside this one, or into what looks like one.
func (s *skill) entersSkill(doc *document.Document, name string) bool {
	sibling, below, ok := paths.Sibling(name)
	if !ok || len(below) == 0 || doc.File != manifest {
		return false
	}
	return s.neighbours()[sibling] || bundledFolders[below[0]] || below[0] == manifest
}

// resolves looks for the file from the document, from the skill, and from the folders above it.
func (s *skill) resolves(r reference) bool {
	if s.has(r.target) || s.has(path.Join(path.Dir(r.doc.File), r.target)) {
		return true
	}
	if strings.HasPrefix(r.target, "../") {
		return false
	}
	if !r.isLink() && !r.Own && s.canBeSearchedFor(r) {
		return true
	}
	// The skills of a plugin share what lies at its top, and in the skill that bears its name.
	mainSkill := s.abs(path.Join("..", filepath.Base(s.abs("../.."))))
	return slices.ContainsFunc(append(s.above(), mainSkill), func(folder string) bool { return exists(filepath.Join(folder, r.target)) })
}

// canBeSearchedFor reports whether a reader would find the file: in a subfolder, or in another skill that the document names.
func (s *skill) canBeSearchedFor(r reference) bool {
	if slices.ContainsFunc(s.files, func(file string) bool { return strings.HasSuffix(file, "/"+r.target) }) {
		return true
	}
	return slices.ContainsFunc(s.namedNeighbours(r.doc), func(other string) bool { return s.has(path.Join("..", other, r.target)) })
}

// reportMissing reports a file that does not exist. Its name is relative to the folder from.
func (s *skill) reportMissing(priority string, at place, verb, name, from string) {
	f := s.report(priority, ruleReference, at, "%s %s, which does not exist", verb, name)
	f.upstream = s.foreign(path.Join(from, name))
	if near := paths.Nearest(s.files, name); near != "" {
		f.detail = "; there is " + near
	}
}

// foreign returns the path from the root of a file that lies outside the skill, or else "".
func (s *skill) foreign(file string) string {
	if !strings.HasPrefix(file, "../") {
		return ""
	}
	return path.Join(s.dir, file)
}
