package agent

import (
	"testing"
	"time"

	"loopgate/state"
)

func TestResetTimeIsReadFromTheMessage(t *testing.T) {
	zone := time.FixedZone("east", 8*3600)
	now := time.Date(2030, 3, 1, 9, 0, 0, 0, zone)
	for message, want := range map[string]time.Time{
		"or try again at 1:45 PM.":                 time.Date(2030, 3, 1, 13, 46, 0, 0, zone),
		"try again at Mar 3rd, 2030 12:13 AM.":     time.Date(2030, 3, 3, 0, 14, 0, 0, zone),
		"Try again in 2 days 4 hours and 1 minute": now.Add(52*time.Hour + time.Minute),
		"will reset after 2h30m5s.":                now.Add(150*time.Minute + 5*time.Second),
		"Please retry in 1.5s":                     now.Add(1500 * time.Millisecond),
		"try again in 250ms. See":                  now.Add(250 * time.Millisecond),
		"try again later":                          {},
		"try again at 77:00 PM":                    {},
	} {
		if got := resetIn(message, now); !got.Equal(want) {
			t.Errorf("%q: got %v, want %v", message, got, want)
		}
	}
}

func TestDeniedCommandIsFoundInAScript(t *testing.T) {
	for script, want := range map[string]string{
		"cd a && X=1 npm  install b":    "npm install",
		"/usr/bin/git 'push' | cat":     "git push",
		`bash -c "true; sudo rm x"`:     "sudo",
		"echo $(psql -c x)":             "psql",
		"npm init; echo 'git push'":     "",
		"cat <<E\nnpm install\nE":       "",
		"X=1":                           "",
		"git push 'with a broken quote": "git push",
	} {
		if got := deniedIn(script, state.Allow{}); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
