package probe

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

type request struct {
	*network.EventRequestWillBeSent
	began    time.Time
	answered bool
}

// holdsUpPage reports whether an open request is worth waiting for. Code always is, and data until it has been open for as long as stream.
func (r *request) holdsUpPage(stream time.Duration) bool {
	switch {
	case r.Type == "EventSource", r.Type == "Media":
		return false
	case r.Type == "Script", r.Type == "Stylesheet", r.Type == "Document" && !r.answered:
		return true
	}
	return time.Since(r.began) < stream
}

// isIcon recognises the browser's own request for the tab's icon.
func (r *request) isIcon() bool {
	address, err := url.Parse(r.Request.URL)
	if err != nil || r.Type != "Other" {
		return false
	}
	return strings.Contains(address.Path, "icon") || slices.Contains([]string{".ico", ".svg", ".png", ".gif", ".jpg", ".webp"}, path.Ext(address.Path))
}

// forgetRequests forgets the requests of a document that is gone, since no further event may come for them.
func (w *watch) forgetRequests(frame *cdp.Frame) {
	for id, r := range w.requests {
		if frame.ParentID == "" && r.LoaderID != frame.LoaderID {
			delete(w.requests, id)
		}
	}
}

func (w *watch) traffic(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		// A worker's script has no loader, and its end is reported only to the worker.
		if strings.HasPrefix(e.Request.URL, "http") && e.LoaderID != "" {
			w.requests[e.RequestID] = &request{EventRequestWillBeSent: e, began: time.Now()}
			w.lastActivity = time.Now()
		}
	case *network.EventResponseReceived:
		if r := w.requests[e.RequestID]; r != nil {
			w.answered(r, e.Response)
		}
	case *network.EventLoadingFinished:
		w.finish(e.RequestID)
	case *network.EventLoadingFailed:
		r := w.finish(e.RequestID)
		if r != nil && !e.Canceled && !r.answered {
			w.failed(r, e.ErrorText)
		}
	case *network.EventWebSocketFrameReceived:
		message := string(e.Response.PayloadData)
		if strings.Contains(message, `"type":"full-reload"`) || strings.Contains(message, `"reloadPage"`) {
			w.rebuilt = true
		}
	}
}

func (w *watch) finish(id network.RequestID) *request {
	r := w.requests[id]
	if r != nil {
		delete(w.requests, id)
		w.lastActivity = time.Now()
	}
	return r
}

func (w *watch) answered(r *request, response *network.Response) {
	status := int(response.Status)
	r.answered, w.lastActivity = true, time.Now()
	if r.Type == "Document" && w.opened == 0 {
		w.opened = status
		if w.status != 0 {
			return // open compares it with the expected status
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
		w.addFault(fault{rank: rankRequest, text: text})
	}
}

func (w *watch) markActivity() {
	w.Lock()
	defer w.Unlock()
	w.lastActivity = time.Now()
}

// idleFor is how long the page has been waiting for nothing. It is zero while a request
// is under way, unless that has been open for so long that it is a stream or a poll.
func (w *watch) idleFor(stream time.Duration) time.Duration {
	w.Lock()
	defer w.Unlock()
	for _, r := range w.requests {
		if r.holdsUpPage(stream) {
			return 0
		}
	}
	return time.Since(w.lastActivity)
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
