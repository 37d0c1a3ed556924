// Package probe is the runtime gate: it starts the real application and looks
// at it over HTTP and in a browser.
package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"loopgate/adapters/sandbox"
	"loopgate/state"
)

// Spec is an application and what to ask of it.
type Spec struct {
	Dir string
	// Env, Wrap and Sandbox apply to the application and its services, not to the browser.
	Env, Wrap []string
	Sandbox   sandbox.Rules
	// Withheld names the variables that none of them gets.
	Withheld []string
	App      state.App
	Probes   []state.Probe
	// Screenshots is the folder for screenshots. Without one, none is taken.
	Screenshots string
	// Log gets the servers' output.
	Log io.Writer
	// Timeout covers starting the application and all the probes. Zero is no limit.
	Timeout time.Duration
}

// Result reads like a test runner's. Its outcome is broken when a probe is itself
// at fault, and empty when none could run.
type Result struct {
	state.Digest
	// Probes has a result for each probe and viewport. They name their screenshots by base names in Spec.Screenshots.
	Probes []state.ProbeResult
	// Unavailable says what to install or set, when some probes were skipped.
	Unavailable string
}

// session is one start of the application.
type session struct {
	spec        Spec
	groups      [][]*probeRun
	app         *stack
	browser     *browser
	unavailable string
	// down says why the application is not running.
	down *outage
}

// Run starts the application, takes the probes in their order, and ends all that it started.
// The error is set only when ctx ended or a file could not be written.
func Run(ctx context.Context, spec Spec) (Result, error) {
	s := &session{spec: spec, groups: plan(spec.Probes)}
	limited := ctx
	if spec.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeoutCause(ctx, spec.Timeout, fmt.Errorf("timed out after %s", state.Duration(spec.Timeout)))
		defer cancel()
	}
	err := s.run(limited)
	if why, ok := errors.AsType[unavailable](err); ok {
		s.giveUp(string(why))
		err = nil
	}
	if err = errors.Join(ctx.Err(), err); err != nil {
		return Result{}, err
	}
	return s.result(limited.Err() != nil), nil
}

// unavailable is something that this machine or the settings lack. It is no fault of the code.
type unavailable string

func (u unavailable) Error() string { return string(u) }

func (s *session) runs() []*probeRun { return slices.Concat(s.groups...) }

// giveUp marks every probe as skipped, including those that have run.
func (s *session) giveUp(why string) {
	s.unavailable, s.down = why, nil
	for _, run := range s.runs() {
		run.skipped = true
	}
}

func (s *session) run(ctx context.Context) (err error) {
	switch {
	case len(s.groups) == 0 || !s.validate():
		return nil
	case s.spec.App.Start == "":
		return unavailable(`no command starts the app: set start under [app] in loopgate.toml, such as start = "npm run dev -- --port $PORT"`)
	}
	if s.app, err = newStack(ctx, s.spec); err != nil {
		return err
	}
	if slices.ContainsFunc(s.spec.Probes, func(probe state.Probe) bool { return probe.Path != "" }) {
		s.browser = startBrowser(ctx, s.spec)
		defer s.browser.close()
	}
	s.down = s.app.start(ctx)
	if s.down == nil {
		err = s.probeAll(ctx)
		s.down = s.app.firstEnded()
	}
	return errors.Join(err, s.app.stop())
}

// validate fails the malformed probes. If there are any, it skips all the others and reports false.
func (s *session) validate() bool {
	valid := true
	for _, run := range s.runs() {
		if err := run.probe.Validate(); err != nil {
			run.fail("%v (%s)", err, state.HintOf(err))
			run.invalid, valid = true, false
		}
	}
	for _, run := range s.runs() {
		run.skipped = !valid && !run.invalid
	}
	return valid
}

func (s *session) probeAll(ctx context.Context) error {
	for _, group := range s.groups {
		errs := make([]error, len(group))
		var viewports sync.WaitGroup
		for i, run := range group {
			viewports.Go(func() { errs[i] = s.runProbe(ctx, run) })
		}
		viewports.Wait()
		for i, err := range errs {
			if why, ok := errors.AsType[unavailable](err); ok {
				s.unavailable, group[i].skipped = string(why), true
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) runProbe(ctx context.Context, run *probeRun) (err error) {
	if run.Viewport == "" {
		s.app.request(ctx, run)
	} else {
		err = s.page(run)
	}
	if ctx.Err() != nil {
		run.Problems = []string{context.Cause(ctx).Error()}
		return nil
	}
	return err
}
