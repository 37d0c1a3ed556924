package probe

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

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
	// lastActivity is when the network or the probe last did something.
	lastActivity time.Time
	// rebuilt is set when the dev server replaced its modules under the page.
	rebuilt, serverFault, crashed bool
	// opened is the status of the first document.
	opened int
}

// addFault records a fault unless it is known noise, or was seen before.
func (w *watch) addFault(f fault) {
	isNoise := slices.ContainsFunc(w.noise, func(noise string) bool { return strings.Contains(f.text, noise) })
	f.text = truncate(f.text, maxLine)
	repeated := slices.ContainsFunc(w.faults, func(seen fault) bool { return seen.text == f.text })
	if !isNoise && !repeated && len(w.faults) < maxRecorded {
		w.faults = append(w.faults, f)
	}
}

func (w *watch) print(level, text string) {
	w.console = append(w.console, truncate(level+": "+text, maxLine))
	w.console = w.console[max(len(w.console)-maxRecorded, 0):]
}

func (w *watch) event(event any) {
	w.Lock()
	defer w.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		text := describeException(e.ExceptionDetails)
		w.print("error", text)
		w.addFault(fault{rankException, text, e.ExceptionDetails.ExceptionID})
	case *runtime.EventExceptionRevoked:
		w.faults = slices.DeleteFunc(w.faults, func(f fault) bool { return f.rank == rankException && f.exception == e.ExceptionID })
	case *runtime.EventConsoleAPICalled:
		w.logged(string(e.Type), formatConsole(e.Args))
	case *log.EventEntryAdded:
		// A request's own events describe its failure better.
		entry := e.Entry
		aboutRequest := entry.Source == "network" && entry.NetworkRequestID != ""
		if !aboutRequest {
			w.logged(string(entry.Level), entry.Text+moduleOf(entry.URL))
		}
	case *page.EventJavascriptDialogOpening:
		w.print("dialog", e.Message)
		go w.accept()
	case *page.EventFrameNavigated:
		w.forgetRequests(e.Frame)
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
		w.addFault(fault{rank: rankConsole, text: "console error: " + text})
	}
	if slices.Contains([]string{"error", "warning", "log", "info"}, level) {
		w.print(level, text)
	}
}

// hasFailed reports whether the page has failed already, whatever it goes on to show.
func (w *watch) hasFailed() bool {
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
