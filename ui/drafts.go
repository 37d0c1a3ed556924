package ui

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/words"
	"loopgate/ui/action"
	"loopgate/ui/dialog"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/pane"
	"loopgate/ui/text"
)

// drafts keeps with the run what the person has typed and not sent, so that no way of closing the screen loses it.
type drafts struct {
	tasks *tasks
	store journal.Drafts
	// onDisk is what this screen has read or written, by file name. It is nil until the store has been read.
	onDisk map[string]journal.Draft
	// ofClosedPrompts holds what was typed into prompts that are not open, by the prompt's key.
	ofClosedPrompts map[string]journal.Draft
	// commentFiles gives each comment its file name.
	commentFiles map[*state.Comment]string
	// saving is set while a write is under way, and failing while the store cannot be written.
	saving, failing bool
}

// The replies to the drafts' tasks. Drafts are by file name.
type (
	draftsReadMsg  map[string]journal.Draft
	draftsSavedMsg struct {
		written map[string]journal.Draft
		removed []string
		err     error
	}
)

func newDrafts(t *tasks, runDir string) *drafts {
	return &drafts{
		tasks: t, store: journal.DraftsOf(runDir),
		ofClosedPrompts: map[string]journal.Draft{}, commentFiles: map[*state.Comment]string{},
	}
}

// read fetches what earlier screens left.
func (d *drafts) read() {
	d.tasks.background(func() tea.Msg { return draftsReadMsg(d.store.Read()) })
}

// restore takes in what was read, and returns the comments among it, oldest first.
func (d *drafts) restore(found draftsReadMsg) []*state.Comment {
	d.onDisk = found
	var comments []*state.Comment
	for _, name := range slices.Sorted(maps.Keys(found)) {
		draft := found[name]
		if draft.Comment.File == "" {
			d.keep(draft)
			continue
		}
		d.commentFiles[&draft.Comment] = name
		comments = append(comments, &draft.Comment)
	}
	return comments
}

func (d *drafts) keep(draft journal.Draft) { d.ofClosedPrompts[draft.Prompt] = draft }

func (d *drafts) text(key string) string { return d.ofClosedPrompts[key].Text }

func (d *drafts) forget(key string) { delete(d.ofClosedPrompts, key) }

// reminder says what is unsent and how to get at it, or is empty.
func (d *drafts) reminder(c pane.Context, comments int) paint.Line {
	var unsent []string
	if comments > 0 {
		unsent = append(unsent, fmt.Sprintf("%s in the diff (%s sends)", words.Plural(comments, "comment"), c.Keys.Key(keys.Send)))
	}
	waitingID := ""
	if c.Waiting() != nil {
		waitingID = c.Waiting().ID
	}
	for _, key := range slices.Sorted(maps.Keys(d.ofClosedPrompts)) {
		draft := d.ofClosedPrompts[key]
		answeredSince := draft.Decision != "" && draft.Decision != waitingID
		if !draft.Cancelled && !answeredSince {
			unsent = append(unsent, fmt.Sprintf("“%s” (open “%s” again)", words.Truncate(text.Line(draft.Text), 60), draft.Title))
		}
	}
	if len(unsent) == 0 {
		return nil
	}
	return paint.Warn("Not sent yet: " + strings.Join(unsent, "; "))
}

// save starts to bring the disk in line with what is unsent now. One write is under way at a time.
// While a command is on its way to the run nothing is removed, because the run may yet refuse it.
func (d *drafts) save(comments []*state.Comment, prompts []*dialog.Prompt, sending bool) {
	if d.onDisk == nil || d.saving {
		return
	}
	changed := d.unsent(comments, prompts)
	var obsolete []string
	for name, saved := range d.onDisk {
		draft, stays := changed[name]
		switch {
		case stays && draft == saved:
			delete(changed, name)
		case !stays && !sending:
			obsolete = append(obsolete, name)
		}
	}
	if len(changed) == 0 && len(obsolete) == 0 {
		d.failing = false
		return
	}
	d.saving = true
	d.tasks.background(func() tea.Msg { return writeDrafts(d.store, changed, obsolete) })
}

func writeDrafts(store journal.Drafts, changed map[string]journal.Draft, obsolete []string) draftsSavedMsg {
	done := draftsSavedMsg{written: map[string]journal.Draft{}, removed: obsolete}
	for name, draft := range changed {
		if err := store.Write(name, draft); err != nil {
			done.err = err
			continue
		}
		done.written[name] = draft
	}
	for _, name := range obsolete {
		done.err = errors.Join(done.err, store.Remove(name))
	}
	return done
}

// saved takes note of a write's end. The first of a run of failures is shown.
func (d *drafts) saved(done draftsSavedMsg) action.Action {
	maps.Copy(d.onDisk, done.written)
	for _, name := range done.removed {
		delete(d.onDisk, name)
	}
	wasFailing := d.failing
	d.saving = false
	d.failing = done.err != nil
	if wasFailing || !d.failing {
		return nil
	}
	return action.ShowError{Err: state.Hinted("send it before you leave, or free some disk space", "what you type is not being saved: %w", done.err)}
}

// unsent returns all that is unsent now, by file name.
func (d *drafts) unsent(comments []*state.Comment, prompts []*dialog.Prompt) map[string]journal.Draft {
	all := map[string]journal.Draft{}
	for key, draft := range d.ofClosedPrompts {
		all[promptFile(key)] = draft
	}
	for _, comment := range comments {
		all[d.commentFile(comment)] = journal.Draft{Comment: *comment}
	}
	for _, prompt := range prompts {
		draft, worthKeeping := prompt.Draft()
		if !worthKeeping {
			continue
		}
		if prompt.Comment == nil {
			all[promptFile(draft.Prompt)] = draft
			continue
		}
		comment := *prompt.Comment
		comment.Text = draft.Text
		all[d.commentFile(prompt.Comment)] = journal.Draft{Comment: comment}
	}
	return all
}

func promptFile(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("words-%x", sum[:8])
}

// commentFile has the time in it, so that comments come back in the order in which they were written.
func (d *drafts) commentFile(comment *state.Comment) string {
	if d.commentFiles[comment] == "" {
		d.commentFiles[comment] = fmt.Sprintf("comment-%d-%d", time.Now().UnixNano(), len(d.commentFiles))
	}
	return d.commentFiles[comment]
}
