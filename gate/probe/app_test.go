package probe_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"loopgate/gate/probe"
	"loopgate/state"
)

const users = `probe = [{ name = "users", request = "GET /users" }]`

func TestRequests(t *testing.T) {
	spec := site(t, nil)
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:"+fmt.Sprint(freePort(t)))
	t.Setenv("NO_PROXY", "example.test")
	result := run(t, spec, `probe = [
{ name = "ok: text", request = "/users", status = 200, contains = "Ada" },
{ name = "ok: fields", request = "GET /users", json = '{"total": 2.0, "users": [{"admin": true}, {}], "a.b": null}' },
{ name = "ok: paths", request = "GET /users", json = '{"users.1.name": "Bo", "users.#": 2, "users": {"0": {"name": "Ada"}}}' },
{ name = "ok: body", request = "put /echo", headers = ["X-Key: 7"], body = "[1]", json = '{"method": "PUT", "body": "[1]", "type": "application/json", "key": "7"}' },
{ name = "ok: no proxy", request = "GET /echo", contains = "example.test,localhost,127.0.0.1" },
{ name = "ok: followed", request = "GET /moved", contains = "Ada" },
{ name = "ok: not followed", request = "GET /moved", status = 302 },
{ name = "ok: an error that is expected", request = "GET /none", status = 404 },
{ name = "error: expected success, got 404", request = "GET /none" },
{ name = "status: expected status 201, got 200", request = "GET /users", status = 201 },
{ name = 'text: to contain "Cy", got 200 {"users"', request = "GET /users", contains = "Cy" },
{ name = 'field: json.users.1.name to be "Cy", got "Bo"', request = "GET /users", json = '{"users": [{}, {"name": "Cy"}]}' },
{ name = 'type: json.total to be "2", got 2', request = "GET /users", json = '{"total": "2"}' },
{ name = "missing: json.next to be null, but it is missing", request = "GET /users", json = '{"next": null}' },
{ name = "length: json.users to be []", request = "GET /users", json = '{"users": []}' },
{ name = "html: expected JSON, got 200 <h1>", request = "GET /", json = '{}' },
{ name = "server: got 500", request = "GET /broken" },
]`)
	wantEach(t, result)
	want(t, result, state.Failed, "log: TypeError: orders is undefined", "9 failed, 8 passed")
}

func TestAServiceBehindAProxy(t *testing.T) {
	spec, log := site(t, nil), &strings.Builder{}
	spec.Log, spec.Wrap = log, []string{"env", "WRAPPED=yes"}
	spec.App.Services = []state.Service{{Name: "api", Start: "echo $WRAPPED; " + serve, Ready: "/warm"}}
	want(t, run(t, spec, `probe = [{ request = "/api/warm" }, { request = "/api/echo", json = '{"front": "false"}' }, { request = "/echo", json = '{"front": "true"}' }]`), state.Passed)
	if log.String() != "\n[api]\nyes\n" {
		t.Errorf("the log is %q", log)
	}
}

