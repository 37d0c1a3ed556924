package state

import "time"

// Format is the journal's format version.
const Format = 2

// Event is one fact in a run's journal. Events are pointers, and nobody changes one once it is recorded.
type Event interface {
	apply(f fold)
}

// Entry is an event, with when and where it happened.
type Entry struct {
	At time.Time
	Origin
	Event Event
}

// Origin says where an event comes from.
type Origin struct {
	// Lane is the ID of the slice that the event is about, or 0.
	Lane int `json:"lane"`
	// Step counts the run's steps and commands from 1. All the events of one have the same.
	Step int `json:"step"`
}

// NewEntry makes the entry for one of a step's events. An event that enters another slice belongs to that one.
func NewEntry(at time.Time, origin Origin, event Event) Entry {
	if entered, ok := event.(*Entered); ok {
		origin.Lane = entered.Lane
	}
	return Entry{At: at, Origin: origin, Event: event}
}

// Started is a journal's first event.
type Started struct {
	Format int    `json:"format"`
	ID     string `json:"run"`
	// Request is the goal in the person's own words.
	Request string `json:"goal"`
	Mode    Mode   `json:"mode,omitempty"`
	// Format1Quick is how format 1 says ModeQuick.
	Format1Quick bool `json:"quick,omitempty"`
	// GateCommand is the command of --gate.
	GateCommand string `json:"gate,omitempty"`
	// GateCheck is set when that gate is a check of loopgate's own, which GateCommand only names.
	GateCheck *Check `json:"gate_check,omitempty"`
	// Card is what the request asks for in lists.
	Card Card `json:"card,omitzero"`
	// Change is what a run in ModeCheck judges.
	Change *CheckedChange `json:"judge,omitempty"`
	// Demo marks the agent as scripted.
	Demo bool `json:"demo,omitempty"`
	// Checkout is the user's working tree.
	Checkout string `json:"checkout"`
	Config   Config `json:"config"`
}

// CheckedChange is a finished change: a tree, and the commit to compare it with.
type CheckedChange struct {
	Base  string   `json:"base"`
	Tree  string   `json:"tree"`
	Files []string `json:"files"`
}

// Opened marks each time that a process takes the run: its start, and every resume.
type Opened struct {
	Unattended bool `json:"unattended,omitempty"`
	// Review is set when a person has come to judge what an ended run left for review.
	Review bool `json:"review,omitempty"`
	// Agents lists those that are installed or configured.
	Agents []string `json:"agents"`
	// Location is where the repository is now.
	Location Location `json:"location,omitzero"`
	// Unconfined says why agents and checks are not confined, if they are not.
	Unconfined string `json:"unconfined,omitempty"`
}

// StepStarted opens a step that is not a turn. The step's next event closes it.
type StepStarted struct {
	// What is a phrase such as "running go test ./...". It is "" in the event that closes a step with no result.
	What string `json:"what"`
}

// Prepared says that the workspaces are ready.
type Prepared struct {
	// Commit and Tree are the start: the user's working state.
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	// Origin is the commit that the checkout was at, and From its branch. Either may be "".
	Origin string `json:"origin,omitempty"`
	From   string `json:"from,omitempty"`
	// Carried lists the uncommitted files that Commit carried in.
	Carried []string `json:"carried,omitempty"`
	// Withheld lists the uncommitted files that it did not, since they hold a secret.
	Withheld []string `json:"withheld,omitempty"`
	// DirtySubmodules have uncommitted changes in the checkout, which no tree can hold.
	DirtySubmodules []string `json:"dirty_submodules,omitempty"`
	Branch          string   `json:"branch"`
	Project         Project  `json:"project"`
}

// Detected gives the project's set-up and checks after a slice that may have added some.
type Detected struct {
	Tree    string  `json:"tree"`
	Project Project `json:"project"`
}

// Entered starts a visit to a stage.
type Entered struct {
	Stage Stage `json:"stage"`
	// Slice is the slice's place in the plan from 1, or 0 before there is one.
	Slice int `json:"slice"`
	// Lane is that slice's ID. The journal has it as the entry's.
	Lane     int       `json:"-"`
	Cause    Cause     `json:"reason"`
	Feedback *Feedback `json:"feedback,omitempty"`
}

// Retried starts another visit to the same stage.
type Retried struct {
	Cause    Cause     `json:"reason"`
	Feedback *Feedback `json:"feedback,omitempty"`
}

// Skipped says why a stage does not apply.
type Skipped struct {
	Stage Stage  `json:"stage"`
	Why   string `json:"why"`
}

