package ui

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/ui/keys"
)

// editorCommand opens a file at a line, where the editor is known to take one. The shell splits $EDITOR's own arguments.
func editorCommand(file string, line int) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	args := []string{file}
	switch filepath.Base(strings.Fields(editor)[0]) {
	case "vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe", "mg", "gedit":
		args = []string{fmt.Sprintf("+%d", line), file}
	case "code", "codium", "cursor":
		args = []string{"--goto", fmt.Sprintf("%s:%d", file, line)}
	case "hx", "helix", "subl", "zed":
		args = []string{fmt.Sprintf("%s:%d", file, line)}
	}
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, editor}, args...)...)
}

// edit lets the person change a private copy of some content in their editor.
func (s *shell) edit(name string, content []byte, line int, done func(edited []byte)) {
	s.background(func() resume {
		dir, err := os.MkdirTemp("", "loopgate-edit-")
		file := filepath.Join(dir, name)
		if err == nil {
			err = os.WriteFile(file, content, 0o600)
		}
		if err != nil {
			return func() { s.complain(err) }
		}
		return func() {
			s.queue(tea.ExecProcess(editorCommand(file, line), func(failure error) tea.Msg {
				defer os.RemoveAll(dir)
				edited, err := os.ReadFile(file)
				if err = cmp.Or(failure, err); err != nil {
					return resume(func() {
						s.complain(state.Hinted("set $EDITOR to one that waits, such as vim or code --wait", "the editor failed: %w", err))
					})
				}
				return resume(func() { done(edited) })
			}))
		}
	})
}

// editFile opens the file under the cursor. What the person changes is verified like any other change.
func (v *reviewView) editFile() {
	if !v.changeable() {
		return
	}
	file, line := v.diff.Editable()
	if file == nil {
		v.tell("There is no text to edit here.")
		return
	}
	tree, content := v.shown.To, file.After
	// An edit that the run refused is kept for the content that it was made from. It is quoted, as it may not be UTF-8.
	key := fmt.Sprintf("edit of %s %x", file.Path, sha256.Sum256(file.After))
	if refused, err := strconv.Unquote(v.unsent.words[key].Text); err == nil {
		content = []byte(refused)
	}
	v.edit(path.Base(file.Path), content, line, func(edited []byte) {
		v.guard.disarm(v.shell)
		delete(v.unsent.words, key)
		if bytes.Equal(edited, file.After) {
			v.tell("Nothing changed.")
			return
		}
		v.send(state.EditFile{Tree: tree, Path: file.Path, Content: edited}, nil, func(err error) {
			v.unsent.words[key] = journal.Draft{Prompt: key, Text: strconv.Quote(string(edited)), Cancelled: true}
			v.complain(state.Hinted(state.HintOf(err)+" ("+v.keys.Key(keys.Edit)+" opens your edit again)", "%w", err))
		})
	})
}
