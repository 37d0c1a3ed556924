package state

import (
	"fmt"
	"hash/fnv"
)

// Severity says whether an audit finding waits for a person.
type Severity string

// The severities.
const (
	SeverityReview Severity = "review"
	SeverityNote   Severity = "note"
)

// Finding is something that the audit saw in a diff.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Text     string   `json:"text"`
	// Priority is set for a skill: P0 blocks running, P1 harms quality, P2 is only listed.
	Priority string `json:"priority,omitempty"`
}

// ID names the finding across rounds. It leaves out the line, which moves.
func (f Finding) ID() string { return shortID(f.Rule, f.File, f.Text) }

// Objection is a finding of the checker.
type Objection struct {
	Priority string `json:"priority" enum:"P0,P1,P2"`
	Kind     string `json:"kind" enum:"gate,implementation,understanding"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Text     string `json:"text"`
}

// ID names the objection across rounds.
func (o Objection) ID() string { return shortID(o.File, o.Text) }

// IsGrave reports whether the objection blocks even when the checker approves.
func (o Objection) IsGrave() bool { return o.Priority == "P0" || o.Priority == "P1" }

// Comment is a person's remark on lines of the diff. Line 0 means the whole file.
type Comment struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"end_line,omitempty"`
	// Old is set when the lines are on the removed side.
	Old  bool   `json:"old,omitempty"`
	Text string `json:"text"`
}

// Audited is the audit's reading of a slice's change.
type Audited struct {
	Tree string `json:"tree"`
	// Files are all that the slice has changed.
	Files    []string  `json:"files"`
	Findings []Finding `json:"findings"`
	// HighRisk and Runtime say, where set, why the diff is high risk or needs a runtime gate.
	HighRisk string `json:"high_risk,omitempty"`
	Runtime  string `json:"runtime,omitempty"`
	// Coverage is nil when no check left a profile.
	Coverage *Coverage `json:"coverage,omitempty"`
	// OldTests are those from before the slice that fail on it, or that its tester retired.
	OldTests []OldTest `json:"old_tests,omitempty"`
	// IdleCases are the gate's cases that were never seen to fail, and show no sign of trying the change.
	IdleCases []string `json:"idle_cases,omitempty"`
}

// Coverage is how much of the changed code the tests ran.
type Coverage struct {
	Lines     Ratio   `json:"lines"`
	Branches  Ratio   `json:"branches"`
	Uncovered []Place `json:"uncovered,omitempty"`
}

// Ratio is a part of a whole.
type Ratio struct {
	Hit   int `json:"hit"`
	Total int `json:"total"`
}

// Percent is 100 when there was nothing to hit.
func (r Ratio) Percent() float64 {
	if r.Total == 0 {
		return 100
	}
	return 100 * float64(r.Hit) / float64(r.Total)
}

// Strength is what a gate noticed when the change was damaged on purpose.
type Strength struct {
	Tree string `json:"tree"`
	// Planned mutants may outnumber those Tried within the time box.
	Planned int `json:"planned"`
	Tried   int `json:"tried"`
	// Caught counts the mutants that made the gate fail, not merely break.
	Caught int `json:"caught"`
	// CaughtBy names those of the cases in doubt that a mutant made fail.
	CaughtBy  []string    `json:"caught_by,omitempty"`
	Unguarded []Unguarded `json:"unguarded,omitempty"`
	// Only lists the files whose tests were tried, where a project's check was narrowed to them.
	Only []string `json:"only,omitempty"`
}

// Unguarded is a changed line that could be damaged with the gate still green.
type Unguarded struct {
	Place
	// Change says what was done to the line.
	Change string `json:"change,omitempty"`
}

func shortID(parts ...string) string {
	hash := fnv.New32a()
	for _, part := range parts {
		_, _ = hash.Write(append([]byte(part), 0))
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}
