package skill

import (
	"context"
	"io"

	"loopgate/adapters/agent"
	"loopgate/state"
)

// Spec says which skills to judge, and how.
type Spec struct {
	// Root is the checks' workspace, or the user's folder. Nothing is written below it.
	Root string
	// Dirs are skills or libraries below Root.
	Dirs []string
	// Changed lists the files changed so far, from Root. The skills downstream of them are checked too.
	Changed []string
	// Agent runs the cases. With none, the check is static.
	Agent  string
	Config state.Config
	// Checkout is where the agent's relative paths start, and Scratch is where cases run.
	Checkout, Scratch string
	// Log gets every finding, and what the agent did. It may be nil.
	Log io.Writer
}

// Result is the outcome of a check. The digest holds the P0 and P1 findings.
type Result struct {
	state.Digest
	Findings []state.Finding
	Usage    state.Usage
}

// Judge checks the skills. A malformed skill is a finding; the error is ctx's,
// a failure of our own files, or that of an agent that could not take a turn.
func Judge(ctx context.Context, spec Spec) (Result, error) {
	if spec.Agent == "" {
		return judgeWith(ctx, spec, nil)
	}
	worker, err := agent.Find(spec.Agent, spec.Config, spec.Checkout)
	if err != nil {
		return Result{}, err
	}
	return judgeWith(ctx, spec, worker)
}

func judgeWith(ctx context.Context, spec Spec, worker agent.Agent) (Result, error) {
	if spec.Log == nil {
		spec.Log = io.Discard
	}
	lib, err := open(ctx, spec.Root, spec.Dirs)
	if err != nil {
		return Result{}, err
	}
	if err := lib.checkStatically(ctx, spec.Changed); err != nil {
		return Result{}, err
	}
	var usage state.Usage
	if worker != nil {
		usage, err = lib.runCases(ctx, spec, worker)
		if err != nil {
			return Result{Usage: usage}, err
		}
	}
	lib.applyTeamRules()
	lib.addUpstreamCauses(spec.Changed)
	lib.checkUpstream()
	result := lib.result(spec.Log)
	result.Usage = usage
	return result, nil
}

func (l *library) checkStatically(ctx context.Context, changed []string) error {
	if err := l.addRelated(ctx, changed); err != nil {
		return err
	}
	if err := l.parseScripts(ctx); err != nil {
		return err
	}
	l.checkCycles()
	return each(ctx, l.skills, (*skill).check)
}
