package state

// FileChange is one file's difference between two trees.
type FileChange struct {
	Path string
	// OldPath differs from Path only in a rename.
	OldPath string
	Status  ChangeStatus
	// Binary and Huge files come without content or hunks. So do submodules, as Binary.
	Binary, Huge  bool
	Before, After []byte
	// OldMode and NewMode are git's, such as 100644.
	OldMode, NewMode string
	// Hunks have no context lines.
	Hunks []Hunk
}

// ChangeStatus is git's letter for a change.
type ChangeStatus string

// The ways in which a file changes.
const (
	Added    ChangeStatus = "A"
	Modified ChangeStatus = "M"
	Deleted  ChangeStatus = "D"
	Renamed  ChangeStatus = "R"
)

// Hunk replaces OldLines lines from line OldStart with NewLines lines from NewStart.
// Lines count from 1. On a side with no lines, the start is the line that follows the gap.
type Hunk struct {
	OldStart, OldLines int
	NewStart, NewLines int
}

// Counts returns how many lines the change adds and removes.
func (c FileChange) Counts() (added, removed int) {
	for _, hunk := range c.Hunks {
		added += hunk.NewLines
		removed += hunk.OldLines
	}
	return added, removed
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}