func TestAnAppThatIsDownFailsEveryProbe(t *testing.T) {
	for start, cause := range map[string]string{
		`echo starting; echo "Error: Cannot find module '$PWD/db.js'"; echo '    at load'; exit 1`: "the app exited with status 1 before it answered: Error: Cannot find module 'db.js'",
		"echo listening on 3000; sleep 60": "the app never listened on $PORT (waited 1s): listening on 3000",
		serve:                              "the app exited with status 3 while it was probed: fatal: out of orders",
	} {
		spec := site(t, nil)
		if spec.App.Start = start; strings.Contains(start, "sleep") {
			spec.App.Timeout = state.Duration(time.Second)
		}
		result := run(t, spec, `probe = [{ name = "home", path = "/" }, { name = "crash", request = "/crash" }]`)
		want(t, result, state.Failed, "3 failed", "log: "+strings.SplitN(cause, ": ", 2)[1])
		if first := result.Failures[0]; first != (state.Failure{Name: "home > 1280x800", Test: true, Text: cause}) {
			t.Errorf("got %+v, want %q", first, cause)
		}
	}
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func TestAStaleServerIsNotTheApp(t *testing.T) {
	spec := site(t, nil)
	stale := httptest.NewServer(routes())
	spec.App.Port = stale.Listener.Addr().(*net.TCPAddr).Port
	want(t, run(t, spec, users), state.Empty, fmt.Sprintf("port %d, which the app needs, is taken", spec.App.Port))
	stale.Close()
	want(t, run(t, spec, users), state.Passed)

	late := &http.Server{Addr: stale.Listener.Addr().String(), Handler: routes()}
	defer late.Close()
	spec.App.Start, spec.Log = "echo up; sleep 60", writerFunc(func() { go late.ListenAndServe() }) //nolint:errcheck // the probe fails if it does
	want(t, run(t, spec, users), state.Empty, "still answers after the app was stopped")
}

type writerFunc func()

func (f writerFunc) Write(data []byte) (int, error) {
	f()
	return len(data), nil
}

func TestWhatCannotRunIsUnavailable(t *testing.T) {
	spec := site(t, map[string]string{"bad-browser": "#!/bin/sh\necho 'error while loading libnss3.so'; exit 127"})
	for browser, advice := range map[string]string{"": "apt install chromium", "nowhere": `"nowhere" was not found`, "./bad-browser": "libnss3.so"} {
		if _, err := os.Stat("/Applications"); browser == "" && err == nil {
			continue // macOS has browsers that are not on PATH
		}
		spec.App.Browser = browser
		result := run(t, spec, `probe = [{ name = "home", path = "/" }, { name = "users", request = "/users" }]`)
		if !strings.Contains(result.Unavailable, advice) || !slices.Equal(result.Passed, []string{"users"}) || !slices.Equal(result.Skipped, []string{"home > 1280x800", "home > 390x844"}) {
			t.Errorf("%q: %+v", browser, result)
		}
	}
	spec.App.Start = ""
	want(t, run(t, spec, users), state.Empty, "set start under [app]")
}

func TestTheFingerprintFollowsTheCause(t *testing.T) {
	fingerprint := func(cause string) string {
		spec := site(t, nil)
		spec.App.Start = fmt.Sprintf(`echo "$(date +%%T) Error: %s in $PWD/a.js at http://localhost:$PORT/x after $$ms"; exit 1`, cause)
		return run(t, spec, users).Fingerprint
	}
	if first := fingerprint("got 3"); first != fingerprint("got 3") || first == fingerprint("got 4") {
		t.Error("want it alike for one cause only")
	}
}

func TestTheWholeIsBounded(t *testing.T) {
	spec := site(t, nil)
	spec.Timeout = time.Second
	result := run(t, spec, `probe = [{ request = "/hang" }, { request = "/users" }]`)
	if want(t, result, state.Failed, "1s", "2 failed"); !result.CutShort {
		t.Error("it is not marked as cut short")
	}
}

// hanging is a run that stays in the middle of a page probe, with a server that has children.
func hanging(dir string) probe.Spec {
	return probe.Spec{Dir: dir, App: state.App{Start: fmt.Sprintf("sh -c 'sleep 600; :' '%s' & %s '%[1]s' serve", dir, serve)}, Probes: []state.Probe{{Path: "/hang"}}}
}

func supervise() {
	dir, _ := os.Getwd()
	_, _ = probe.Run(context.Background(), hanging(dir))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw " + what)
		}
	}
}

// leftovers lists the processes and temporary files of the site's runs.
func leftovers(t *testing.T, spec probe.Spec) []string {
	t.Helper()
	table, err := exec.Command("ps", "-A", "-ww", "-o", "args").Output()
	if err != nil {
		t.Fatal(err)
	}
	found, _ := filepath.Glob(filepath.Join(os.TempDir(), "*"))
	for line := range strings.Lines(string(table)) {
		if strings.Contains(line, spec.Dir) || strings.Contains(line, os.TempDir()) {
			found = append(found, line)
		}
	}
	return found
}

func awaitHang(t *testing.T, spec probe.Spec) {
	t.Helper()
	eventually(t, "the browser's request", func() bool {
		_, err := os.Stat(filepath.Join(spec.Dir, "hanging"))
		return err == nil
	})
	if running := leftovers(t, spec); len(running) < 4 {
		t.Fatalf("only these are seen to run: %q", running)
	}
}

func TestNothingOutlivesAnInterrupt(t *testing.T) {
	spec, ended := site(t, nil, "chromium"), make(chan error)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		_, err := probe.Run(ctx, hanging(spec.Dir))
		ended <- err
	}()
	awaitHang(t, spec)
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if left := leftovers(t, spec); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
}

func TestNothingOutlivesAKill(t *testing.T) {
	spec := site(t, nil, "chromium")
	self, _ := os.Executable()
	supervisor := exec.CommandContext(t.Context(), self, "supervise")
	supervisor.Dir = spec.Dir
	if err := supervisor.Start(); err != nil {
		t.Fatal(err)
	}
	awaitHang(t, spec)
	_ = supervisor.Process.Kill()
	_ = supervisor.Wait()
	eventually(t, "every process and file gone", func() bool { return len(leftovers(t, spec)) == 0 })
}
