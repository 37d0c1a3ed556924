package skill

import (
	"maps"
	"slices"
	"strings"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// checkConfigFields compares the fields that scripts read with the files that should have them.
func (s *skill) checkConfigFields() {
	reads := s.fieldReads()
	keysRead := source.Set{}
	for _, read := range reads {
		keysRead[read.key()] = true
	}
	for _, read := range reads {
		s.checkField(read, keysRead)
	}
}

// fieldRead is a field, with the place in a script that reads it.
type fieldRead struct {
	script.Field
	at place
}

// key is the last of the field's keys.
func (r fieldRead) key() string { return r.Keys[len(r.Keys)-1] }

func (s *skill) fieldReads() []fieldRead {
	var reads []fieldRead
	for _, p := range s.programs() {
		if p.isSample {
			continue
		}
		for _, facts := range p.facts() {
			for _, field := range facts.Fields {
				reads = append(reads, fieldRead{field, place{p.File, field.Line}})
			}
		}
	}
	return reads
}

// rewrites reports whether a script or a command writes the file, so that its present fields say nothing.
func (s *skill) rewrites(file string) bool {
	return slices.ContainsFunc(s.flow, func(use pathUse) bool {
		// Prose that has configuration written tells the user how to set the skill up.
		isSetUp := use.inProse && datafile.IsConfiguration(file)
		if use.Access != script.Writes {
			return false
		}
		if use.Name == file {
			return !isSetUp
		}
		return use.Name == "*/"+file
	})
}

var sampleData = lazy.Regexp(`(?i)sample|example|fixture|demo`)

// objectMembers are what JavaScript gives every value.
var objectMembers = source.SetOf("length constructor prototype toString default")

// checkField reports a field that its file lacks. keysRead holds the last keys of all the fields that the skill reads.
func (s *skill) checkField(read fieldRead, keysRead source.Set) {
	file, root := s.dataFile(read.File)
	if root == nil || s.rewrites(file) || len(root.At(read.Keys)) > 0 {
		return
	}
	parents := root.At(read.Keys[:len(read.Keys)-1])
	isBuiltIn := objectMembers[read.key()] && !read.Raises
	if len(parents) == 0 || parents[0].Fields == nil || isBuiltIn {
		return
	}
	present := slices.Sorted(maps.Keys(parents[0].Fields))
	typo := slices.IndexFunc(present, func(key string) bool { return !keysRead[key] && paths.IsNear(key, read.key()) })
	priority, effect := read.absence(file, typo >= 0)
	if strings.HasPrefix(read.File.Name, "*") && !keysRead.HasAny(present) {
		priority = p2 // the script may mean another file of that name
	}
	name := strings.ReplaceAll(strings.Join(read.Keys, "."), "."+script.Each, script.Each)
	f := s.report(priority, ruleField, read.at, "reads the field %s, which %s lacks, %s", name, file, effect)
	f.upstream = s.foreign(file)
	if typo >= 0 {
		f.detail = "; there is " + present[typo]
	}
}

// absence says how grave the field's absence from the file is, and what comes of it.
func (r fieldRead) absence(file string, hasTypo bool) (priority, effect string) {
	const getsNothing, fallsBack = "so it silently gets nothing", "so it falls back on a default"
	switch {
	case !r.Raises && sampleData().MatchString(file):
		return p2, getsNothing // the user's own data may have it
	case r.Optional && hasTypo:
		return p1, fallsBack
	case r.Optional:
		return p2, fallsBack
	case r.Raises:
		return p0, "so it will crash"
	}
	return p1, getsNothing
}
