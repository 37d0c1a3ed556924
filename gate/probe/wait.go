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
	// The calms are how long the network must rest: after the page opens, after an action, and at the end.
	firstCalm  = 250 * time.Millisecond
	actionCalm = 60 * time.Millisecond
	lastCalm   = 400 * time.Millisecond
	// briefWait is for a page that has failed anyway, and for a layout that may only be in motion.
	briefWait = time.Second
	hungAfter = 20 * time.Second
	// streamAfter is how long a request for data may hold up a page on which no step waits.
	streamAfter = 2 * time.Second
	// busyWaits is how many times its wait a step allows a page that keeps loading.
	busyWaits = 6
)

var errHung = errors.New("the page stopped responding")

// unmet is what the page shows in place of what was waited for.
type unmet string

func (u unmet) Error() string { return string(u) }

// unsound is a mistake in the probe.
type unsound string

func (u unsound) Error() string { return string(u) }

// finding is page.js's answer to a query.
type finding struct {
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

// ask runs one of page.js's queries.
func (t *tab) ask(query string, step state.ProbeStep) (finding, error) {
	t.Lock()
	crashed := t.crashed
	t.Unlock()
	if crashed {
		return finding{}, fmt.Errorf("%w: it crashed", errHung)
	}
	ctx, cancel := context.WithTimeout(t.ctx, max(hungAfter, t.wait))
	defer cancel()
	argument, _ := json.Marshal(step)
	found, err := chromedp.Run(ctx, chromedp.Evaluate[finding](fmt.Sprintf("(%s)(%q, %s)", pageScript, query, argument), chromedp.EvalAwaitPromise))
	switch {
	case ctx.Err() != nil && t.ctx.Err() == nil && t.quiet(0) == 0:
		return finding{Unmet: "the page is still loading"}, nil // queries are held back while a document is fetched
	case ctx.Err() != nil:
		return found, errHung
	case err != nil:
		return finding{Unmet: "the page could not be read: " + err.Error()}, nil // as between two documents
	case found.Unsound != "":
		return found, unsound(found.Unsound)
	}
	return found, nil
}

// await asks until the query holds. Its patience runs only while the page is not loading anything.
func (t *tab) await(query string, step state.ProbeStep) (finding, error) {
	for began := time.Now(); ; {
		found, err := t.ask(query, step)
		if err != nil || found.Unmet == "" {
			return found, err
		}
		patience, waited := t.wait, time.Since(began)
		idle := min(waited, t.quiet(slowServer))
		switch {
		case found.Settled:
			patience, idle = min(patience, briefWait), waited
		case t.doomed():
			patience, idle = min(patience, briefWait), t.quiet(streamAfter)
		}
		if idle >= patience || waited >= busyWaits*t.wait && t.quiet(0) > 0 || waited >= max(2*slowServer, t.wait) {
			return found, unmet(found.Unmet)
		}
		if !pause(t.ctx) {
			return found, errHung
		}
	}
}

// settle waits until the page's code has loaded and run, and the network has rested.
// A request for data holds it up for no longer than stream, and a page that never rests is taken as it is.
func (t *tab) settle(calm, stream time.Duration) {
	t.stir()
	for began, loaded := time.Now(), time.Now(); time.Since(began) < slowServer && pause(t.ctx); {
		if t.quiet(0) == 0 {
			loaded = time.Now()
		}
		if t.quiet(stream) < calm && time.Since(loaded) < stream {
			continue
		}
		found, err := t.ask("idle", state.ProbeStep{})
		if err != nil || found.Unmet == "" && t.quiet(stream) >= calm || time.Since(loaded) >= stream {
			return
		}
	}
}
