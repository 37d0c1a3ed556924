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
	"loopgate/ui/action"
	"loopgate/ui/keys"
)

// editRequest is some content for the person to change in their editor.
type editRequest struct {
	// name is the name of the private copy, from which the editor tells the language.
	name    string
	content []byte
	line    int
	// reply makes the message that brings the result.
	reply func(edited []byte) tea.Msg
}

// editorReady says that a request's private copy is on disk.
type editorReady struct {
	editRequest
	dir string
}

// prepareEditor returns the task that writes the private copy.
func prepareEditor(request editRequest) tea.Cmd {
	return func() tea.Msg {
		dir, err := os.MkdirTemp("", "loopgate-edit-")
		if err != nil {
			return action.ShowError{Err: err}
		}
		if err := os.WriteFile(filepath.Join(dir, request.name), request.content, 0o600); err != nil {
			return action.ShowError{Err: err}
		}
		return editorReady{request, dir}
	}
}

// run returns the command that lends the terminal to the editor.
func (e editorReady) run(owner *tasks) tea.Cmd {
	file := filepath.Join(e.dir, e.name)
	return tea.ExecProcess(editorCommand(file, e.line), func(editorErr error) tea.Msg {
		defer os.RemoveAll(e.dir)
		edited, readErr := os.ReadFile(file)
		if err := cmp.Or(editorErr, readErr); err != nil {
			return owner.reply(action.ShowError{Err: state.Hinted("set $EDITOR to one that waits, such as vim or code --wait", "the editor failed: %w", err)})
		}
		return owner.reply(e.reply(edited))
	})
}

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

// fieldEdited brings a field's text back from the editor.
type fieldEdited struct {
	request action.EditField
	edited  []byte
}

func (e fieldEdited) apply() { e.request.Field.SetValue(strings.TrimSpace(string(e.edited))) }

// fileEdited brings a file of the work back from the editor.
type fileEdited struct {
	request action.EditFile
	edited  []byte
}

// editDraftKey names the draft of an edit that the run refused. The draft holds only for the content that it was made from.
func editDraftKey(request action.EditFile) string {
	return fmt.Sprintf("edit of %s %x", request.Path, sha256.Sum256(request.Content))
}

// fileEditRequest opens a file of the work, or the draft of a refused edit of it. A draft is quoted, as it may not be UTF-8.
func fileEditRequest(request action.EditFile, draft string) editRequest {
	content := request.Content
	if refused, err := strconv.Unquote(draft); err == nil {
		content = []byte(refused)
	}
	return editRequest{
		name: path.Base(request.Path), content: content, line: request.Line,
		reply: func(edited []byte) tea.Msg { return fileEdited{request, edited} },
	}
}

// send gives the run the edit, and keeps it as a draft if the run refuses.
func (e fileEdited) send(keyMap keys.Map) action.Action {
	if bytes.Equal(e.edited, e.request.Content) {
		return action.Tell("Nothing changed.")
	}
	return action.Send{
		Command: state.EditFile{Tree: e.request.Tree, Path: e.request.Path, Content: e.edited},
		Refused: func(err error) action.Action {
			hint := state.HintOf(err) + " (" + keyMap.Key(keys.Edit) + " opens your edit again)"
			return action.Batch{
				action.KeepDraft{Prompt: editDraftKey(e.request), Text: strconv.Quote(string(e.edited)), Cancelled: true},
				action.ShowError{Err: state.Hinted(hint, "%w", err)},
			}
		},
	}
}
