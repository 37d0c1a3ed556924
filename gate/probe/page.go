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

// page runs a page probe in one viewport.
func (s *session) page(run *probeRun) error {
	<-s.browser.started
	if s.browser.err != nil {
		return s.browser.err
	}
	fresh := *run
	for visit := 1; ; visit++ {
		rebuilt, err := s.visit(run)
		if s.browser.root.Err() != nil {
			return unavailable(fmt.Sprintf("the browser ended early (%s): try again, or set another browser under [app]", causeLine(s.browser.log.excerpt())))
		}
		// A dev server that rebuilt its modules during the visit may have caused the problems.
		worthRetrying := rebuilt && len(run.Problems) > 0
		if err != nil || !worthRetrying || visit == maxVisits {
			return err
		}
		*run = fresh
	}
}

func (s *session) visit(run *probeRun) (rebuilt bool, err error) {
	w := &watch{noise: slices.Concat(s.spec.App.Ignore, run.probe.Ignore), status: run.probe.Status, requests: map[network.RequestID]*request{}}
	ctx, closeTab := chromedp.NewContext(s.browser.root, chromedp.WithNewBrowserContext(), chromedp.WithListener(w.event))
	defer closeTab()
	w.accept = func() {
		_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	}
	t := &tab{ctx: ctx, watch: w, wait: cmp.Or(time.Duration(s.spec.App.Wait), defaultWait)}
	if err := t.resize(run.Viewport); err != nil {
		return false, unavailable(fmt.Sprintf("the browser opened no page (%v): set another browser under [app]", err))
	}
	run.URL = s.app.application().origin() + run.probe.Path
	failure := t.runSteps(run)
	if !errors.Is(failure, errHung) {
		err = t.screenshot(run, s.spec.Screenshots)
	}
	w.Lock()
	defer w.Unlock()
	run.Problems = w.problems()
	run.Console = slices.Clone(w.console)
	run.serverFault = w.serverFault
	if failure != nil {
		_, run.invalid = errors.AsType[invalidProbe](failure)
		run.fail("%v", failure)
		if open := w.unanswered(); len(open) > 0 {
			run.fail("no answer came to %s", words.List(open))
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

// runSteps opens the page and takes the steps, up to the first that fails.
func (t *tab) runSteps(run *probeRun) error {
	for i, step := range run.probe.Steps {
		if err := t.checkStep(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	run.Steps = []string{"open " + run.probe.Path}
	if err := t.open(run.URL); err != nil {
		return err
	}
	steps := run.probe.Steps
	if run.probe.Contains != "" {
		steps = append(slices.Clone(steps), state.ProbeStep{Expect: "body", Text: run.probe.Contains})
	}
	for i, step := range steps {
		run.Steps = append(run.Steps, step.String())
		if err := t.runStep(step); err != nil {
			_ = t.inspect() // for a cause to go with the failure
			return fmt.Errorf("step %d, %s: %w", i+1, step, err)
		}
	}
	// What a timer or a late answer sets off belongs to the visit too.
	t.settle(idleAtEnd, max(streamAfter, t.wait))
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
	t.settle(idleAfterOpen, streamAfter)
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
			t.addFault(fault{rank: flaw.rank, text: string(seen)})
			t.Unlock()
		} else if err != nil {
			return err
		}
	}
	return nil
}

// screenshot saves a picture of the page, and notes the address that the steps led to.
func (t *tab) screenshot(run *probeRun, folder string) error {
	if found, err := t.query("address", state.ProbeStep{}); err == nil && found.Target != "" {
		run.URL = found.Target
	}
	if folder == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(t.ctx, hungAfter)
	defer cancel()
	shot, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	if err != nil {
		return nil // the result shows that it has none
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	run.Screenshot = run.screenshotName
	return os.WriteFile(filepath.Join(folder, run.screenshotName), shot.Data, 0o600)
}
