// Package keys is the one table of keys. The screen, its help and docs/keys.md all read it.
package keys

import (
	"strings"

	"charm.land/bubbles/v2/key"
)

// Action is what a key means. Its value is its name in the [ui.keys] table.
type Action string

// Scope is where a binding holds.
type Scope string

// The scopes. Where the diff and a waiting decision share a key, the pane that has the focus gets it.
const (
	Deciding  Scope = "Decisions"
	Viewing   Scope = "Views"
	Moving    Scope = "Moving"
	Steering  Scope = "Steering"
	Selecting Scope = "The selected line"
	Reviewing Scope = "The diff"
	Typing    Scope = "Typing"
)

// The actions.
const (
	Confirm Action = "confirm"
	Approve Action = "approve"
	Reject  Action = "reject"
	Other   Action = "other"
	Stop    Action = "stop"

	Live      Action = "live"
	Diff      Action = "diff"
	NextPane  Action = "next_pane"
	Zoom      Action = "zoom"
	Leave     Action = "leave"
	Help      Action = "help"
	Mouse     Action = "mouse"
	Suspend   Action = "suspend"
	Quit      Action = "quit"
	Detach    Action = "detach"
	Down      Action = "down"
	Up        Action = "up"
	HalfDown  Action = "half_page_down"
	HalfUp    Action = "half_page_up"
	PageDown  Action = "page_down"
	PageUp    Action = "page_up"
	Top       Action = "top"
	Bottom    Action = "bottom"
	Search    Action = "search"
	PrevMatch Action = "previous_match"

	Note       Action = "note"
	Pause      Action = "pause"
	Interrupt  Action = "interrupt"
	GoBack     Action = "go_back"
	Limit      Action = "limit"
	Unattended Action = "unattended"

	Open     Action = "open"
	Edit     Action = "edit"
	Add      Action = "add"
	Overrule Action = "overrule"
	Uphold   Action = "uphold"
	Restore  Action = "restore"
	Copy     Action = "copy"

	Comment     Action = "comment"
	CommentFile Action = "comment_file"
	Select      Action = "select"
	Send        Action = "send_comments"
	ToTester    Action = "send_to_tester"
	NextHunk    Action = "next_hunk"
	PrevHunk    Action = "previous_hunk"
	NextFile    Action = "next_file"
	PrevFile    Action = "previous_file"
	NextNote    Action = "next_finding"
	PrevNote    Action = "previous_finding"
	Reviewed    Action = "reviewed"
	DiffScope   Action = "scope"
	Split       Action = "side_by_side"
	Files       Action = "files"
	MoreContext Action = "more_context"
	LessContext Action = "less_context"

	Submit  Action = "submit"
	Newline Action = "newline"
	Editor  Action = "editor"
	Cancel  Action = "cancel"
)

// Stages opens each stage's detail, in order.
var Stages = []Action{"frame", "model", "gate", "implement", "verify"}

// Options takes, in order, the options that have no key of their own.
var Options = []Action{"option_1", "option_2", "option_3", "option_4", "option_5", "option_6", "option_7", "option_8"}

// Binding is a Bubbles binding with the action that it means and the scope in which it holds.
// The first key is the one that hints show.
type Binding struct {
	key.Binding
	Scope  Scope
	Action Action
}

// keysInHelp is how many of a binding's keys the help names.
const keysInHelp = 2

func bind(scope Scope, action Action, help string, keys ...string) Binding {
	names := strings.Join(keys[:min(len(keys), keysInHelp)], " ")
	return Binding{key.NewBinding(key.WithKeys(keys...), key.WithHelp(names, help)), scope, action}
}

