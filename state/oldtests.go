package state

// Reverted is the work with some of the files that judge it as they were before.
type Reverted struct {
	Tree string `json:"tree"`
	// Files are those in which Tree differs from the work.
	Files []string `json:"files,omitempty"`
}

// TestsReverted gives the trees on which the work is judged by tests that it has had no hand in.
type TestsReverted struct {
	// Tree is the work.
	Tree string `json:"tree"`
	// ToBase has the tests from before the slice, and ToGate those from before the maker.
	ToBase Reverted `json:"to_base,omitzero"`
	ToGate Reverted `json:"to_gate,omitzero"`
}

// OldTest is how a test, as it stood before the slice, fares on the work.
type OldTest struct {
	Name string `json:"name"`
	// Outcome is Broken when the old tests cannot run, and Empty when this one was not seen to.
	Outcome Outcome `json:"outcome"`
	// Text has the expected and the actual value, where the runner gives them.
	Text string `json:"text,omitempty"`
	// Why is the tester's reason for changing the test. Without one, the change was not declared.
	Why string `json:"why,omitempty"`
}
