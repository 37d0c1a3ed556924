package state

// EvidenceKind says what a line of a decision's evidence is.
type EvidenceKind string

// The kinds of evidence line.
const (
	EvidenceProse   EvidenceKind = ""
	EvidenceCommand EvidenceKind = "command" // a command that loopgate ran, with its exit status
	EvidenceFailure EvidenceKind = "failure" // the name of a test that failed
	EvidenceMessage EvidenceKind = "message" // what the failure above it printed
	EvidenceFinding EvidenceKind = "finding" // an objection of the checker
)

// EvidenceLine is one line of what a decision shows.
type EvidenceLine struct {
	Kind EvidenceKind `json:"kind,omitempty"`
	Text string       `json:"text"`
	// Finding is the ID of the objection that the line quotes.
	Finding string `json:"finding,omitempty"`
}

// EvidencePrefixes holds what stands before a line of each kind in plain text.
var EvidencePrefixes = map[EvidenceKind]string{EvidenceCommand: "$ ", EvidenceFailure: "FAIL ", EvidenceMessage: "  "}

func (l EvidenceLine) String() string { return EvidencePrefixes[l.Kind] + l.Text }

// Prose turns sentences into lines of evidence.
func Prose(sentences ...string) []EvidenceLine {
	lines := make([]EvidenceLine, len(sentences))
	for i, sentence := range sentences {
		lines[i].Text = sentence
	}
	return lines
}

// SetEvidence fills in Detail, and also Evidence if that says more than Detail does.
func (a *Asked) SetEvidence(lines []EvidenceLine) {
	for _, line := range lines {
		a.Detail = append(a.Detail, line.String())
		if line.Kind != EvidenceProse {
			a.Evidence = lines
		}
	}
}

// EvidenceLines returns the decision's evidence. A decision that has only Detail, as in journals of format 1, is all prose.
func (a *Asked) EvidenceLines() []EvidenceLine {
	if len(a.Evidence) > 0 {
		return a.Evidence
	}
	return Prose(a.Detail...)
}
