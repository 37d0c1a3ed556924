package agent

import (
	"net/http"
	"strings"
	"time"

	"loopgate/state/lazy"
)

var (
	resetClock = lazy.Regexp(`again at (?:(\w{3} \d\d?)(?:st|nd|rd|th)(, \d{4} ))?(\d\d?:\d\d [AP]M)`)
	resetDelay = lazy.Regexp(`(?i)(?:again|retry|resets?) (?:in|after) ((?:\d[\d.]* ?[a-z]+(?:,| and)? ?)+)`)
	delayPart  = lazy.Regexp(`(\d[\d.]*) ?(ms|milli|[dhms])`)
)

// resetIn reads from an error's message when to try again, or returns zero.
// A time of day is in now's zone, because the CLI that wrote it runs on this machine.
func resetIn(message string, now time.Time) time.Time {
	if match := resetClock().FindStringSubmatch(message); match != nil {
		return clockTime(match[1]+match[2], match[3], now)
	}
	if match := resetDelay().FindStringSubmatch(message); match != nil {
		if delay := spokenDuration(strings.ToLower(match[1])); delay > 0 {
			return now.Add(delay)
		}
	}
	return time.Time{}
}

// clockTime returns the end of the minute, since the message drops the seconds. With no day, the day is today.
func clockTime(day, clock string, now time.Time) time.Time {
	const dayLayout = "Jan 2, 2006 "
	if day == "" {
		day = now.Format(dayLayout)
	}
	at, err := time.ParseInLocation(dayLayout+"3:04 PM", day+clock, now.Location())
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute)
}

// spokenDuration reads "1h2m3.5s" and "2 days 4 hours" alike.
func spokenDuration(text string) (total time.Duration) {
	for _, part := range delayPart().FindAllStringSubmatch(text, -1) {
		amount, _ := time.ParseDuration(part[1] + strings.NewReplacer("milli", "ms", "d", "h").Replace(part[2]))
		if part[2] == "d" {
			amount *= 24
		}
		total += amount
	}
	return total
}

// retryAfter reads a Retry-After header, or returns zero.
func retryAfter(header string, now time.Time) time.Time {
	if delay, err := time.ParseDuration(header + "s"); err == nil && delay > 0 {
		return now.Add(delay)
	}
	at, _ := http.ParseTime(header)
	return at
}

func resetsAt(when time.Time) string { return "resets " + when.Local().Format("Mon 2 Jan 15:04 MST") }
