package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// server is the application or one of its services.
type server struct {
	state.Service
	// picked is set when loopgate chose the port.
	picked bool
	log    *tail
	shared *sharedLog
	stop   context.CancelFunc
	// ended is closed when no process of it is left. Then exitReason says how it ended, unless it was stopped.
	ended      chan struct{}
	exitReason string
}

func (s *server) title() string {
	if s.Name == state.AppName {
		return "the app"
	}
	return "the service " + s.Name
}

func (s *server) origin() string { return fmt.Sprintf("http://localhost:%d", s.Port) }

func (s *server) launch(ctx context.Context, spec Spec, env []string) {
	ctx, s.stop = context.WithCancel(ctx)
	s.ended = make(chan struct{})
	go func() {
		defer close(s.ended)
		// Many dev servers end when their input does, so it stays open.
		input, held := io.Pipe()
		defer held.Close()
		output := io.MultiWriter(s.log, s.shared.writer(s.Name))
		exit, err := proc.Run(ctx, proc.Spec{
			Argv: slices.Concat(spec.Wrap, []string{"sh", "-c", s.Start}), Dir: filepath.Join(spec.Dir, s.Dir),
			Env: append(env, fmt.Sprint("PORT=", s.Port)), Stdin: input, Stdout: output, Stderr: output,
			Withheld: spec.Withheld, Sandbox: spec.Sandbox,
		})
		if err == nil {
			s.exitReason = fmt.Sprint("exited with status ", exit.Code)
		} else if ctx.Err() == nil {
			s.exitReason = "failed"
			fmt.Fprintln(output, err)
		}
	}()
}

// outageIfEnded is nil while the server runs.
func (s *server) outageIfEnded(when string) *outage {
	select {
	case <-s.ended:
		if s.exitReason != "" {
			return s.outage(s.exitReason + " " + when)
		}
	default:
	}
	return nil
}

func (s *server) outage(what string) *outage {
	return &outage{why: s.title() + " " + what, log: s.log.excerpt()}
}

// await returns nil once the server answers.
func (s *server) await(ctx context.Context, limit time.Duration) *outage {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("waited %s", state.Duration(limit)))
	defer cancel()
	notReady := errNotListening
	for {
		latest := s.checkReady(ctx)
		if down := s.outageIfEnded("before it answered"); down != nil {
			return down
		}
		if latest == nil {
			return nil
		}
		if ctx.Err() == nil {
			notReady = latest
		}
		if !pause(ctx) {
			return s.outage(fmt.Sprintf("%v (%v)", notReady, context.Cause(ctx)))
		}
	}
}

var errNotListening = errors.New("never listened on $PORT")

// checkReady says why the server is not ready yet, or returns nil. A service with no ready path need not speak HTTP.
func (s *server) checkReady(ctx context.Context) error {
	if s.Ready == "" && s.Name != state.AppName {
		if !listening(s.Port) {
			return errNotListening
		}
		return nil
	}
	path, client := cmp.Or(s.Ready, "/"), s.client(false)
	if s.Ready == "" {
		client.Timeout = 2 * time.Second
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.origin()+path, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	switch {
	case err == nil:
		_ = response.Body.Close()
	case !listening(s.Port):
		return errNotListening
	case os.IsTimeout(err) && ctx.Err() == nil:
		return nil // it took the request, and is compiling a page that no probe may want
	default:
		return errors.New("gave no answer to GET " + path)
	}
	status := response.StatusCode
	readyPathFails := s.Ready != "" && status >= http.StatusBadRequest
	if readyPathFails || status == http.StatusServiceUnavailable {
		return fmt.Errorf("kept answering GET %s with %d", path, status)
	}
	return nil
}
