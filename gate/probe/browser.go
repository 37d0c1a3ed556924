package probe

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"loopgate/adapters/proc"
)

const browserStartTimeout = time.Minute

var browserNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell", "microsoft-edge",
}

var macBrowsers = []string{
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
}

var browserFlags = []string{
	"--headless", "--remote-debugging-pipe", "--disable-gpu", "--hide-scrollbars", "--mute-audio", "--disable-dev-shm-usage",
	"--no-first-run", "--no-default-browser-check", "--enable-automation", "--password-store=basic", "--use-mock-keychain",
	// Nothing but the probed page uses the network.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-breakpad",
	"--disable-extensions", "--disable-default-apps", "--disable-component-extensions-with-background-pages", "--disable-field-trial-config",
	"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,BackForwardCache,SpareRendererForSitePerProcess," +
		"InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton", // a toolbar nobody sees costs a process for each tab
	// Pages that are probed side by side all run at full speed.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
}

// wrapperScript gives the browser its protocol on descriptors 3 and 4, and removes
// its folder afterwards. It does that even when loopgate was killed.
const wrapperScript = `folder=$1; shift
finish() {
	trap '' TERM PIPE
	kill -s KILL $! 2>/dev/null
	PATH=/usr/bin:/bin:$PATH
	for try in 1 2 3; do rm -rf "$folder" 2>/dev/null && break; sleep 0.1; done
	exit
}
trap finish TERM
exec 3<&0 4>&1 </dev/null >&2
"$@" &
exec 3<&- 4>&-
wait $!
finish`

// browser is one Chrome, which starts while the application does.
type browser struct {
	// root is the context that tabs derive from. It and err are set when started is closed.
	root    context.Context
	err     error
	started chan struct{}
	stop    context.CancelFunc
	ended   chan struct{}
	log     tail
	conn    chromedp.Transport
}

// FindBrowser returns the browser that page probes use: the setting, from dir if it is a relative path, or else one on PATH.
func FindBrowser(setting, dir string) (string, error) {
	names := browserNames
	if runtime.GOOS == "darwin" {
		names = slices.Concat(names, macBrowsers)
	}
	if setting != "" {
		names = []string{setting}
		if strings.Contains(setting, "/") && !filepath.IsAbs(setting) {
			names = []string{filepath.Join(dir, setting)}
		}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	if setting != "" {
		return "", unavailable(fmt.Sprintf("the browser %q was not found: install Chrome or Chromium, or correct browser under [app]", setting))
	}
	return "", unavailable("no browser was found: install Chrome or Chromium (apt install chromium), or set browser under [app]")
}

func startBrowser(ctx context.Context, spec Spec) *browser {
	b := &browser{started: make(chan struct{}), ended: make(chan struct{})}
	ctx, b.stop = context.WithCancel(ctx)
	go func() {
		defer close(b.started)
		b.err = b.start(ctx, spec)
	}()
	return b
}

func (b *browser) start(ctx context.Context, spec Spec) error {
	path, err := FindBrowser(spec.App.Browser, spec.Dir)
	if err == nil {
		err = b.launch(ctx, path, spec.Withheld)
	}
	if err != nil {
		close(b.ended)
		return err
	}
	deadline := time.AfterFunc(browserStartTimeout, b.stop)
	defer deadline.Stop()
	ctx, _ = chromedp.NewAllocatorContext(ctx, b) // both end with ctx
	b.root, _ = chromedp.NewContext(ctx)
	if chromedp.Do(b.root) != nil {
		b.stop()
		<-b.ended
		return unavailable(fmt.Sprintf("%s did not start (%s): install Chrome or Chromium, or set browser under [app]", path, causeLine(b.log.excerpt())))
	}
	return nil
}

// launch runs the browser as any other child, so that nothing of it is left.
func (b *browser) launch(ctx context.Context, path string, withheld []string) error {
	folder, err := os.MkdirTemp("", "loopgate-browser-")
	if err != nil {
		return err
	}
	profile := "--user-data-dir=" + filepath.Join(folder, "profile")
	argv := slices.Concat([]string{"/bin/sh", "-c", wrapperScript, "sh", folder, path, profile}, browserFlags)
	if os.Geteuid() == 0 {
		argv = append(argv, "--no-sandbox") // it refuses to start as root otherwise
	}
	commands, toBrowser := io.Pipe()
	fromBrowser, replies := io.Pipe()
	b.conn = chromedp.NewPipeConn(fromBrowser, toBrowser)
	context.AfterFunc(ctx, func() { _ = b.conn.Close() })
	go func() {
		defer close(b.ended)
		_, _ = proc.Run(ctx, proc.Spec{
			Argv: append(argv, "about:blank"), Dir: folder, Stdin: commands, Stdout: replies, Stderr: &b.log,
			// A relative TMPDIR keeps the path of the browser's socket within the system's limit.
			Env: []string{"TMPDIR=.", "XDG_CONFIG_HOME=" + folder}, Withheld: withheld,
		})
		b.stop()
		_ = os.RemoveAll(folder)
	}()
	return nil
}

// Allocate lets chromedp drive the browser that launch started.
func (b *browser) Allocate(ctx context.Context, _ ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, b.conn, chromedp.WithBrowserLogf(func(string, ...any) {}))
}

// Wait returns when no process or file of the browser is left.
func (b *browser) Wait() { <-b.ended }

func (b *browser) close() {
	b.stop()
	<-b.started
	b.Wait()
}
