package state

// Outcome is how a command ended. Output can take a pass away, never grant one.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "passed"
	Failed Outcome = "failed"
	Broken Outcome = "broken" // it could not run
	Empty  Outcome = "empty"  // a known runner ran no test
)

// CheckKind says what sort of evidence a check gives.
type CheckKind string

// The kinds of check, cheapest first.
const (
	KindLint  CheckKind = "lint"
	KindTypes CheckKind = "types"
	KindTest  CheckKind = "test"
	KindBuild CheckKind = "build"
	KindHook  CheckKind = "hook"
	// KindRuntime starts the application and probes it.
	KindRuntime CheckKind = "runtime"
	// KindSkill checks Agent Skills.
	KindSkill CheckKind = "skill"
)

// Check is a command that judges a tree.
type Check struct {
	Name string    `json:"name" toml:"name"`
	Run  string    `json:"run" toml:"run"`
	Kind CheckKind `json:"kind,omitempty" toml:"kind"`
	Dir  string    `json:"dir,omitempty" toml:"dir"`
	// After names the checks whose products this one needs.
	After Names `json:"after,omitempty" toml:"after"`
	// Paths limits the check to changes that touch these globs.
	Paths []string `json:"paths,omitempty" toml:"paths"`
	// Coverage is the Go profile, lcov or Cobertura file that the command writes.
	Coverage string `json:"coverage,omitempty" toml:"coverage"`
	// Only lists the files whose tests it runs, when it is a project's check that loopgate has narrowed.
	Only []string `json:"only,omitempty" toml:"-"`
	// Message is the commit message that a commit-msg hook finds in MessageFile.
	Message string `json:"message,omitempty" toml:"-"`
	// Probes are what a runtime check does. Its Run only names them.
	Probes []Probe `json:"probes,omitempty" toml:"-"`
	// Skills are the folders that a skill check reads, and Agent runs their cases. Its Run only names them.
	Skills []string `json:"skills,omitempty" toml:"-"`
	Agent  string   `json:"agent,omitempty" toml:"-"`
}

// MessageFile is where a commit-msg hook is given the message, from the workspace's root.
const MessageFile = ".git/COMMIT_EDITMSG"

// Project is how a repository is set up and judged.
type Project struct {
	Setup  string  `json:"setup,omitempty"`
	Checks []Check `json:"checks"`
	App    App     `json:"app,omitzero"`
	// MessageHook is the command of the repository's commit-msg hook.
	MessageHook string `json:"message_hook,omitempty"`
	// Skills are the folders of the tree's Agent Skills.
	Skills []string `json:"skills,omitempty"`
}

// NameSeparator joins the parts of a test's name: package or file, suites, test.
const NameSeparator = " > "

// Digest is what a command's output comes to.
type Digest struct {
	Outcome Outcome `json:"outcome"`
	// Fingerprint is equal for two runs that fail alike.
	Fingerprint string `json:"fingerprint"`
	// Text is at most 20 lines.
	Text string `json:"text"`
	// Runner is the tool that was recognised, or "" for the generic reader.
	Runner   string    `json:"runner,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
	// Passed and Skipped name the tests, where the runner gives names.
	Passed  []string `json:"passed,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
	// Missing names the symbols and modules whose absence broke the command.
	Missing []string `json:"missing,omitempty"`
	// CutShort is set when a panic, a timeout or a bail-out kept tests from running.
	CutShort bool `json:"cut_short,omitempty"`
	// Complete is set when a test command was seen to reach its end. Otherwise Unseen may say why not.
	Complete bool   `json:"complete,omitempty"`
	Unseen   string `json:"unseen,omitempty"`
}

// Failure is one failed test, or one finding of a compiler or linter.
type Failure struct {
	// Name is the test's name. For a finding it is the file and the message,
	// with no line number, so that it survives edits above it.
	Name string `json:"name"`
	Test bool   `json:"test,omitempty"`
	// File is as the tool printed it: perhaps only a base name.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Text is one line, with expected and actual where known.
	Text string `json:"text,omitempty"`
}

// Overlay is a set of files laid over a tree for one command.
type Overlay struct {
	// Tree holds the files, unless HiddenTurn is set.
	Tree string `json:"tree,omitempty"`
	// HiddenTurn is the turn whose hidden files these are. They are kept out of git.
	HiddenTurn int      `json:"hidden,omitempty"`
	Paths      []string `json:"paths,omitempty"`
}

// CheckRequest is a check on one tree.
type CheckRequest struct {
	Check
	Tree    string  `json:"tree"`
	Overlay Overlay `json:"overlay,omitzero"`
	// Repeat is above 0 when the request confirms a red or tests for a flake.
	Repeat int `json:"repeat,omitempty"`
}

// CheckKey leaves the name out, so that one command runs once whatever it is called.
type CheckKey struct {
	run, dir, tree, overlay string
	hidden, repeat          int
}

// Key is equal for requests that have one result.
func (c CheckRequest) Key() CheckKey {
	return CheckKey{c.Run, c.Dir, c.Tree, c.Overlay.Tree, c.Overlay.HiddenTurn, c.Repeat}
}

// Again is the same request, to be run once more.
func (c CheckRequest) Again() CheckRequest {
	c.Repeat++
	return c
}

// Checked is the result of a CheckRequest.
type Checked struct {
	CheckRequest
	Digest
	Exit int      `json:"exit"`
	Took Duration `json:"took"`
	// Rewrote lists the tracked files that it changed, and so did not pass.
	Rewrote []string `json:"rewrote,omitempty"`
	// BuildOutput holds gitignore patterns for what it left that git does not ignore.
	BuildOutput []string `json:"products,omitempty"`
	// Log is the whole output, relative to the run's folder.
	Log string `json:"log,omitempty"`
	// ProbeResults are a runtime check's evidence; its Log is the application's output.
	ProbeResults []ProbeResult `json:"sightings,omitempty"`
	// Unavailable says what to install or configure, when a runtime check could not run at all.
	Unavailable string `json:"unavailable,omitempty"`
	// Artifacts are the reports and screenshots that a test runner left, relative to the run's folder.
	Artifacts []string `json:"artifacts,omitempty"`
	// Edited is Message as the hook left it.
	Edited string `json:"edited,omitempty"`
	// Findings and Usage are a skill check's.
	Findings []Finding `json:"findings,omitempty"`
	Usage    Usage     `json:"usage,omitzero"`
	// Profile is the coverage file that the request left, relative to the run's folder.
	Profile string `json:"profile,omitempty"`
}
