package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"loopgate/state"
	"loopgate/state/words"
)

const (
	defaultWait = 5 * time.Second
	// maxVisits allows for a dev server that finds more dependencies to bundle on each load.
	maxVisits = 4
)

// tab is one visit to a page, with cookies and storage of its own.
type tab struct {
	ctx context.Context
	*watch
	// wait is how long a step waits on a page that is doing nothing.
	wait time.Duration
	// lastAction says what the latest click or key went to.
	lastAction string
}

// page takes a page probe in one viewport.
func (s *session) page(l *look) error {
	if <-s.browser.started; s.browser.err != nil {
		return s.browser.err
	}
	fresh := *l
	for visit := 1; ; visit++ {
		rebuilt, err := s.visit(l)
		if s.browser.root.Err() != nil {
			return unavailable(fmt.Sprintf("the browser ended early (%s): try again, or set another browser under [app]", cause(s.browser.log.telling())))
		}
		if err != nil || !rebuilt || len(l.Problems) == 0 || visit == maxVisits {
			return err
		}
		*l = fresh
	}
}

func (s *session) visit(l *look) (rebuilt bool, err error) {
	w := &watch{noise: slices.Concat(s.spec.App.Ignore, l.probe.Ignore), status: l.probe.Status, requests: map[network.RequestID]*request{}}
	ctx, closeTab := chromedp.NewContext(s.browser.root, chromedp.WithNewBrowserContext(), chromedp.WithListener(w.event))
	defer closeTab()
	w.accept = func() {
		_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	}
	t := &tab{ctx: ctx, watch: w, wait: cmp.Or(time.Duration(s.spec.App.Wait), defaultWait)}
	if err := t.resize(l.Viewport); err != nil {
		return false, unavailable(fmt.Sprintf("the browser opened no page (%v): set another browser under [app]", err))
	}
	l.URL = s.app.front().origin() + l.probe.Path
	failure := t.walk(l)
	if !errors.Is(failure, errHung) {
		err = t.photograph(l, s.spec.Shots)
	}
	w.Lock()
	defer w.Unlock()
	l.Problems, l.Console, l.serverFault = w.problems(), slices.Clone(w.console), w.serverFault
	if failure != nil {
		_, l.unsound = errors.AsType[unsound](failure)
		l.fail("%v", failure)
		if open := w.unanswered(); len(open) > 0 {
			l.fail("no answer came to %s", words.List(open))
		}
	}
	return w.rebuilt, err
}

func (t *tab) resize(viewport string) error {
	width, height, _ := state.ViewportSize(viewport)
	_, err := chromedp.Call(t.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(width), Height: int64(height), ScreenWidth: int64(width), ScreenHeight: int64(height), DeviceScaleFactor: 1,
	})
	if err == nil {
		_, err = chromedp.Call(t.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	return err
}

// walk opens the page and takes the steps, up to the first that fails.
func (t *tab) walk(l *look) error {
	for i, step := range l.probe.Steps {
		if err := t.vet(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	l.Steps = []string{"open " + l.probe.Path}
	if err := t.open(l.URL); err != nil {
		return err
	}
	steps := l.probe.Steps
	if l.probe.Contains != "" {
		steps = append(slices.Clone(steps), state.ProbeStep{Expect: "body", Text: l.probe.Contains})
	}
	for i, step := range steps {
		l.Steps = append(l.Steps, step.String())
		if err := t.take(step); err != nil {
			_ = t.inspect() // for a cause to go with the failure
			return fmt.Errorf("step %d, %s: %w", i+1, step, err)
		}
	}
	// What a timer or a late answer sets off belongs to the visit too.
	t.settle(lastCalm, max(streamAfter, t.wait))
	return t.inspect()
}

func (t *tab) open(address string) error {
	ctx, cancel := context.WithTimeout(t.ctx, 2*slowServer)
	defer cancel()
	opened, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: address})
	if err != nil {
		return fmt.Errorf("the page did not open: %w", errHung)
	}
	t.Lock()
	want, got := t.status, t.opened
	t.Unlock()
	if want != 0 && got != want {
		return fmt.Errorf("expected status %d, got %d", want, got)
	}
	if opened.ErrorText != "" {
		return errors.New("the page did not open: " + opened.ErrorText)
	}
	t.settle(firstCalm, streamAfter)
	return t.inspect()
}

// inspect looks for the faults that only the page's appearance shows.
func (t *tab) inspect() error {
	for _, flaw := range []struct {
		query string
		rank  rank
	}{{"blank", rankLayout}, {"overflow", rankLayout}, {"overlay", rankOverlay}} {
		_, err := t.await(flaw.query, state.ProbeStep{})
		if seen, ok := errors.AsType[unmet](err); ok {
			t.Lock()
			t.note(fault{rank: flaw.rank, text: string(seen)})
			t.Unlock()
		} else if err != nil {
			return err
		}
	}
	return nil
}

// photograph also notes the address that the steps led to.
func (t *tab) photograph(l *look, folder string) error {
	if found, err := t.ask("address", state.ProbeStep{}); err == nil && found.Target != "" {
		l.URL = found.Target
	}
	if folder == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(t.ctx, hungAfter)
	defer cancel()
	shot, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	if err != nil {
		return nil // the sighting shows that it has none
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	l.Screenshot = l.shot
	return os.WriteFile(filepath.Join(folder, l.shot), shot.Data, 0o600)
}
