package state_test

import (
	"testing"

	"loopgate/state"
)

func TestCommandsFollowAMoveAndKeepTheirResults(t *testing.T) {
	for before, want := range map[string]string{
		`'/app/.git/hooks/pre-commit'`:          `'/my shop/.git/hooks/pre-commit'`,
		`/app/.venv/bin/pytest --rootdir=/app`:  `'/my shop'/.venv/bin/pytest --rootdir='/my shop'`,
		`sh "/app/check.sh"`:                    `sh "/my shop/check.sh"`,
		`pytest src/app/tests /apple /srv/app/`: `pytest src/app/tests /apple /srv/app/`,
	} {
		prepared := &state.Prepared{Project: state.Project{Checks: []state.Check{{Run: before}}}}
		baseline := &state.Checked{CheckRequest: state.CheckRequest{Check: state.Check{Run: before}, Tree: "start"}}
		run := state.Fold([]state.Entry{
			{Event: &state.Started{Checkout: "/app"}}, {Event: prepared}, {Event: baseline},
			{Event: &state.Opened{Location: state.Location{Checkout: "/my shop", GitDir: "/my shop/.git"}}},
		})
		check := run.Project.Checks[0]
		if check.Run != want || run.Checked(state.CheckRequest{Check: check, Tree: "start"}) != baseline {
			t.Errorf("%s became %s, or lost its baseline; want %s", before, check.Run, want)
		}
		if prepared.Project.Checks[0].Run != before {
			t.Errorf("the event of %s was changed", before)
		}
	}
}
