package themes

// Role is what a colour is for.
type Role uint8

// The roles. Those from Selection to RemovedWord are backgrounds.
const (
	Text Role = iota
	Muted
	Border
	Accent
	Good
	Bad
	Warn
	Back // regressions, and the person's own words
	OnBadge
	Selection
	Band // file headers and notes in a diff
	Added
	AddedWord
	Removed
	RemovedWord
	Keyword
	String
	Number
	Comment
	Function
	Type
	roleCount
)

var roleNames = [roleCount]string{
	"text", "muted", "border", "accent", "good", "bad", "warn", "back", "on_badge",
	"selection", "band", "added", "added_word", "removed", "removed_word",
	"keyword", "string", "number", "comment", "function", "type",
}

// RoleNames lists the keys of a theme's [colors] table.
func RoleNames() []string { return roleNames[:] }
