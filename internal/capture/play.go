package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"loopgate/internal/terminal"
)

const (
	// pause is a person's wait before a key, and time enough for the syntax colours to arrive.
	pause = 400 * time.Millisecond

	enter, escape = "\r", "\x1b"

	// makerWords are first said in the maker's second round, which then goes on for longer than a pause.
	makerWords = "Writing shipping.go"
)

// The moments that the script treats specially.
const (
	maker   = "maker"
	verdict = "verdict"
)

// decisions names a moment by the title of the decision that waits.
var decisions = map[string]string{
	"● The planner asks": "question",
	"● The plan ":        "plan",
	"● Contradiction":    "contradiction",
	"● The gate":         "gate",
	"● Escape hatch":     "escape",
	"● Going back":       "regression",
	"● Verdict":          verdict,
}

// waitingDecision names the decision on the screen once it takes keys, and otherwise returns "".
func waitingDecision(screen string) string {
	if !strings.Contains(screen, "● YOU") || !strings.Contains(screen, " enter ") {
		return ""
	}
	for title, name := range decisions {
		if strings.Contains(screen, title) {
			return name
		}
	}
	return ""
}

// playToVerdict takes each recommended option until the verdict waits. It calls reached at each moment.
func playToVerdict(screen *terminal.Terminal, reached func(moment string) error) error {
	makerSeen := false
	for {
		var moment string
		err := screen.Until(func(text string) bool {
			moment = waitingDecision(text)
			if moment == "" && !makerSeen && strings.Contains(text, makerWords) {
				moment = maker
			}
			return moment != ""
		})
		if err != nil {
			return err
		}
		if err := reached(moment); err != nil {
			return err
		}
		switch moment {
		case verdict:
			return nil
		case maker:
			makerSeen = true
		default:
			if err := takeRecommended(screen, moment); err != nil {
				return err
			}
		}
	}
}

func takeRecommended(screen *terminal.Terminal, decision string) error {
	screen.Type(enter)
	return screen.Until(func(text string) bool { return waitingDecision(text) != decision })
}

// captureComment draws the verdict with a comment on a line of the diff.
func captureComment(screen *terminal.Terminal, file string) error {
	if err := playToVerdict(screen, func(string) error { return nil }); err != nil {
		return err
	}
	for _, keys := range []string{"/", "freeFrom = ", enter, escape, "c", "Should the threshold come from the shop's settings?", enter, "g"} {
		time.Sleep(pause)
		screen.Type(keys)
	}
	time.Sleep(pause)
	if err := screen.Await("1 comment to send"); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(screen.SVG()), 0o644)
}

// captureMoments plays the demo to its end, and writes each moment into a folder.
func captureMoments(screen *terminal.Terminal, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	times := map[string]int{}
	save := func(moment string) error {
		times[moment]++
		name := moment
		if times[moment] > 1 {
			name = fmt.Sprintf("%s-%d", moment, times[moment])
		}
		time.Sleep(pause)
		path := filepath.Join(dir, name)
		return errors.Join(
			os.WriteFile(path+".svg", []byte(screen.SVG()), 0o644),
			os.WriteFile(path+".txt", []byte(screen.Screen()+"\n"), 0o644),
		)
	}
	if err := playToVerdict(screen, save); err != nil {
		return err
	}
	if err := takeRecommended(screen, verdict); err != nil {
		return err
	}
	if err := screen.Await("PASS", "Summary"); err != nil {
		return err
	}
	return save("end")
}
