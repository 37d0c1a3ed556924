package probe

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// rank orders a page's faults from cause to symptom.
type rank int

const (
	rankOverlay rank = iota
	rankRequest
	rankException
	rankConsole
	rankLayout
)

type fault struct {
	rank rank
	text string
	// exception lets a rejection that is handled late be taken back.
	exception int64
}

const maxRecorded = 100

// watch follows what a page does by itself.
type watch struct {
	sync.Mutex
	noise []string
	// status is the one that the page's own document is expected to have, if any.
	status int
	// accept answers a dialog, which would otherwise hold the page.
	accept func()

	faults   []fault
	console  []string
	requests map[network.RequestID]*request
	// stirred is when the network or the probe last did something.
	stirred time.Time
	// rebuilt is set when the dev server replaced its modules under the page.
	rebuilt, serverFault, crashed bool
	// opened is the status of the first document.
	opened int
}

type request struct {
	*network.EventRequestWillBeSent
	began    time.Time
	answered bool
}

// note records a fault unless it is known noise, or was seen before.
func (w *watch) note(f fault) {
	known := slices.ContainsFunc(w.noise, func(noise string) bool { return strings.Contains(f.text, noise) })
	f.text = brief(f.text, maxLine)
	if !known && len(w.faults) < maxRecorded && !slices.ContainsFunc(w.faults, func(seen fault) bool { return seen.text == f.text }) {
		w.faults = append(w.faults, f)
	}
}

func (w *watch) print(level, text string) {
	w.console = append(w.console, brief(level+": "+text, maxLine))
	w.console = w.console[max(len(w.console)-maxRecorded, 0):]
}

func (w *watch) event(event any) {
	w.Lock()
	defer w.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		text := describeException(e.ExceptionDetails)
		w.print("error", text)
		w.note(fault{rankException, text, e.ExceptionDetails.ExceptionID})
	case *runtime.EventExceptionRevoked:
		w.faults = slices.DeleteFunc(w.faults, func(f fault) bool { return f.rank == rankException && f.exception == e.ExceptionID })
	case *runtime.EventConsoleAPICalled:
		w.logged(string(e.Type), formatConsole(e.Args))
	case *log.EventEntryAdded:
		// A request's own events tell of its failure better.
		if entry := e.Entry; entry.Source != "network" || entry.NetworkRequestID == "" {
			w.logged(string(entry.Level), entry.Text+place(entry.URL))
		}
	case *page.EventJavascriptDialogOpening:
		w.print("dialog", e.Message)
		go w.accept()
	case *page.EventFrameNavigated:
		w.leave(e.Frame)
	case *inspector.EventTargetCrashed:
		w.crashed = true
	default:
		w.traffic(event)
	}
}

func (w *watch) logged(level, text string) {
	if level == "assert" {
		level = "error"
	}
	if level == "error" {
		w.note(fault{rank: rankConsole, text: "console error: " + text})
	}
	if level == "error" || level == "warning" || level == "log" || level == "info" {
		w.print(level, text)
	}
}

// leave forgets the requests of a document that is gone, for they may never be heard of again.
func (w *watch) leave(frame *cdp.Frame) {
	for id, r := range w.requests {
		if frame.ParentID == "" && r.LoaderID != frame.LoaderID {
			delete(w.requests, id)
		}
	}
}

func (w *watch) traffic(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		// A worker's script has no loader, and its end is told to the worker alone.
		if strings.HasPrefix(e.Request.URL, "http") && e.LoaderID != "" {
			w.requests[e.RequestID], w.stirred = &request{EventRequestWillBeSent: e, began: time.Now()}, time.Now()
		}
	case *network.EventResponseReceived:
		if r := w.requests[e.RequestID]; r != nil {
			w.answered(r, e.Response)
		}
	case *network.EventLoadingFinished:
		w.finish(e.RequestID)
	case *network.EventLoadingFailed:
		if r := w.finish(e.RequestID); r != nil && !e.Canceled && !r.answered {
			w.failed(r, e.ErrorText)
		}
	case *network.EventWebSocketFrameReceived:
		message := string(e.Response.PayloadData)
		w.rebuilt = w.rebuilt || strings.Contains(message, `"type":"full-reload"`) || strings.Contains(message, `"reloadPage"`)
	}
}

func (w *watch) finish(id network.RequestID) *request {
	r := w.requests[id]
	if r != nil {
		delete(w.requests, id)
		w.stirred = time.Now()
	}
	return r
}

func (w *watch) answered(r *request, response *network.Response) {
	status := int(response.Status)
	r.answered, w.stirred = true, time.Now()
	if r.Type == "Document" && w.opened == 0 {
		if w.opened = status; w.status != 0 {
			return
		}
	}
	if status >= http.StatusBadRequest {
		w.rebuilt = w.rebuilt || strings.HasPrefix(response.StatusText, "Outdated") // Vite's 504 for a dependency that it bundled again
		w.serverFault = w.serverFault || status >= http.StatusInternalServerError
		w.failed(r, fmt.Sprintf("%d %s", status, http.StatusText(status)))
	}
}

func (w *watch) failed(r *request, why string) {
	if !r.isIcon() {
		text := fmt.Sprintf("request failed: %s %s (%s)", r.Request.Method, r.Request.URL, why)
		w.print("error", text)
		w.note(fault{rank: rankRequest, text: text})
	}
}

// isIcon knows the browser's own request for the tab's picture.
func (r *request) isIcon() bool {
	address, err := url.Parse(r.Request.URL)
	if err != nil || r.Type != "Other" {
		return false
	}
	return strings.Contains(address.Path, "icon") || slices.Contains([]string{".ico", ".svg", ".png", ".gif", ".jpg", ".webp"}, path.Ext(address.Path))
}

func (w *watch) stir() {
	w.Lock()
	defer w.Unlock()
	w.stirred = time.Now()
}

// quiet is how long the page has been waiting for nothing. It is zero while a request
// is under way, unless that has been open for so long that it is a stream or a poll.
func (w *watch) quiet(stream time.Duration) time.Duration {
	w.Lock()
	defer w.Unlock()
	for _, r := range w.requests {
		code := r.Type == "Script" || r.Type == "Stylesheet" || r.Type == "Document" && !r.answered
		if r.Type != "EventSource" && r.Type != "Media" && (code || time.Since(r.began) < stream) {
			return 0
		}
	}
	return time.Since(w.stirred)
}

// unanswered lists the requests that have waited long, as one to a wrong host may.
func (w *watch) unanswered() []string {
	var open []string
	for _, r := range w.requests {
		if !r.answered && time.Since(r.began) >= streamAfter {
			open = append(open, r.Request.Method+" "+r.Request.URL)
		}
	}
	slices.Sort(open)
	return slices.Compact(open)
}

// doomed reports whether the page has failed already, whatever it goes on to show.
func (w *watch) doomed() bool {
	w.Lock()
	defer w.Unlock()
	return len(w.faults) > 0
}

// problems lists the faults, causes first.
func (w *watch) problems() []string {
	slices.SortStableFunc(w.faults, func(a, b fault) int { return cmp.Compare(a.rank, b.rank) })
	var texts []string
	for _, f := range w.faults {
		texts = append(texts, f.text)
	}
	return texts
}
