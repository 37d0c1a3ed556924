package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"loopgate/state"
)

const defaultStartTimeout = time.Minute

// stack is the services and, last, the application.
type stack struct {
	spec    Spec
	servers []*server
	// unanswered is set once a request has got no answer.
	unanswered atomic.Bool
}

// outage is a server that is not there to be probed.
type outage struct {
	why string
	log []string
}

func newStack(ctx context.Context, spec Spec) (*stack, error) {
	app, shared := spec.App, &sharedLog{to: cmp.Or(spec.Log, io.Discard), labelled: len(spec.App.Services) > 0}
	own := state.Service{Name: state.AppName, Start: app.Start, Dir: app.Dir, Port: app.Port, Ready: app.Ready}
	s := &stack{spec: spec}
	for _, service := range append(slices.Clone(app.Services), own) {
		s.servers = append(s.servers, &server{Service: service, picked: service.Port == 0, log: &tail{}, shared: shared})
	}
	return s, assignPorts(ctx, s.servers)
}

func (s *stack) application() *server { return s.servers[len(s.servers)-1] }

func (s *stack) env() []string {
	direct := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if direct != "*" {
		direct = strings.TrimPrefix(direct+",localhost,127.0.0.1,::1", ",")
	}
	env := slices.Concat(s.spec.Env, []string{"CI=1", "NO_COLOR=1", "BROWSER=none", "no_proxy=" + direct, "NO_PROXY=" + direct})
	for _, server := range s.servers {
		env = append(env, fmt.Sprintf("%s=%d", server.PortVariable(), server.Port))
	}
	return env
}

// start returns nil once every server answers.
func (s *stack) start(ctx context.Context) *outage {
	limit := cmp.Or(time.Duration(s.spec.App.Timeout), defaultStartTimeout)
	for _, server := range s.servers {
		server.launch(ctx, s.spec, s.env())
		if down := server.await(ctx, limit); down != nil {
			return down
		}
	}
	return nil
}

// firstEnded reports the first server that has ended by itself.
func (s *stack) firstEnded() *outage {
	for _, server := range s.servers {
		// A server that has closed its port or dropped a request may be about to exit, so give it a moment.
		if s.unanswered.Load() || !listening(server.Port) {
			select {
			case <-server.ended:
			case <-time.After(time.Second):
			}
		}
		if down := server.outageIfEnded("while it was probed"); down != nil {
			return down
		}
	}
	return nil
}

// stop ends the servers. A port that answers even then was never theirs.
func (s *stack) stop() error {
	errs := make([]error, len(s.servers))
	var stopping sync.WaitGroup
	for i, server := range s.servers {
		if server.ended == nil {
			continue
		}
		stopping.Go(func() {
			server.stop()
			<-server.ended
			if !becomesFree(context.Background(), server.Port) {
				errs[i] = unavailable(fmt.Sprintf("port %d still answers after %s was stopped, so another program has it: stop that program",
					server.Port, server.title()))
			}
		})
	}
	stopping.Wait()
	return errors.Join(errs...)
}

// loggedErrors are the errors that the running servers have logged.
func (s *stack) loggedErrors() []string {
	var lines []string
	for _, server := range s.servers {
		lines = append(lines, server.log.errors()...)
	}
	return lines
}
