package state

// Reply holds the one reply that a turn's stage calls for. Agents' schemas are
// generated from these types; an `enum` tag lists a field's values.
type Reply struct {
	Frame     *FrameReply     `json:"frame,omitempty"`
	Model     *ModelReply     `json:"model,omitempty"`
	Gate      *GateReply      `json:"gate,omitempty"`
	Implement *ImplementReply `json:"implement,omitempty"`
	Verify    *VerifyReply    `json:"verify,omitempty"`
}

// FrameReply is a question, an answer, or a plan.
type FrameReply struct {
	Question *Question `json:"question,omitempty"`
	// Answer is for a request that asks for no change.
	Answer string `json:"answer,omitempty"`
	// Title names the change in a few words.
	Title        string      `json:"title,omitempty"`
	Goal         string      `json:"goal,omitempty"`
	Slices       []SlicePlan `json:"slices,omitempty"`
	InScope      Lines       `json:"in_scope,omitempty"`
	OutOfScope   Lines       `json:"out_of_scope,omitempty"`
	Architecture Lines       `json:"architecture,omitempty"`
	Authority    Lines       `json:"authority,omitempty"`
	NeedsModel   bool        `json:"needs_model,omitempty"`
	Trivial      bool        `json:"trivial,omitempty"`
}

// Question is what the planner must know before it can plan.
type Question struct {
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
	// Recommended counts from 1.
	Recommended int    `json:"recommended,omitempty"`
	Why         string `json:"why,omitempty"`
}

// SlicePlan is one slice as the planner gave it.
type SlicePlan struct {
	Title    string `json:"title"`
	Criteria Lines  `json:"criteria"`
	// Keeps is behaviour that holds today and must stay. Unlike a criterion, it needs no case that fails.
	Keeps Lines    `json:"keeps,omitempty"`
	Files []string `json:"files,omitempty"`
	// Tests says where the slice's tests belong, and TestCommand runs those. They only spare later turns a search.
	Tests       Lines  `json:"tests,omitempty"`
	TestCommand string `json:"test_command,omitempty"`
	Refactor    bool   `json:"refactor,omitempty"`
	Setup       bool   `json:"setup,omitempty"`
	Runtime     bool   `json:"runtime,omitempty"`
	HighRisk    bool   `json:"high_risk,omitempty"`
}

// ModelReply sets the request against what the code does.
type ModelReply struct {
	Contradictions []Contradiction `json:"contradictions"`
}

// Contradiction is a point on which the request and the code disagree.
type Contradiction struct {
	Claim       string `json:"claim"`
	Code        string `json:"code"`
	Where       string `json:"where,omitempty"`
	Recommended string `json:"recommended,omitempty" enum:"code,request,pending"`
}

// The tiers of a gate.
const (
	TierStrong = "strong"
	TierWeak   = "weak"
)

// GateReply describes the gate that the tester wrote.
type GateReply struct {
	Command       string       `json:"command"`
	Cases         []Case       `json:"cases,omitempty"`
	Tier          string       `json:"tier,omitempty" enum:"strong,weak"`
	Reason        string       `json:"reason,omitempty"`
	HiddenFiles   []string     `json:"hidden_files,omitempty"`
	HiddenCommand string       `json:"hidden_command,omitempty"`
	Probes        []Probe      `json:"probes,omitempty"`
	Retires       []Retirement `json:"retires,omitempty"`
	Regenerate    string       `json:"regenerate,omitempty"`
}

// Case ties a named test to one of the slice's criteria, counted from 1.
type Case struct {
	Criterion int    `json:"criterion"`
	Name      string `json:"name"`
}

// Retirement declares that an existing test was changed or removed.
type Retirement struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

// ImplementReply is the maker's account of a round. All of it is a claim.
type ImplementReply struct {
	RootCause     string     `json:"root_cause,omitempty"`
	Changes       []FileNote `json:"changes,omitempty"`
	Risks         Lines      `json:"risks,omitempty"`
	LookAt        Lines      `json:"look_at,omitempty"`
	CommitMessage string     `json:"commit_message,omitempty"`
	Dependencies  Lines      `json:"dependencies,omitempty"`
	Blocked       *Blocked   `json:"blocked,omitempty"`
}

// FileNote says why a file changed.
type FileNote struct {
	File string `json:"file"`
	Why  string `json:"why"`
}

// Blocked is the maker's report that it cannot go on.
type Blocked struct {
	Kind string `json:"kind" enum:"constraint,model,gate,external"`
	Fact string `json:"fact"`
}

// VerifyReply is the checker's verdict.
type VerifyReply struct {
	Approved bool        `json:"approved"`
	Findings []Objection `json:"findings,omitempty"`
}
