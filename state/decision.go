package state

import "slices"

// DecisionKind is what a decision is about.
type DecisionKind string

// The kinds of decision.
const (
	AskBaseline      DecisionKind = "baseline"
	AskQuestion      DecisionKind = "question"
	AskFrame         DecisionKind = "frame"
	AskContradiction DecisionKind = "contradiction"
	AskGate          DecisionKind = "gate"
	AskVerdict       DecisionKind = "verdict"
	AskRegression    DecisionKind = "regression"
	AskEscape        DecisionKind = "escape"
	AskDependency    DecisionKind = "dependency"
	AskLimit         DecisionKind = "limit"
)

// The options of decisions. A question's options are numbers and a regression's are stages.
const (
	Accept    = "accept"
	Approve   = "approve"
	Revise    = "revise"
	Reject    = "reject"
	Stop      = "stop"
	Other     = "other"
	ByCode    = "code"
	ByRequest = "request"
	Pending   = "pending"
	Split     = "split"
	Downgrade = "downgrade"
	Guide     = "guide"
	Switch    = "switch"
	Retry     = "retry"
	Permit    = "allow"
	Deny      = "deny"
	Raise     = "raise"
)

// Asked puts a decision to the person.
type Asked struct {
	ID   string       `json:"id"`
	Kind DecisionKind `json:"kind"`
	// Topic tells apart the decisions of one visit, so that none is asked twice.
	Topic string `json:"topic"`
	// Text is the question in a sentence or two; Detail is its evidence, a line an item.
	Text   string   `json:"text"`
	Detail []string `json:"detail,omitempty"`
	// Evidence is Detail with the kind of each line. Read it through EvidenceLines.
	Evidence    []EvidenceLine `json:"evidence,omitempty"`
	Options     []string       `json:"options"`
	Recommended string         `json:"recommended"`
	// Choices describes each of Options.
	Choices []Choice `json:"choices"`
	// Tree is the work that the answer will apply to.
	Tree string `json:"tree,omitempty"`
	// Review lists what approving a verdict accepts.
	Review []Reason `json:"review,omitempty"`
}

// Choice is one option of a decision.
type Choice struct {
	Option string `json:"option"`
	// Effect says what taking it will do. For a question it is the planner's option.
	Effect string `json:"effect"`
	// Prompt says what to type, when the option takes text.
	Prompt    string `json:"prompt,omitempty"`
	NeedsText bool   `json:"needs_text,omitempty"`
}

// Choice returns the option's description.
func (a *Asked) Choice(option string) (Choice, bool) {
	if i := slices.Index(a.Options, option); i >= 0 {
		return a.Choices[i], true
	}
	return Choice{}, false
}

// Answer settles a decision. It is both the command and the event.
type Answer struct {
	ID     string `json:"id"`
	Option string `json:"option"`
	Text   string `json:"text,omitempty"`
	// Assumed is set when an unattended run took the recommended option.
	Assumed bool `json:"assumed,omitempty"`
}

// Decision is a decision as the run remembers it. Answer is nil while it waits.
type Decision struct {
	Asked
	Answer  *Answer
	SliceID int
	// BeforeResume is set once the run has failed and been resumed since this was answered.
	BeforeResume bool
}
