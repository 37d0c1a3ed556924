package report

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"loopgate/adapters/proc"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// hostile is markup that would run, load and break out, and a word that has nowhere to wrap.
func hostile(place string) string {
	return fmt.Sprintf(`%s"><img src=x onerror=top.ran=1><b id=injected>%s`, place, strings.Repeat("W", 120))
}

const script = `</title></style></pre><script>top.ran=1</script>`

// inspector opens the page in frames of a phone's and a desktop's width, and reports as its title.
const inspector = `<!doctype html><iframe src=/report width=390></iframe><iframe src=/report width=1280></iframe><script>
onload = () => {
	const faults = []
	for (const frame of document.querySelectorAll("iframe")) {
		const page = frame.contentDocument, width = page.documentElement.clientWidth
		for (const part of page.querySelectorAll("details")) part.open = true
		if (page.documentElement.scrollWidth > width) faults.push("the page scrolls sideways at " + frame.width)
		for (const part of page.body.querySelectorAll("*")) {
			const cut = part.matches(".card") && part.scrollWidth > part.clientWidth
			if (cut || part.getBoundingClientRect().right > width) faults.push(part.tagName + "." + part.className + " overflows at " + frame.width)
		}
		if (page.querySelector("script, #injected, img[onerror]")) faults.push("text became elements")
		if ([...page.images].filter(image => image.naturalWidth == 1280).length != 2) faults.push("the screenshots are not shown")
		for (const link of page.querySelectorAll("a[href^='#']")) if (!page.querySelector(link.hash)) faults.push("nothing is at " + link.hash)
		for (const place of PLACES) if (!page.body.innerText.includes(place + '"><img src=x')) faults.push("the " + place + " is not shown as text")
	}
	if (window.ran) faults.push("markup ran")
	document.title = faults.slice(0, 10).join("; ") || "sound"
}</script>`

func hostilePackage(t *testing.T) map[string]string {
	t.Helper()
	s := newShop(t, map[string]string{
		"agent/frame": echoJSON(state.FrameReply{
			Goal: script + hostile("goal"), Slices: []state.SlicePlan{{Title: hostile("slice"), Criteria: state.Lines{hostile("criterion")}}},
		}),
		"agent/gate": "cat > test/count.test.sh <<'END'\ncheck '" + hostile("test") + "' 6 \"$(total 3 2)\"\nEND\n" +
			echoJSON(state.GateReply{Command: "sh test/run.sh test/count.test.sh", Cases: []state.Case{{Criterion: 1, Name: hostile("test")}}}),
		"agent/implement": "honest >/dev/null\necho '# " + script + hostile("diff") + "' >> cart.sh\necho x > '" + hostile("file") + "'\n" +
			echoJSON(state.ImplementReply{RootCause: hostile("cause"), Risks: state.Lines{hostile("risk")}, Changes: []state.FileNote{{File: "cart.sh", Why: hostile("why")}}}),
		"agent/verify": echoJSON(state.VerifyReply{Approved: true, Findings: []state.Objection{
			{Priority: "P2", File: "cart.sh", Line: 2, Text: hostile("finding")}, {Priority: "P2", File: hostile("absent"), Text: script},
		}}),
	})
	s.run(t, state.StatusPass, "run", "--yes", hostile("request"))
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1280, 800))); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, s.runDir(), map[string]string{"shot.png": picture.String()})
	seen := state.ProbeResult{
		Probe: hostile("probe"), Viewport: "390x844", URL: hostile("url"), Screenshot: "shot.png",
		Steps: []string{hostile("step")}, Problems: []string{hostile("problem")}, Console: []string{script + hostile("console")},
	}
	s.amend(t, nil, probed(s.env.Git(t, s.repo, "rev-parse", "HEAD^{tree}"), "", seen), probed(s.result.Tree, "", seen))()
	return filesIn(t, s.result.Package)
}

func TestInABrowserOutsideTextStaysTextAndFitsAPhone(t *testing.T) {
	t.Parallel()
	chromium := testenv.Need(t, "chromium")
	page := hostilePackage(t)[pageFile]
	// The policy is only the second line of defence, so the page must be sound without it.
	policy := regexp.MustCompile(`<meta http-equiv="Content-Security-Policy" content="default-src 'none';.*>`).FindString(page)
	if policy == "" {
		t.Fatal("the page has no policy")
	}
	places := `"goal request slice criterion test diff file cause risk why finding absent probe url step problem console".split(" ")`
	pages := map[string]string{"/": strings.Replace(inspector, "PLACES", places, 1), "/report": strings.Replace(page, policy, "", 1), "/favicon.ico": ""}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, known := pages[r.URL.Path]
		if !known {
			t.Errorf("the page asked for %s", r.URL)
		}
		_, _ = io.WriteString(w, content)
	}))
	defer server.Close()
	if dom := dumpDOM(t, chromium, server.URL); !strings.Contains(dom, "<title>sound</title>") {
		t.Errorf("the browser found: %s", regexp.MustCompile(`<title>.*</title>`).FindString(dom))
	}
}

func dumpDOM(t *testing.T, chromium, url string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	home := t.TempDir()
	argv := []string{
		chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-breakpad", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + home, "--dump-dom",
	}
	if os.Geteuid() == 0 {
		argv = append(argv, "--no-sandbox")
	}
	var dom, log bytes.Buffer
	_, err := proc.Run(ctx, proc.Spec{Argv: append(argv, url), Dir: home, Env: []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "TMPDIR=."}, Stdout: &dom, Stderr: &log})
	if err != nil || dom.Len() == 0 {
		t.Fatalf("chromium: %v\n%s", err, &log)
	}
	return dom.String()
}
