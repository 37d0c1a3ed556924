package ui

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/words"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/text"
)

// unsent keeps with the run what the person has typed and not sent, so that no way of closing the screen loses it.
type unsent struct {
	store journal.Drafts
	// saved is what this screen has read or written, by name.
	saved map[string]journal.Draft
	// words holds what was typed into prompts that are not open, by the prompt's key.
	words map[string]journal.Draft
	// commentNames gives each comment its name in the store.
	commentNames map[*state.Comment]string
	// closed are the prompts that were open when the person quit.
	closed []dialog
	// sending counts the commands that the run has not yet taken or refused.
	sending int
	// remind is set until the person has been told what came back; failing, while the store cannot be written.
	remind, failing bool
}

// restoreUnsent brings back what earlier screens left.
func (a *app) restoreUnsent() {
	store := journal.DraftsOf(a.session.Dir())
	a.unsent = unsent{store: store, saved: store.Read(), words: map[string]journal.Draft{}, commentNames: map[*state.Comment]string{}, remind: true}
	for _, name := range slices.Sorted(maps.Keys(a.unsent.saved)) {
		draft := a.unsent.saved[name]
		if draft.Comment.File == "" {
			a.unsent.words[draft.Prompt] = draft
			continue
		}
		a.unsent.commentNames[&draft.Comment] = name
		a.review.comments = append(a.review.comments, &draft.Comment)
	}
}

// remindOfUnsent says once what came back, and how to get at it. The message stays until the next key.
func (a *app) remindOfUnsent() {
	if !a.unsent.remind {
		return
	}
	var kept []string
	if n := len(a.review.comments); n > 0 {
		kept = append(kept, fmt.Sprintf("%s in the diff (%s sends)", words.Plural(n, "comment"), a.keys.Key(keys.Send)))
	}
	for _, key := range slices.Sorted(maps.Keys(a.unsent.words)) {
		draft := a.unsent.words[key]
		answered := draft.Decision != "" && (a.run.Focus().Waiting == nil || a.run.Focus().Waiting.ID != draft.Decision)
		if !draft.Cancelled && !answered {
			kept = append(kept, fmt.Sprintf("“%s” (open “%s” again)", words.Truncate(text.Line(draft.Text), 60), draft.Title))
		}
	}
	if len(kept) > 0 {
		a.toast = toast{line: paint.Warn("Not sent yet: " + strings.Join(kept, "; "))}
	}
}

// settle writes what has changed. It does so on the update loop, unlike other I/O, so that
// whatever the screen has shown is on disk when a kill comes.
func (a *app) settle() {
	u, wanted := &a.unsent, a.drafts()
	var failure error
	for name, draft := range wanted {
		if u.saved[name] == draft {
			continue
		}
		if err := u.store.Write(name, draft); err != nil {
			failure = err
			continue
		}
		u.saved[name] = draft
	}
	// Words that are on their way to the run may yet be refused.
	for name := range u.saved {
		if _, stays := wanted[name]; !stays && u.sending == 0 {
			failure = errors.Join(failure, u.store.Remove(name))
			delete(u.saved, name)
		}
	}
	if failure != nil && !u.failing {
		a.complain(state.Hinted("send it before you leave, or free some disk space", "what you type is not being saved: %w", failure))
	}
	u.failing = failure != nil
}

// drafts returns all that is unsent now, by name.
func (a *app) drafts() map[string]journal.Draft {
	u, drafts := &a.unsent, map[string]journal.Draft{}
	for key, draft := range u.words {
		drafts[wordsName(key)] = draft
	}
	for _, comment := range a.review.comments {
		drafts[u.commentName(comment)] = journal.Draft{Comment: *comment}
	}
	for _, open := range slices.Concat(u.closed, a.dialogs) {
		p, typing := open.(*prompt)
		switch {
		case !typing || !p.worthKeeping():
		case p.comment != nil:
			comment := *p.comment
			comment.Text = p.field.value()
			drafts[u.commentName(p.comment)] = journal.Draft{Comment: comment}
		default:
			drafts[wordsName(p.key)] = p.draft()
		}
	}
	return drafts
}

func wordsName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("words-%x", sum[:8])
}

// commentName holds the time, so that comments come back in the order in which they were written.
func (u *unsent) commentName(comment *state.Comment) string {
	if u.commentNames[comment] == "" {
		u.commentNames[comment] = fmt.Sprintf("comment-%d-%d", time.Now().UnixNano(), len(u.commentNames))
	}
	return u.commentNames[comment]
}
