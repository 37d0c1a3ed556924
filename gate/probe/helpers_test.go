package probe_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loopgate/gate/probe"
	"loopgate/gate/probe/saved"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// The test binary also plays the application, and a loopgate that can be killed.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve":
		log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), routes()))
	case "supervise":
		supervise()
	default:
		os.Exit(m.Run())
	}
}

func routes() http.Handler {
	began, mux := time.Now(), http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(".")))
	mux.Handle("/moved", http.RedirectHandler("/users", http.StatusFound))
	mux.Handle("/api/", http.StripPrefix("/api", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + os.Getenv("API_PORT")})))
	mux.HandleFunc("/users", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"users": [{"name": "Ada", "admin": true}, {"name": "Bo"}], "total": 2, "a.b": null}`)
	})
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = json.NewEncoder(w).Encode(map[string]string{
			"method": r.Method, "body": string(body), "type": r.Header.Get("Content-Type"), "key": r.Header.Get("X-Key"), "direct": os.Getenv("NO_PROXY"),
			"front": fmt.Sprint(os.Getenv("APP_PORT") == os.Getenv("PORT")),
		})
	})
	mux.HandleFunc("/warm", func(w http.ResponseWriter, _ *http.Request) {
		if time.Since(began) < 300*time.Millisecond {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		<-time.After(2500 * time.Millisecond)
		fmt.Fprint(w, "at last")
	})
	mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) {
		_ = os.WriteFile("hanging", nil, 0o600)
		<-r.Context().Done()
	})
	mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Println("TypeError: orders is undefined")
		w.WriteHeader(http.StatusInternalServerError)
	})
	mux.HandleFunc("/crash", func(http.ResponseWriter, *http.Request) {
		fmt.Println("fatal: out of orders")
		os.Exit(3)
	})
	return mux
}

var serve = func() string {
	self, _ := os.Executable()
	return fmt.Sprintf("'%s' serve", self)
}()

// site is a spec for the files, in a cleared environment with the tools.
func site(t *testing.T, files map[string]string, tools ...string) probe.Spec {
	t.Helper()
	env := testenv.New(t, tools...)
	env.Apply(t)
	dir := filepath.Join(env.Home, "my site")
	testenv.Write(t, dir, map[string]string{"index.html": "<h1>Home</h1>"})
	testenv.Write(t, dir, files)
	spec := probe.Spec{Dir: dir, App: state.App{Start: serve}, Screenshots: filepath.Join(env.Home, "shots")}
	if len(tools) == 0 {
		spec.App.Browser = "no-browser"
	}
	return spec
}

func run(t *testing.T, spec probe.Spec, probes string) probe.Result {
	t.Helper()
	var err error
	if spec.Probes, err = saved.Decode([]byte(probes)); err != nil {
		t.Fatal(err)
	}
	result, err := probe.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(result.Text, "\n") + 1; lines > 20 {
		t.Errorf("the text has %d lines:\n%s", lines, result.Text)
	}
	return result
}

func want(t *testing.T, result probe.Result, outcome state.Outcome, texts ...string) {
	t.Helper()
	if result.Outcome != outcome {
		t.Errorf("the outcome is %s, want %s:\n%s", result.Outcome, outcome, result.Text)
	}
	for _, text := range texts {
		if !strings.Contains(result.Text, text) {
			t.Errorf("the text lacks %q:\n%s", text, result.Text)
		}
	}
}

// wantEach holds each probe to its name: "ok: …" passes, and "…: TEXT" fails with that text.
func wantEach(t *testing.T, result probe.Result) {
	t.Helper()
	if len(result.Probes) == 0 || result.Unavailable != "" {
		t.Fatalf("not all was probed:\n%s", result.Text)
	}
	for _, seen := range result.Probes {
		problems := strings.Join(seen.Problems, "; ")
		kind, text, _ := strings.Cut(seen.Probe, ": ")
		if kind == "ok" && problems != "" || kind != "ok" && (problems == "" || !strings.Contains(problems, text)) {
			t.Errorf("%s\n  got %q", seen.Probe, problems)
		}
	}
}
