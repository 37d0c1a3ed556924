package report

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"loopgate/state"
)

// withCommas groups a number's digits in threes.
func withCommas(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// roundedTime gives a longer time with less precision.
func roundedTime(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return state.Duration(d.Round(time.Second)).String()
}

func minutesAndSeconds(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}

func shortID(object string) string { return fmt.Sprintf("%.12s", object) }

func indentedJSON(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
}
