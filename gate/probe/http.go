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

// request takes an HTTP probe.
func (s *stack) request(ctx context.Context, look *look) {
	probe := look.probe
	method, path := probe.Target()
	look.URL = method + " " + path
	status, body, err := s.front().send(ctx, probe)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		look.serverFault = true
		s.unanswered.Store(true)
		look.fail("%s got no answer: %v", look.URL, err)
		return
	}
	excerpt := brief(strings.ToValidUTF8(body[:min(len(body), 8*maxExcerpt)], "?"), maxExcerpt)
	look.Steps = []string{look.URL, strings.TrimSpace(fmt.Sprintf("got %d %s", status, excerpt))}
	look.serverFault = status >= http.StatusInternalServerError
	switch {
	case probe.Status != 0 && status != probe.Status:
		look.fail("%s: expected status %d, %s", look.URL, probe.Status, look.Steps[1])
	case probe.Status == 0 && status >= http.StatusMultipleChoices:
		look.fail("%s: expected success, %s", look.URL, look.Steps[1])
	case !strings.Contains(body, probe.Contains):
		look.fail("%s: expected the body to contain %q, %s", look.URL, probe.Contains, look.Steps[1])
	case probe.JSON == "":
	case !gjson.Valid(body):
		look.fail("%s: expected JSON, %s", look.URL, look.Steps[1])
	default:
		for _, difference := range differences("", gjson.Parse(probe.JSON), gjson.Parse(body)) {
			look.fail("%s: %s", look.URL, difference)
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

// differences lists where got departs from want. An object may have more fields than are wanted;
// a list may not have more items. A key that is no field is tried as a path, such as users.0.name.
func differences(at string, want, got gjson.Result) []string {
	var found []string
	switch {
	case want.IsObject() && (got.IsObject() || got.IsArray() && len(want.Map()) > 0):
		fields := got.Map()
		want.ForEach(func(key, value gjson.Result) bool {
			field, direct := fields[key.Str]
			if !direct {
				field = got.Get(key.Str)
			}
			found = append(found, differences(at+"."+key.Str, value, field)...)
			return true
		})
	case want.IsArray() && got.IsArray() && len(want.Array()) == len(got.Array()):
		items := got.Array()
		for i, item := range want.Array() {
			found = append(found, differences(fmt.Sprint(at, ".", i), item, items[i])...)
		}
	case !got.Exists():
		found = []string{fmt.Sprintf("expected json%s to be %s, but it is missing", at, brief(want.Raw, maxExcerpt))}
	case want.Type != got.Type || want.Type == gjson.JSON || want.Str != got.Str || want.Num != got.Num || want.Int() != got.Int():
		found = []string{fmt.Sprintf("expected json%s to be %s, got %s", at, brief(want.Raw, maxExcerpt), brief(got.Raw, maxExcerpt))}
	}
	return found
}
