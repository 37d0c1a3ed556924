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
	// Shots is the folder for screenshots. Without one, none is taken.
	Shots string
	// Log gets the servers' output.
	Log io.Writer
	// Timeout is for the whole. Zero is no limit.
	Timeout time.Duration
}

// Result reads like a test runner's. Its outcome is broken when a probe is itself
// at fault, and empty when none could run.
type Result struct {
	state.Digest
	// Sightings name their screenshots by base names in Shots.
	Sightings []state.ProbeResult
	// Unavailable says what to install or set, when some probes were skipped.
	Unavailable string
}

var defaultViewports = []string{"1280x800", "390x844"}

// look is one probe in one viewport, and what came of it.
type look struct {
	state.ProbeResult
	probe state.Probe
	// shot is the name that its screenshot gets.
	shot    string
	skipped bool
	// unsound is set when no application could satisfy the probe as it is written.
	unsound bool
	// serverFault is set when the servers' logs may tell the cause.
	serverFault bool
}

func (l *look) name() string {
	if l.Viewport == "" {
		return l.Probe
	}
	return l.Probe + state.NameSeparator + l.Viewport
}

func (l *look) fail(format string, args ...any) {
	l.Problems = append(l.Problems, brief(fmt.Sprintf(format, args...), maxLine))
}

// plan gives each probe's looks, under a name that no other probe has.
func plan(probes []state.Probe) [][]*look {
	var groups [][]*look
	var names []string
	for i, probe := range probes {
		name := probe.Title()
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("%s (%d)", probe.Title(), n)
		}
		names = append(names, name)
		viewports := probe.Viewports
		if probe.Path == "" {
			viewports = []string{""}
		} else if len(viewports) == 0 {
			viewports = defaultViewports
		}
		var group []*look
		for _, viewport := range viewports {
			group = append(group, &look{
				ProbeResult: state.ProbeResult{Probe: name, Viewport: viewport, URL: probe.Path + probe.Request},
				probe:       probe, shot: fmt.Sprintf("%d-%s-%s.png", i+1, slug(name), viewport),
			})
		}
		groups = append(groups, group)
	}
	return groups
}

// session is one start of the application.
type session struct {
	spec        Spec
	groups      [][]*look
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
	if taken, ok := errors.AsType[unavailable](err); ok {
		s.giveUp(string(taken))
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

func (s *session) looks() []*look { return slices.Concat(s.groups...) }

// giveUp voids what was seen so far.
func (s *session) giveUp(why string) {
	s.unavailable, s.down = why, nil
	for _, look := range s.looks() {
		look.skipped = true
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
	if s.down = s.app.start(ctx); s.down == nil {
		err = s.probeAll(ctx)
		s.down = s.app.died()
	}
	return errors.Join(err, s.app.stop())
}

// validate lets nothing run while a probe is malformed.
func (s *session) validate() bool {
	valid := true
	for _, look := range s.looks() {
		if err := look.probe.Validate(); err != nil {
			look.fail("%v (%s)", err, state.HintOf(err))
			look.unsound, valid = true, false
		}
	}
	for _, look := range s.looks() {
		look.skipped = !valid && !look.unsound
	}
	return valid
}

func (s *session) probeAll(ctx context.Context) error {
	for _, group := range s.groups {
		errs := make([]error, len(group))
		var viewports sync.WaitGroup
		for i, look := range group {
			viewports.Go(func() { errs[i] = s.take(ctx, look) })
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

func (s *session) take(ctx context.Context, look *look) (err error) {
	if look.Viewport == "" {
		s.app.request(ctx, look)
	} else {
		err = s.page(look)
	}
	if ctx.Err() != nil {
		look.Problems = []string{context.Cause(ctx).Error()}
		return nil
	}
	return err
}
