package state

import "cmp"

// Config is the configuration that a run was started with. Package config reads it.
type Config struct {
	Setup         string         `json:"setup,omitempty" toml:"setup"`
	Copy          []string       `json:"copy,omitempty" toml:"copy"`
	Protect       []string       `json:"protect,omitempty" toml:"protect"`
	HighRisk      []string       `json:"high_risk,omitempty" toml:"high_risk"`
	KnownFailures []string       `json:"known_failures,omitempty" toml:"known_failures"`
	Ask           []DecisionKind `json:"ask" toml:"ask"`
	Wrap          []string       `json:"wrap,omitempty" toml:"wrap"`
	// Confine is nil unless a file sets it, and in the journals of releases that did not know it.
	Confine *bool `json:"confine,omitempty" toml:"confine"`
	// PassEnv names the agents' keys that checks get all the same.
	PassEnv []string `json:"pass_env,omitempty" toml:"pass_env"`
	// Notify is a command to run when a decision waits or the run ends.
	Notify   string                 `json:"notify,omitempty" toml:"notify"`
	Allow    Allow                  `json:"allow,omitzero" toml:"allow"`
	Roles    Roles                  `json:"roles" toml:"roles"`
	Agents   map[string]AgentConfig `json:"agents,omitempty" toml:"agents"`
	Checks   []Check                `json:"check,omitempty" toml:"check"`
	Limits   Limits                 `json:"limits" toml:"limits"`
	Coverage Floors                 `json:"coverage,omitzero" toml:"coverage"`
	App      App                    `json:"app,omitzero" toml:"app"`
	Probes   []Probe                `json:"probe,omitempty" toml:"probe"`
	Screen   Screen                 `json:"-" toml:"ui"`
	// Prompts holds the user's own templates by name, read from their files.
	Prompts map[string]string `json:"prompts,omitempty" toml:"-"`
}

// WantsConfinement reports whether agents and checks are to be confined, as they are by default.
func (c Config) WantsConfinement() bool { return c.Confine == nil || *c.Confine }

// KeyVariables names the variables that the configured agents take their keys from.
func (c Config) KeyVariables() []string {
	var names []string
	for _, agent := range c.Agents {
		if agent.KeyEnv != "" {
			names = append(names, agent.KeyEnv)
		}
	}
	return names
}

// Allow lifts what agents are forbidden by default.
type Allow struct {
	Push     bool `json:"push,omitempty" toml:"push"`
	Install  bool `json:"install,omitempty" toml:"install"`
	Database bool `json:"database,omitempty" toml:"database"`
}

// NoChecker is the agent name that switches the checker off.
const NoChecker = "none"

// Roles names the agent for each role.
type Roles struct {
	Default string `json:"default,omitempty" toml:"default"`
	Planner string `json:"planner,omitempty" toml:"planner"`
	Tester  string `json:"tester,omitempty" toml:"tester"`
	Maker   string `json:"maker,omitempty" toml:"maker"`
	Checker string `json:"checker,omitempty" toml:"checker"`
	// Fallback takes over a role whose agent has hit a usage limit or an outage.
	Fallback string `json:"fallback,omitempty" toml:"fallback"`
	// Escalate takes over a slice from a stuck maker, before the escape hatch opens.
	Escalate string `json:"escalate,omitempty" toml:"escalate"`
}

// Agent returns the name of the agent that has the role.
func (r Roles) Agent(role Role) string { return cmp.Or(*r.field(role), r.Default) }

// Set gives the role to an agent.
func (r *Roles) Set(role Role, agent string) { *r.field(role) = agent }

func (r *Roles) field(role Role) *string {
	switch role {
	case Planner:
		return &r.Planner
	case Tester:
		return &r.Tester
	case Maker:
		return &r.Maker
	default:
		return &r.Checker
	}
}

// Limits bound a run.
type Limits struct {
	Rounds      int     `json:"rounds" toml:"rounds"`
	EscapeAfter int     `json:"escape_after" toml:"escape_after"`
	CostUSD     float64 `json:"cost_usd" toml:"cost_usd"`
	// Tokens bounds the turns for which no price was given.
	Tokens int `json:"tokens" toml:"tokens"`
	// Wait is the longest wait for a service's limit to lift.
	Wait  Duration `json:"wait" toml:"wait"`
	Time  Duration `json:"time" toml:"time"`
	Turn  Duration `json:"turn" toml:"turn"`
	Check Duration `json:"check" toml:"check"`
	// Strength is the time box for mutants.
	Strength Duration `json:"strength" toml:"strength"`
}

// LimitName names a limit that can be raised during a run.
type LimitName string

// The limits that stop a run.
const (
	LimitRounds LimitName = "rounds"
	LimitCost   LimitName = "cost_usd"
	LimitTime   LimitName = "time"
	LimitTokens LimitName = "tokens"
)

// Floors are the least coverage of changed code, in percent. Zero is no floor.
type Floors struct {
	Lines    float64 `json:"lines,omitempty" toml:"lines"`
	Branches float64 `json:"branches,omitempty" toml:"branches"`
}
