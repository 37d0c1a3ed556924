package state

import "time"

// TurnStarted opens one fresh agent process.
type TurnStarted struct {
	// N counts the run's turns from 1.
	N     int    `json:"turn"`
	Stage Stage  `json:"stage"`
	Role  Role   `json:"role"`
	Agent string `json:"agent"`
	Cause Cause  `json:"reason"`
	// Slice is the slice's place in the plan; Round counts the maker's turns in it.
	Slice int `json:"slice"`
	Round int `json:"round"`
	// From is the tree that the agent was given.
	From string `json:"from"`
	// Workspace names the one that the agent works in. Format 1 leaves it out, as there was only one.
	Workspace string `json:"workspace,omitempty"`
	// Log holds the turn's Output items, one JSON object a line, relative to the run's folder.
	Log string `json:"log"`
}

// TurnEnded closes the turn.
type TurnEnded struct {
	N int `json:"turn"`
	// Tree is the work after the turn, with locked files put back.
	Tree    string   `json:"tree"`
	Changed []string `json:"changed,omitempty"`
	PutBack []string `json:"put_back,omitempty"`
	// Hidden lists the files that were taken out as hidden cases.
	Hidden []string `json:"hidden,omitempty"`
	// HiddenSums are their SHA-256 checksums, by name.
	HiddenSums map[string]string `json:"hidden_sums,omitempty"`
	Reply      Reply             `json:"reply,omitzero"`
	// Unreadable says why there is no reply.
	Unreadable string `json:"unreadable,omitempty"`
	// Void is set when the turn was interrupted or the agent's service refused it.
	// Its edits are kept, and it is taken again without using up a round.
	Void bool `json:"void,omitempty"`
	// Refused is set when the service refused it for a cause that time mends.
	Refused *Refused `json:"refused,omitempty"`
	// Wiped is set when the agent removed every file, and the turn's changes were dropped.
	Wiped bool `json:"wiped,omitempty"`
	// LeftOut lists what the agent wrote and the work does not have, beyond TooLarge and PutBack.
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// Lost is set when the workspace was gone, and with it any edits that the turn had made.
	Lost bool `json:"lost,omitempty"`
	// TooLarge lists new files that were left out of the work for their size.
	TooLarge []string `json:"too_large,omitempty"`
	Usage    Usage    `json:"usage,omitzero"`
	Took     Duration `json:"took"`
}

// Refused is a usage or rate limit, an overload or a network fault.
type Refused struct {
	Text string `json:"text"`
	// ResetAt is zero when the agent did not say.
	ResetAt time.Time `json:"reset_at,omitzero"`
}

// Sleeping starts the wait for a refused turn's service. Woke ends it.
type Sleeping struct {
	Until time.Time `json:"until"`
	Why   string    `json:"why"`
}

// Woke ends a wait.
type Woke struct{}

// Turn is a turn as the run remembers it. Ended is nil while the agent works.
type Turn struct {
	TurnStarted
	Ended *TurnEnded
	// SliceID is the slice that the turn worked on, or 0. Step is the step that it was.
	SliceID, Step int
	// Notes are the person's, as the turn was given them.
	Notes   []string
	EndedAt time.Time
	// Waited is set once the wait after its refusal is over.
	Waited bool
}

// Counts reports whether the turn came to its end.
func (t *Turn) Counts() bool { return t.Ended != nil && !t.Ended.Void }

// Usage is what turns consumed. Input leaves out the cached tokens.
type Usage struct {
	Input      int `json:"input_tokens,omitempty"`
	CacheRead  int `json:"cache_read_tokens,omitempty"`
	CacheWrite int `json:"cache_write_tokens,omitempty"`
	Output     int `json:"output_tokens,omitempty"`
	// CostUSD is nil when no agent gave a price.
	CostUSD *float64 `json:"cost_usd,omitempty"`
}

// Tokens is the count of every kind together.
func (u Usage) Tokens() int { return u.Input + u.CacheRead + u.CacheWrite + u.Output }

// Cost is the known cost in dollars.
func (u Usage) Cost() float64 {
	if u.CostUSD == nil {
		return 0
	}
	return *u.CostUSD
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage {
	u.Input += other.Input
	u.CacheRead += other.CacheRead
	u.CacheWrite += other.CacheWrite
	u.Output += other.Output
	if other.CostUSD != nil {
		u.CostUSD = new(u.Cost() + other.Cost())
	}
	return u
}

// OutputKind is the sort of an Output item.
type OutputKind string

// The sorts of agent output.
const (
	OutputText   OutputKind = "text"   // a piece of prose; pieces join as they are, so lines end in "\n"
	OutputTool   OutputKind = "tool"   // a tool call
	OutputResult OutputKind = "result" // what a tool call returned
	OutputError  OutputKind = "error"  // a retry, a refusal or a failure of the CLI
)

// Output is one item of an agent's stream. It goes to the turn's log, never into the journal.
type Output struct {
	Kind OutputKind `json:"kind"`
	// Text is the prose, the tool's subject (a command or a path), the result or the error.
	Text string `json:"text,omitempty"`
	// Tool is a short verb: run, read, edit, write, search, or the CLI's own name for it.
	Tool string `json:"tool,omitempty"`
	// ID ties a result to its call.
	ID     string `json:"id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}
