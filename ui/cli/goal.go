package cli

import (
	"io"
	"os"
	"strings"

	"loopgate/state"
	"loopgate/state/config"
)

// maxGoal is far above any real task card, and keeps a file named by mistake from being sent to an agent.
const maxGoal = 1 << 20

const longGoalHint = "keep the task short, and point to long material in the repository"

// readGoal joins the arguments and the task card. With neither, the goal is to make the gate pass.
func readGoal(args []string, file, gate string) (string, error) {
	goal := strings.Join(args, " ")
	if file != "" {
		card, err := readCard(file)
		if err != nil {
			return "", err
		}
		goal += "\n\n" + card
	}
	goal = strings.TrimSpace(goal)
	switch {
	case len(goal) > maxGoal:
		return "", state.Hinted(longGoalHint, "the goal is above the limit of 1 MiB")
	case goal != "":
		return strings.ToValidUTF8(goal, "\uFFFD"), nil
	case gate != "":
		return "Make `" + gate + "` pass", nil
	}
	return "", state.Hinted(`say what should change: loopgate run "your goal", or --file task.md`, "there is no goal")
}

func readCard(file string) (string, error) {
	source := os.Stdin
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return "", state.Hinted("give --file the path of a text file", "%w", err)
		}
		defer opened.Close()
		source = opened
	}
	raw, err := io.ReadAll(io.LimitReader(source, maxGoal+1))
	if err != nil {
		return "", unreadableCard(err)
	}
	if len(raw) > maxGoal {
		return "", state.Hinted(longGoalHint, "%s is larger than 1 MiB", file)
	}
	card, err := config.Text(raw)
	if err != nil {
		return "", unreadableCard(err)
	}
	if strings.TrimSpace(card) == "" {
		return "", state.Hinted("write the goal in it", "%s is empty, so there is no goal", file)
	}
	return card, nil
}

func unreadableCard(err error) error {
	return state.Hinted("give --file a text file, saved as UTF-8", "the task cannot be read: %w", err)
}
