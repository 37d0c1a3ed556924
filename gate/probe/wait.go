package probe

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/chromedp"

	"loopgate/state"
)

//go:embed page.js
var pageScript string

const (
	// These are how long the network must be idle: after the page opens, after an action, and at the end.
	idleAfterOpen   = 250 * time.Millisecond
	idleAfterAction = 60 * time.Millisecond
	idleAtEnd       = 400 * time.Millisecond
	// briefWait is for a page that has failed anyway, and for a layout that may only be in motion.
	briefWait = time.Second
	hungAfter = 20 * time.Second
	// streamAfter is how long a request for data may hold up a page on which no step waits.
	streamAfter = 2 * time.Second
	// busyWaits multiplies the wait of a step on a page that keeps loading.
	busyWaits = 6
)

var errHung = errors.New("the page stopped responding")

// unmet is what the page shows in place of what was waited for.
type unmet string

func (u unmet) Error() string { return string(u) }

// invalidProbe is a mistake in the probe.
type invalidProbe string

func (u invalidProbe) Error() string { return string(u) }

// queryResult is page.js's answer to a query.
type queryResult struct {
	// Unmet is empty when the query holds. Settled says that only the layout is wrong, or that waiting cannot help.
	Unmet   string `json:"unmet"`
	Settled bool   `json:"settled"`
	Unsound string `json:"unsound"`
	// Target describes the element to act on, and X and Y are where.
	Target string  `json:"target"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	// Done is set when a field took its value with no typing.
	Done bool `json:"done"`
}

// query runs one of page.js's queries.
func (t *tab) query(query string, step state.ProbeStep) (queryResult, error) {
	t.Lock()
	crashed := t.crashed
	t.Unlock()
	if crashed {
		return queryResult{}, fmt.Errorf("%w: it crashed", errHung)
	}
	ctx, cancel := context.WithTimeout(t.ctx, max(hungAfter, t.wait))
	defer cancel()
	argument, _ := json.Marshal(step)
	found, err := chromedp.Run(ctx, chromedp.Evaluate[queryResult](fmt.Sprintf("(%s)(%q, %s)", pageScript, query, argument), chromedp.EvalAwaitPromise))
	timedOut := ctx.Err() != nil && t.ctx.Err() == nil
	switch {
	case timedOut && t.idleFor(0) == 0:
		return queryResult{Unmet: "the page is still loading"}, nil // queries are held back while a document is fetched
	case ctx.Err() != nil:
		return found, errHung
	case err != nil:
		return queryResult{Unmet: "the page could not be read: " + err.Error()}, nil // as between two documents
	case found.Unsound != "":
		return found, invalidProbe(found.Unsound)
	}
	return found, nil
}

// await repeats a query until it holds, or it is time to give up.
func (t *tab) await(query string, step state.ProbeStep) (queryResult, error) {
	began := time.Now()
	for {
		found, err := t.query(query, step)
		if err != nil || found.Unmet == "" {
			return found, err
		}
		if t.hasWaitedEnough(time.Since(began), found.Settled) {
			return found, unmet(found.Unmet)
		}
		if !pause(t.ctx) {
			return found, errHung
		}
	}
}

// hasWaitedEnough counts only the time in which the page was not loading anything, up to an overall limit.
func (t *tab) hasWaitedEnough(waited time.Duration, settled bool) bool {
	limit, idle := t.wait, min(waited, t.idleFor(slowServer))
	switch {
	case settled:
		limit, idle = min(limit, briefWait), waited
	case t.hasFailed():
		limit, idle = min(limit, briefWait), t.idleFor(streamAfter)
	}
	keepsLoadingData := waited >= busyWaits*t.wait && t.idleFor(0) > 0
	return idle >= limit || keepsLoadingData || waited >= max(2*slowServer, t.wait)
}

// settle waits until the page's code has loaded and run, and the network has rested.
// A request for data holds it up for no longer than stream, and a page that never rests is taken as it is.
func (t *tab) settle(idle, stream time.Duration) {
	t.markActivity()
	began, loaded := time.Now(), time.Now()
	for time.Since(began) < slowServer && pause(t.ctx) {
		if t.idleFor(0) == 0 {
			loaded = time.Now()
		}
		if t.idleFor(stream) < idle && time.Since(loaded) < stream {
			continue
		}
		found, err := t.query("idle", state.ProbeStep{})
		atRest := found.Unmet == "" && t.idleFor(stream) >= idle
		if err != nil || atRest || time.Since(loaded) >= stream {
			return
		}
	}
}
