package workspace

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"loopgate/adapters/files"
	"loopgate/gate/skill"
	"loopgate/state"
)

// runSkillCheck runs a check of Agent Skills.
func (c *Checks) runSkillCheck(ctx context.Context, check state.Check, log io.Writer) (runResult, error) {
	changed, err := c.Repo.Changed(ctx, c.Head, c.view.Tree)
	scratch := filepath.Join(c.stateDir, "skills")
	if err := errors.Join(err, files.ResetDir(scratch)); err != nil {
		return runResult{}, err
	}
	masked := c.Mask.Writer(log)
	report, err := skill.Judge(ctx, skill.Spec{
		Root: c.Dir(), Dirs: check.Skills, Changed: changed, Agent: check.Agent,
		Config: c.config, Checkout: c.Repo.Top, Scratch: scratch, Log: masked,
	})
	for i := range report.Findings {
		report.Findings[i].Text = c.Mask.String(report.Findings[i].Text)
	}
	result := runResult{digest: c.masked(report.Digest), findings: report.Findings, usage: report.Usage}
	if report.Outcome != state.Passed {
		result.exit = 1
	}
	return result, errors.Join(err, masked.Close())
}
