package skill

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
)

// handover is a write and a read in a flow, which may have been meant for one file although their paths differ.
type handover struct {
	flow                  []pathUse
	write, read           pathUse
	writeIndex, readIndex int
}

// brokenPriority returns a priority if the write looks meant for the read, and neither has another partner. Otherwise it is "".
func (h handover) brokenPriority() string {
	if !h.isDefiniteWriteElsewhere() || !h.writeComesFirst() {
		return ""
	}
	priority := h.priorityByLikeness()
	if priority == "" || h.isReadProvided() || slices.ContainsFunc(h.flow, h.consumesWrite) {
		return ""
	}
	return priority
}

// isDefiniteWriteElsewhere reports whether the write is of some work file, and not of the one that is read.
func (h handover) isDefiniteWriteElsewhere() bool {
	write := h.write
	inOneFile := write.file == h.read.file && write.file != manifest
	addsToSkill := write.inProse && bundledFolders[paths.Top(write.Name)]
	if write.doubtful || inOneFile || addsToSkill {
		return false
	}
	return !paths.IsVague(write.Name) && !paths.IsHidden(write.Name) && !paths.Overlap(write.Name, h.read.Name)
}

func (h handover) writeComesFirst() bool {
	write, read := h.write, h.read
	switch {
	case write.section == notStarted, read.section == notStarted:
		return !write.inProse // such a script may run at any time
	case write.section != read.section:
		return write.section < read.section
	case h.writeIndex > h.readIndex:
		return false
	case write.inProse:
		// Within a step, the words describe the command beside them.
		return !write.inStep() && write.Line < read.Line
	}
	return true
}

// inLaterStep reports whether both are in numbered steps, the read in a later one.
func (h handover) inLaterStep() bool { return h.write.inStep() && h.read.step > h.write.step }

func (h handover) inNextStep() bool { return h.read.step == h.write.step+1 }

// isInCode reports whether code does both, so that the read is bound to fail.
func (h handover) isInCode() bool {
	return !h.write.inProse && !h.read.inProse && h.read.Access == script.Reads
}

// priorityByLikeness is "" unless the two paths are alike enough to be meant as one.
func (h handover) priorityByLikeness() string {
	priority := p1
	if h.isInCode() {
		priority = p0
	}
	written, wanted := h.write.Name, h.read.Name
	areFiles := paths.HasExtension(path.Base(written)) && paths.HasExtension(path.Base(wanted))
	switch {
	case areFiles && h.differsInFolderOnly():
		if isShortForm(h.read) || isShortForm(h.write) {
			return ""
		}
		return priority
	case !h.inLaterStep() || h.read.Access != script.Reads:
		return ""
	case areFiles && path.Dir(written) == path.Dir(wanted):
		if h.differsInNameOnly() {
			return priority
		}
	case areFiles && path.Ext(written) != path.Ext(wanted):
		return ""
	case h.differsInWorkFolder():
		return p1
	}
	return ""
}

// differsInFolderOnly reports whether the two files have one name. The less is known of that name, the more else must fit.
func (h handover) differsInFolderOnly() bool {
	name := path.Base(h.write.Name)
	if name != path.Base(h.read.Name) {
		return false
	}
	if strings.HasPrefix(name, "*") {
		return h.inLaterStep() && h.isInCode()
	}
	return h.inLaterStep() || h.read.Access == script.Reads
}

// isShortForm reports whether prose gives a file's bare name, which may stand for its whole path.
func isShortForm(use pathUse) bool { return use.inProse && path.Base(use.Name) == use.Name }

// differsInNameOnly reports whether two files in one folder may be meant as one.
func (h handover) differsInNameOnly() bool {
	written, wanted := path.Base(h.write.Name), path.Base(h.read.Name)
	if paths.Stem(written) == paths.Stem(wanted) || paths.IsNear(written, wanted) {
		return true
	}
	inSubfolder := path.Dir(h.read.Name) != "."
	return path.Ext(written) == path.Ext(wanted) && inSubfolder && h.inNextStep()
}

// differsInWorkFolder reports whether one step fills a folder, and the step that should use it looks in another.
func (h handover) differsInWorkFolder() bool {
	areConnected := h.inNextStep() || h.isInCode()
	inWorkFolders := isInWorkFolder(h.write.Name) && isInWorkFolder(h.read.Name)
	return areConnected && inWorkFolders && !h.isReadPrerequisite()
}

// isInWorkFolder reports whether a path is a folder that a run may fill, or lies in one.
func isInWorkFolder(name string) bool {
	top, _, isNested := strings.Cut(name, "/")
	if top == "" || bundledFolders[top] || source.HasAnyPrefix(top, ".", "*", "~") {
		return false
	}
	return isNested || !paths.HasExtension(name)
}

// isReadPrerequisite reports whether the instructions speak, before the write, of the folder that is read as one that is there already.
func (h handover) isReadPrerequisite() bool {
	return slices.ContainsFunc(h.flow[:h.writeIndex], func(use pathUse) bool {
		isSpokenOf := use.inProse && use.Access != script.Writes
		return isSpokenOf && !strings.HasPrefix(use.Name, "*") && paths.Overlap(use.Name, paths.Top(h.read.Name))
	})
}

// isReadProvided reports whether something else accounts for the path that is read.
func (h handover) isReadProvided() bool {
	for i, use := range h.flow {
		if i != h.readIndex && h.providesRead(use, i < h.readIndex) {
			return true
		}
	}
	return false
}

func (h handover) providesRead(use pathUse, isEarlier bool) bool {
	write, read := h.write, h.read
	if use.Access == script.Makes || use.Access == script.Probes || !paths.Overlap(use.Name, read.Name) {
		return false
	}
	// Prose may say what was meant, and not what happens. It does not count against the code beside it, or against a step.
	if describesCode(use, write) {
		return false
	}
	if h.isOverview(use) && use.Access != script.Reads {
		return false
	}
	isWrite := use.Access == script.Writes
	mayRunFirst := isEarlier || use.section == notStarted
	if isWrite && mayRunFirst {
		return true
	}
	if use.Name != read.Name {
		return false
	}
	isWrittenByReader := isWrite && use.file == read.file && use.file != manifest
	wasThereBefore := use.inStep() && use.section <= write.section
	isEarlierArgument := use.Access == script.Passes && !use.inProse && use.section < read.section
	return isWrittenByReader || wasThereBefore || isEarlierArgument
}

// consumesWrite reports whether a use reads what the write wrote.
func (h handover) consumesWrite(use pathUse) bool {
	if use.Access != script.Reads && use.Access != script.Passes {
		return false
	}
	isOnlyNamed := use.inProse && use.Access == script.Passes && h.write.inStep()
	if isOnlyNamed || describesCode(use, h.read) || h.isOverview(use) {
		return false
	}
	return h.followsWrite(use) && !paths.IsVague(use.Name) && paths.Overlap(use.Name, h.write.Name)
}

func (h handover) followsWrite(use pathUse) bool {
	write := h.write
	switch {
	case use.section > write.section:
		return true
	case use.section == notStarted && use.file != write.file:
		return true
	case use.section != write.section, use.inStep():
		return false
	}
	return use.file == manifest && write.file == manifest && use.Line > write.Line
}

// describesCode reports whether one use is prose, in the same section as another that is code.
func describesCode(prose, code pathUse) bool {
	return prose.inProse && !code.inProse && prose.section == code.section
}

// isOverview reports whether a use is prose outside the steps, while the write is in one.
func (h handover) isOverview(use pathUse) bool {
	return use.inProse && !use.inStep() && h.write.inStep()
}