var table = []Binding{
	bind(Deciding, Confirm, "take the marked option, which starts as the recommended one", "enter"),
	bind(Deciding, Approve, "approve, accept, allow or raise", "a"),
	bind(Deciding, Reject, "reject or revise with a reason, or deny", "r"),
	bind(Deciding, Other, "answer in your own words", "w"),
	bind(Deciding, Stop, "stop the run", "x"),
	bind(Deciding, Options[0], "take option A", "A"),
	bind(Deciding, Options[1], "take option B", "B"),
	bind(Deciding, Options[2], "take option C", "C"),
	bind(Deciding, Options[3], "take option D", "D"),
	bind(Deciding, Options[4], "take option E", "E"),
	bind(Deciding, Options[5], "take option F", "F"),
	bind(Deciding, Options[6], "take option H", "H"),
	bind(Deciding, Options[7], "take option I", "I"),

	bind(Viewing, Stages[0], "frame: the goal, scope and criteria", "1"),
	bind(Viewing, Stages[1], "model: contradictions with the code", "2"),
	bind(Viewing, Stages[2], "gate: each case with its red and green proof", "3"),
	bind(Viewing, Stages[3], "implement: rounds and frozen work", "4"),
	bind(Viewing, Stages[4], "verify: checks, findings and the verdict", "5"),
	bind(Viewing, Live, "the agents' stream", "0"),
	bind(Viewing, Diff, "open or close the diff", "d"),
	bind(Viewing, NextPane, "move to the next pane", "tab"),
	bind(Viewing, Zoom, "give the pane the whole screen", "z"),
	bind(Viewing, Leave, "back out one level", "esc"),
	bind(Viewing, Help, "list the keys that work here", "?"),
	bind(Viewing, Mouse, "switch the mouse off, to select text, or on", "M"),
	bind(Viewing, Suspend, "suspend", "ctrl+z"),
	bind(Viewing, Detach, "detach; the run goes on in the background", "Q"),
	bind(Viewing, Quit, "quit; the run can be resumed", "q"),

	bind(Moving, Down, "down", "j", "down"),
	bind(Moving, Up, "up", "k", "up"),
	bind(Moving, HalfDown, "half a page down", "ctrl+d"),
	bind(Moving, HalfUp, "half a page up", "ctrl+u"),
	bind(Moving, PageDown, "a page down", "pgdown", "ctrl+f"),
	bind(Moving, PageUp, "a page up", "pgup", "ctrl+b"),
	bind(Moving, Top, "to the top", "g", "home"),
	bind(Moving, Bottom, "to the end, and follow the stream", "G", "end"),
	bind(Moving, Search, "search this pane", "/"),
	bind(Moving, PrevMatch, "previous match", "N"),

	bind(Steering, Note, "leave a note for the next turn; during a search, next match", "n"),
	bind(Steering, Pause, "pause before the next step, or go on", "p"),
	bind(Steering, Interrupt, "interrupt the turn, keeping its edits", "i"),
	bind(Steering, GoBack, "go back to a stage", "b"),
	bind(Steering, Limit, "raise a limit", "L"),
	bind(Steering, Unattended, "switch unattended on or off", "u"),

	bind(Selecting, Open, "unfold, or open the diff or log", "space", "l", "right"),
	bind(Selecting, Edit, "edit a line of the plan, or the file at this line", "e"),
	bind(Selecting, Add, "add a criterion or a line of scope", "ctrl+n"),
	bind(Selecting, Overrule, "overrule the finding: it no longer blocks", "o"),
	bind(Selecting, Uphold, "accept the finding: it must be mended", "O"),
	bind(Selecting, Restore, "restore frozen work", "R"),
	bind(Selecting, Copy, "copy the line or the selection", "y"),

	bind(Reviewing, Comment, "comment on the line or selection, or change a comment", "c"),
	bind(Reviewing, CommentFile, "comment on the file", "C"),
	bind(Reviewing, Select, "select a range of lines", "v"),
	bind(Reviewing, Send, "send the comments to the maker", "S"),
	bind(Reviewing, ToTester, "send unguarded and uncovered lines to the tester", "T"),
	bind(Reviewing, NextHunk, "next hunk", "]"),
	bind(Reviewing, PrevHunk, "previous hunk", "["),
	bind(Reviewing, NextFile, "next file", "}"),
	bind(Reviewing, PrevFile, "previous file", "{"),
	bind(Reviewing, NextNote, "next finding or comment", "."),
	bind(Reviewing, PrevNote, "previous finding or comment", ","),
	bind(Reviewing, Reviewed, "mark the file as reviewed, and fold it", "m"),
	bind(Reviewing, DiffScope, "switch between slice, round, run and since the last review", "s"),
	bind(Reviewing, Split, "unified or side by side", "t"),
	bind(Reviewing, Files, "show or hide the file list", "f"),
	bind(Reviewing, MoreContext, "more context", "+", "="),
	bind(Reviewing, LessContext, "less context", "-"),

	bind(Typing, Submit, "send", "enter"),
	bind(Typing, Newline, "new line", "ctrl+j", "shift+enter", "alt+enter"),
	bind(Typing, Editor, "go on in the editor", "ctrl+o"),
	bind(Typing, Cancel, "cancel", "esc"),
}
