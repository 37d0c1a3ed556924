package state

// SliceKind says what stands for a slice's red proof.
type SliceKind string

// The kinds of slice.
const (
	SliceOrdinary SliceKind = "ordinary"
	SliceRefactor SliceKind = "refactor"
	SliceSetup    SliceKind = "setup"
	SliceGiven    SliceKind = "given" // the user's own --gate
	SliceQuick    SliceKind = "quick"
	SliceRepair   SliceKind = "repair"
	SliceChecked  SliceKind = "judged" // a finished change, under `loopgate check`
)

// SliceSpec is a slice as the plan holds it.
type SliceSpec struct {
	SlicePlan
	// ID outlives changes of plan; a slice's place does not.
	ID   int       `json:"id"`
	Kind SliceKind `json:"kind"`
	// BudgetID is the ID of the slice whose round limit this one shares.
	BudgetID int `json:"family"`
	// AlsoMustPass lists the slices whose gates must pass with this one: split parents, or what a repair mends.
	AlsoMustPass []int `json:"returns,omitempty"`
}

// Slice is the smallest change with its own gate and its own commit.
type Slice struct {
	SliceSpec
	Lane *Lane
	// Gate is the locked gate that stands, or nil. Gates lists every one that was locked.
	Gate   *Gate
	Gates  []*Gate
	Rounds []*Round
	// Voided counts the first of Gates that belong to an earlier plan or tier.
	Voided int
	// Downgraded is the person's reason for a weak gate.
	Downgraded string
	// Audit, Strength and Reverted are the latest. They count only while their tree is the work.
	Audit    *Audited
	Strength *Strength
	Reverted *TestsReverted
	// Verified is the latest standing of the checks.
	Verified *Verified
	// Escalation is nil unless another agent has taken over from a stuck maker.
	Escalation *Escalation
	// Committed is nil until the slice is done.
	Committed *Committed
}

// Escalation is a slice's change of maker.
type Escalation struct {
	// Agent is the slice's maker. It is "" once a person has switched the run's maker, who then has this slice too.
	Agent string
	// TurnsBefore counts the run's turns before the change.
	TurnsBefore int
}

// Proof is what stood for a gate's red.
type Proof string

// The proofs.
const (
	ProofRed     Proof = "red"     // its cases failed, twice alike
	ProofMissing Proof = "missing" // the code under test did not exist; a mutant completes it
	ProofGreen   Proof = "green"   // a refactoring's gate passed; a mutant completes it
	ProofAbsent  Proof = "absent"  // there was no test set-up
	ProofNone    Proof = "none"    // only its probes could have been red, and they could not run
)

// Gate is the check that defines a slice as done.
type Gate struct {
	GateReply
	// Check is set when the gate is one of the project's own checks.
	Check *Check `json:"check,omitempty"`
	// Narrowed holds, by the names of the project's checks, those checks with only a draft's tests to run.
	Narrowed map[string]Check `json:"narrowed,omitempty"`
	// Tree holds the gate and none of the maker's work: the red proof is made on it.
	Tree string `json:"tree"`
	// Bare is the old code with only the gate's files, where the tester has edited that code as well.
	Bare string `json:"bare,omitempty"`
	// EditsOld is set when the tester changed or removed any file that was there.
	EditsOld bool `json:"edits_old,omitempty"`
	// Unusable says why Regenerate could not run.
	Unusable string `json:"unusable,omitempty"`
	// Files are read-only to the maker.
	Files []string `json:"files"`
	// Scripts are the package scripts that the gate calls. The maker may not change them, nor those that they call.
	Scripts []string `json:"scripts,omitempty"`
	// Hidden holds the hidden cases until they have Joined the work.
	Hidden Overlay `json:"hidden,omitzero"`
	Joined bool    `json:"joined,omitempty"`
	// Proof is empty until the red proof holds. Red is then each case as the proof saw it.
	Proof Proof        `json:"proof,omitempty"`
	Red   []CaseResult `json:"red,omitempty"`
	// Weak says why the gate is weak, if it is.
	Weak string `json:"weak,omitempty"`
}

// On is the request to run the gate's command on a tree.
func (g *Gate) On(tree string) CheckRequest {
	if g.Check != nil {
		return CheckRequest{Check: *g.Check, Tree: tree}
	}
	return CheckRequest{Check: Check{Name: "gate", Run: g.Command, Kind: KindTest}, Tree: tree}
}

// CaseResult is how a named case fared. Outcome is Passed, Failed, or Empty when it did not run.
type CaseResult struct {
	Case
	Outcome Outcome `json:"outcome"`
	// Failure is set for a failed case.
	Failure *Failure `json:"failure,omitempty"`
}

// Round is a maker's turn and the gate run after it.
type Round struct {
	// N counts the slice's rounds from 1.
	N    int    `json:"round"`
	Turn int    `json:"turn"`
	Tree string `json:"tree"`
	// Gate counts the gates that the slice had locked by then.
	Gate  int          `json:"gate"`
	Green bool         `json:"green"`
	Cases []CaseResult `json:"cases,omitempty"`
	// Failing is how many failures are left; Problem describes them.
	Failing int       `json:"failing"`
	Problem *Feedback `json:"problem,omitempty"`
	// RolledBack is set when the round made things worse and the work went back.
	RolledBack bool `json:"rolled_back,omitempty"`
}

// Feedback is what the next turn is told about the last.
type Feedback struct {
	// Text says what is wrong, in a sentence.
	Text string `json:"text"`
	// Command, Exit and Digest are those of the check that shows it, if one does.
	Command     string      `json:"command,omitempty"`
	Exit        int         `json:"exit,omitempty"`
	Digest      string      `json:"digest,omitempty"`
	Fingerprint string      `json:"fingerprint,omitempty"`
	Objections  []Objection `json:"objections,omitempty"`
	Comments    []Comment   `json:"comments,omitempty"`
	// OnMessage is set when only the commit message is at fault.
	OnMessage bool `json:"on_message,omitempty"`
	// Screenshots show the pages that failed, relative to the run's folder.
	Screenshots []string `json:"screenshots,omitempty"`
}

// Verified is how the gates and checks stand on a tree, once the method has weighed them.
type Verified struct {
	Tree   string        `json:"tree"`
	Cases  []CaseResult  `json:"cases,omitempty"`
	Checks []CheckResult `json:"checks"`
}

// CheckResult is one check's part in Verified.
type CheckResult struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Green is also true when every failure is Known or Flaky.
	Green bool     `json:"green"`
	Known []string `json:"known,omitempty"`
	Flaky []string `json:"flaky,omitempty"`
}

// Excused reports a check that fails, though with no new failure. It must not be shown as green.
func (c CheckResult) Excused() bool { return c.Green && (c.Outcome == Failed || c.Outcome == Broken) }
