package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/state"
)

const (
	// slowServer allows for a dev server's first compile of a route.
	slowServer = time.Minute
	maxBody    = 16 << 20
	maxExcerpt = 160
)

// client reaches this server and nothing else, so no proxy and no redirect leads away from it.
func (s *server) client(follow bool) *http.Client {
	const maxRedirects = 10
	return &http.Client{
		Timeout: slowServer,
		Transport: &http.Transport{
			DisableKeepAlives: true,
			DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, s.Port) },
		},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if !follow || next.URL.Port() != strconv.Itoa(s.Port) || len(earlier) > maxRedirects {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// request runs an HTTP probe.
func (s *stack) request(ctx context.Context, run *probeRun) {
	probe := run.probe
	method, path := probe.Target()
	run.URL = method + " " + path
	status, body, err := s.application().send(ctx, probe)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		run.serverFault = true
		s.unanswered.Store(true)
		run.fail("%s got no answer: %v", run.URL, err)
		return
	}
	excerpt := truncate(strings.ToValidUTF8(body[:min(len(body), 8*maxExcerpt)], "?"), maxExcerpt)
	run.Steps = []string{run.URL, strings.TrimSpace(fmt.Sprintf("got %d %s", status, excerpt))}
	run.serverFault = status >= http.StatusInternalServerError
	switch {
	case probe.Status != 0 && status != probe.Status:
		run.fail("%s: expected status %d, %s", run.URL, probe.Status, run.Steps[1])
	case probe.Status == 0 && status >= http.StatusMultipleChoices:
		run.fail("%s: expected success, %s", run.URL, run.Steps[1])
	case !strings.Contains(body, probe.Contains):
		run.fail("%s: expected the body to contain %q, %s", run.URL, probe.Contains, run.Steps[1])
	case probe.JSON == "":
	case !gjson.Valid(body):
		run.fail("%s: expected JSON, %s", run.URL, run.Steps[1])
	default:
		for _, difference := range differences("", gjson.Parse(probe.JSON), gjson.Parse(body)) {
			run.fail("%s: %s", run.URL, difference)
		}
	}
}

func (s *server) send(ctx context.Context, probe state.Probe) (status int, body string, err error) {
	method, path := probe.Target()
	request, err := http.NewRequestWithContext(ctx, method, s.origin()+strings.ReplaceAll(path, " ", "%20"), strings.NewReader(probe.Body))
	if err != nil {
		return 0, "", err
	}
	for _, header := range probe.Headers {
		name, value, _ := strings.Cut(header, ":")
		request.Header.Add(name, strings.TrimSpace(value))
	}
	request.Host = request.Header.Get("Host")
	if request.Header.Get("Content-Type") == "" && gjson.Valid(probe.Body) {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := s.client(probe.Status/100 != 3).Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxBody))
	return response.StatusCode, string(content), err
}
