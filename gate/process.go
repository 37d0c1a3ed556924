package gate

import (
	"context"
	"slices"

	"loopgate/adapters/proc"
)

func (w *Workspace) checkEnv() []string { return append(w.Env(), "CI=1", "NO_COLOR=1") }

// runCheckProcess runs a check or a set-up, with the wrapper and the environment that they all get.
func (w *Workspace) runCheckProcess(ctx context.Context, spec proc.Spec) (proc.Exit, error) {
	spec.Argv = slices.Concat(w.config.Wrap, spec.Argv)
	spec.Env = slices.Concat(w.checkEnv(), spec.Env)
	return proc.Run(ctx, spec)
}
