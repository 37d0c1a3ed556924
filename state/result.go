package state

import "cmp"

// Status is a run's verdict, or why it has none yet.
type Status string

// The statuses.
const (
	StatusPass        Status = "PASS"
	StatusFail        Status = "FAIL"
	StatusNeedsReview Status = "NEEDS_REVIEW"
	StatusParked      Status = "PARKED"
	StatusRunning     Status = "RUNNING"
	StatusInterrupted Status = "INTERRUPTED"
)

// Verdict reports whether the status ends a run.
func (s Status) Verdict() bool {
	return s == StatusPass || s == StatusFail || s == StatusNeedsReview
}

// Code is a reason's stable name.
type Code string

// Why a run failed or is not finished.
const (
	CodeStopped     Code = "stopped"
	CodeStuck       Code = "stuck"
	CodeLimit       Code = "limit"
	CodeExternal    Code = "external"
	CodeUnreadable  Code = "unreadable_reply"
	CodeGateRed     Code = "gate_red"
	CodeCheckFailed Code = "check_failed"
	CodeRejected    Code = "checker_rejected"
	CodeWaiting     Code = "waiting"
	CodeError       Code = "error"
)

// Why a run needs review.
const (
	CodeFinding       Code = "audit_finding"
	CodeHighRisk      Code = "high_risk"
	CodeWeakGate      Code = "weak_gate"
	CodeNoGate        Code = "no_gate"
	CodeUnproved      Code = "gate_unproved"
	CodeRuntime       Code = "runtime_unchecked"
	CodeLostCase      Code = "case_lost"
	CodeKnownFailures Code = "known_failures"
	CodeNoEvidence    Code = "no_evidence"
	CodeNoChecker     Code = "no_checker"
	CodeAnswered      Code = "answer_only"
	CodeCoverage      Code = "coverage"

	CodeTestsUnseen      Code = "tests_unseen"
	CodeCriteriaChanged  Code = "criteria_changed"
	CodeBehaviourChanged Code = "behaviour_changed"
)

// Reason is one thing that stands between a run and PASS.
type Reason struct {
	Code Code   `json:"code"`
	Text string `json:"text"`
	// Finding is the ID of the audit finding behind the reason, if any.
	Finding string `json:"finding,omitempty"`
}

// ID names the reason for a Ruling. A finding and its reason share one.
func (r Reason) ID() string {
	if r.Finding != "" {
		return r.Finding
	}
	return shortID(string(r.Code), r.Text)
}

// Result is where a run stands. It is the stream's last line and acceptance.json.
type Result struct {
	Run     string   `json:"run"`
	Goal    string   `json:"goal"`
	Status  Status   `json:"status"`
	Reasons []Reason `json:"reasons"`
	// Title is the plan's, if it has one that differs from the goal.
	Title string `json:"title,omitempty"`
	// Accepted lists the reasons that a person accepted.
	Accepted []Reason `json:"accepted,omitempty"`
	// Hint is the next thing to do.
	Hint string `json:"hint,omitempty"`
	// Answer is the planner's, for a request that asked for no change.
	Answer string `json:"answer,omitempty"`
	// Decision is the one that waits.
	Decision *Asked `json:"decision,omitempty"`
	Stage    Stage  `json:"stage,omitempty"`
	Branch   string `json:"branch"`
	// Base is the commit that the run began on; Commit and Tree are the branch's tip.
	Base   string `json:"base,omitempty"`
	Commit string `json:"commit,omitempty"`
	Tree   string `json:"tree,omitempty"`
	// Withheld lists the user's uncommitted files that hold a secret, and so are in no commit.
	Withheld []string `json:"withheld,omitempty"`
	// Frozen is the ref of work that was not committed.
	Frozen           string             `json:"frozen,omitempty"`
	Package          string             `json:"package"`
	Checks           map[string]Outcome `json:"checks"`
	ChangedFiles     int                `json:"changed_files"`
	Findings         []Finding          `json:"findings,omitempty"`
	Risks            []string           `json:"risks"`
	Assumptions      []string           `json:"assumptions,omitempty"`
	Unguarded        []Place            `json:"unguarded"`
	Coverage         *Coverage          `json:"coverage,omitempty"`
	UnrelatedChanges bool               `json:"unrelated_changes"`
	Rounds           int                `json:"rounds"`
	Turns            int                `json:"turns"`
	// CostUSD is null when no agent gave a price.
	CostUSD *float64 `json:"cost_usd"`
	Tokens  int      `json:"tokens,omitempty"`
	// UnpricedTokens are those that CostUSD does not cover.
	UnpricedTokens int            `json:"unpriced_tokens,omitempty"`
	ByRole         map[Role]Usage `json:"by_role,omitempty"`
	Measures       Measures       `json:"measures"`
	Elapsed        Duration       `json:"elapsed"`
}

// Heading is the title, or else the goal.
func (r *Result) Heading() string { return cmp.Or(r.Title, r.Goal) }

// Measures is what `loopgate stats` adds up.
type Measures struct {
	// Agent is the maker's, and Task the kind of work: a SliceKind, runtime, skill or unplanned.
	Agent string `json:"agent"`
	Task  string `json:"task"`
	// Slices counts those that had a round, and FirstClaimsHeld those that needed no more.
	Slices          int `json:"slices"`
	FirstClaimsHeld int `json:"first_claims_held"`
	// RegressionsCaught counts the ways back and the rounds that were rolled back.
	RegressionsCaught int     `json:"regressions_caught"`
	Stuck             []Stuck `json:"stuck,omitempty"`
}

// Stuck is an opening of the hatch, or a stop. Cause is code, environment, dependency or page.
type Stuck struct {
	Stage Stage  `json:"stage"`
	Cause string `json:"cause"`
}