// Planned sets the plan. A slice whose ID the run knows keeps its history.
type Planned struct {
	// Frame is nil when only the slices change.
	Frame  *FrameReply `json:"frame,omitempty"`
	Slices []SliceSpec `json:"slices"`
}

// Drafted gives the gate that a visit is about to prove.
type Drafted struct {
	Gate Gate `json:"gate"`
}

// Proved completes the draft with its red proof.
type Proved struct {
	Proof Proof        `json:"proof"`
	Red   []CaseResult `json:"red,omitempty"`
	Weak  string       `json:"weak,omitempty"`
}

// Locked makes the proved draft the slice's gate.
type Locked struct{}

// Voided takes the slice's gate away.
type Voided struct {
	// Downgraded is the person's reason, when a weak gate is to follow.
	Downgraded string `json:"downgraded,omitempty"`
}

// Move is why the work changed outside a turn.
type Move string

// The moves.
const (
	MoveReset         Move = "reset"       // back to the last commit
	MoveRollback      Move = "rollback"    // back to a better round
	MoveJoin          Move = "join"        // hidden cases joined
	MoveReturn        Move = "return"      // a split parent's gate came back
	MoveRegenerate    Move = "regenerate"  // golden files were rewritten
	MoveInstall       Move = "install"     // a dependency was installed
	MoveEdit          Move = "edit"        // the person edited a file
	MoveRestoration   Move = "restoration" // the person restored frozen work
	MoveCheckedChange Move = "subject"     // the change to be judged was laid on its base
)

// Moved changes the work outside a turn.
type Moved struct {
	Why   Move     `json:"why"`
	Tree  string   `json:"tree"`
	Files []string `json:"files,omitempty"`
	// Problem is set when the command behind the move failed.
	Problem *Feedback `json:"problem,omitempty"`
}

// Frozen keeps work as a git ref.
type Frozen struct {
	Ref string `json:"ref"`
	// Tree is the work, and Base the tree that the maker began it on.
	Tree    string `json:"tree"`
	Base    string `json:"base"`
	SliceID int    `json:"slice_id"`
	Why     string `json:"why"`
	// Offered is set when the work was set aside whole, so that the next maker may borrow from it.
	Offered bool `json:"offered,omitempty"`
	// Edited lists the files that a person changed in the workspace, when that could not join the work.
	Edited []string `json:"edited,omitempty"`
	// Copies is set when no tree may hold those files. It is the folder that has them, relative to the run's.
	Copies string `json:"copies,omitempty"`
}

// Regressed records a way back.
type Regressed struct {
	From Stage `json:"from"`
	To   Stage `json:"to"`
	// Trigger is who or what sent the run back; Fact is what was learned.
	Trigger string `json:"trigger"`
	Fact    string `json:"fact"`
	Frozen  string `json:"frozen"`
	SliceID int    `json:"slice_id"`
	// Requested is set when the person sent the run back unasked.
	Requested bool `json:"requested,omitempty"`
}

// Committed ends a slice.
type Committed struct {
	Slice  int    `json:"slice"`
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	// Open reasons still wait for a person; a person has approved the Accepted ones.
	Open     []Reason `json:"open,omitempty"`
	Accepted []Reason `json:"accepted,omitempty"`
}

// Rebased moves a finished result to another base, where it must be proved again.
type Rebased struct {
	Start  Prepared `json:"start"`
	Commit string   `json:"commit"`
	Tree   string   `json:"tree"`
	// Before is the way back. Taking it, Failed says what did not hold.
	Before *Rebased `json:"before,omitempty"`
	Failed string   `json:"failed,omitempty"`
}

// Withdrawn drops a waiting decision that events have overtaken.
type Withdrawn struct {
	ID string `json:"id"`
}

// Limited sets new limits.
type Limited struct {
	Limits Limits `json:"limits"`
}

// Switched gives a role to another agent.
type Switched struct {
	Role  Role   `json:"role"`
	Agent string `json:"agent"`
}

// Escalated makes an agent the maker of the lane's slice, and of no other.
type Escalated struct {
	Agent string `json:"agent"`
	// Why is a sentence on what the last maker could not get past.
	Why string `json:"why"`
}

// Errored is a failure that the person must mend.
type Errored struct {
	Text string `json:"text"`
	Hint string `json:"hint"`
}

// Watcher follows a run. A nil field is not called.
type Watcher struct {
	// Event gets each entry once it is in the journal.
	Event func(entry Entry)
	// Output gets each item of a turn's stream as it arrives.
	Output func(turn int, item Output)
}
