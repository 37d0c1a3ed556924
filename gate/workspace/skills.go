package workspace

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"loopgate/gate/skill"
	"loopgate/state"
)

// judgeSkills runs a check of Agent Skills.
func (b *Checks) judgeSkills(ctx context.Context, check state.Check, log io.Writer) (shellResult, error) {
	changed, err := b.Repo.Changed(ctx, b.Head, b.view.Tree)
	scratch := filepath.Join(b.stateDir, "skills")
	if err := errors.Join(err, renew(scratch)); err != nil {
		return shellResult{}, err
	}
	masked := b.Mask.Writer(log)
	judged, err := skill.Judge(ctx, skill.Spec{
		Root: b.Dir(), Dirs: check.Skills, Changed: changed, Agent: check.Agent,
		Config: b.config, Checkout: b.Repo.Top, Scratch: scratch, Log: masked,
	})
	for i := range judged.Findings {
		judged.Findings[i].Text = b.Mask.String(judged.Findings[i].Text)
	}
	result := shellResult{digest: b.masked(judged.Digest), findings: judged.Findings, usage: judged.Usage}
	if judged.Outcome != state.Passed {
		result.exit = 1
	}
	return result, errors.Join(err, masked.Close())
}
