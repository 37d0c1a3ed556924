package journal

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"loopgate/state"
)

// Draft is something that a person has typed and the run has not been sent: a line comment, or the words of a prompt.
type Draft struct {
	Comment state.Comment `json:"comment,omitzero"`
	// Prompt identifies the prompt that Text was typed into, and Title is its heading.
	Prompt string `json:"prompt,omitempty"`
	Title  string `json:"title,omitempty"`
	Text   string `json:"text,omitempty"`
	// Decision is the ID of the decision that Text answers, if any.
	Decision string `json:"decision,omitempty"`
	// Cancelled is set when the person closed the prompt, and so needs no reminder of it.
	Cancelled bool `json:"cancelled,omitempty"`
}

// Drafts is the folder of a run's drafts. Each has a file, so two screens on one run never write over each other's.
type Drafts struct{ dir string }

// DraftsOf returns the drafts of the run in that folder.
func DraftsOf(runDir string) Drafts { return Drafts{filepath.Join(runDir, "unsent")} }

// Read returns the drafts by name. A file that cannot be read is passed over, and left.
func (d Drafts) Read() map[string]Draft {
	drafts := map[string]Draft{}
	files, _ := os.ReadDir(d.dir) // most runs have none
	for _, file := range files {
		name, whole := strings.CutSuffix(file.Name(), ".json")
		content, _ := os.ReadFile(filepath.Join(d.dir, file.Name()))
		var draft Draft
		if whole && json.Unmarshal(content, &draft) == nil {
			drafts[name] = draft
		}
	}
	return drafts
}

// Write replaces the draft of that name, wholly or not at all.
func (d Drafts) Write(name string, draft Draft) error {
	content, err := json.Marshal(draft)
	if err != nil {
		return err
	}
	if err := os.Mkdir(d.dir, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	path := filepath.Join(d.dir, name)
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path+".json")
}

// Remove forgets a draft.
func (d Drafts) Remove(name string) error {
	if err := os.Remove(filepath.Join(d.dir, name+".json")); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
