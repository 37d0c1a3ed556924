package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// App says how to start the project's application, and how to look at it.
type App struct {
	Start string `json:"start,omitempty" toml:"start"`
	Dir   string `json:"dir,omitempty" toml:"dir"`
	// Port is picked by loopgate when it is 0.
	Port int `json:"port,omitempty" toml:"port"`
	// Ready is a path that answers without an error once the application is up.
	Ready string `json:"ready,omitempty" toml:"ready"`
	// Services start before the application, in their order.
	Services []Service `json:"service,omitempty" toml:"service"`
	// Timeout bounds each server's start, and Wait each step on a page. Zero is the default.
	Timeout Duration `json:"timeout,omitempty" toml:"timeout"`
	Wait    Duration `json:"wait,omitempty" toml:"wait"`
	Browser string   `json:"browser,omitempty" toml:"browser"`
	// Ignore lists known noise: a fault that holds one of these texts fails no page.
	Ignore []string `json:"ignore,omitempty" toml:"ignore"`
}

// Or takes the start command from the detected application when a names none.
func (a App) Or(detected App) App {
	if a.Start == "" {
		a.Start, a.Dir = detected.Start, cmp.Or(a.Dir, detected.Dir)
	}
	return a
}

// Service is a server that the application needs. Its fields mean what App's do.
type Service struct {
	Name  string `json:"name" toml:"name"`
	Start string `json:"start" toml:"start"`
	Dir   string `json:"dir,omitempty" toml:"dir"`
	Port  int    `json:"port,omitempty" toml:"port"`
	Ready string `json:"ready,omitempty" toml:"ready"`
}

// AppName is the application's name among its services.
const AppName = "app"

// PortVariable names the variable that tells every server this one's port.
func (s Service) PortVariable() string {
	return strings.ToUpper(strings.ReplaceAll(s.Name, "-", "_")) + "_PORT"
}

// Probe is a look at the running application: a page when Path is set, else an HTTP request.
type Probe struct {
	Name      string      `json:"name" toml:"name,omitempty"`
	Path      string      `json:"path,omitempty" toml:"path,omitempty"`
	Viewports []string    `json:"viewports,omitempty" toml:"viewports,omitempty"`
	Steps     []ProbeStep `json:"steps,omitempty" toml:"steps,omitempty"`
	// Ignore adds to the application's known noise.
	Ignore []string `json:"ignore,omitempty" toml:"ignore,omitempty"`
	// Request is "METHOD /path", and each of Headers "Name: value".
	Request  string   `json:"request,omitempty" toml:"request,omitempty"`
	Headers  []string `json:"headers,omitempty" toml:"headers,omitempty"`
	Body     string   `json:"body,omitempty" toml:"body,omitempty"`
	Status   int      `json:"status,omitempty" toml:"status,omitzero"`
	Contains string   `json:"contains,omitempty" toml:"contains,omitempty"`
	// JSON is a JSON text whose fields the response must have.
	JSON string `json:"json,omitempty" toml:"json,omitempty"`
}

// ProbeStep is one action or expectation on a page. Fill, Click, Expect and Inside are CSS selectors.
type ProbeStep struct {
	Fill   string `json:"fill,omitempty" toml:"fill,omitempty"`
	With   string `json:"with,omitempty" toml:"with,omitempty"`
	Click  string `json:"click,omitempty" toml:"click,omitempty"`
	Press  string `json:"press,omitempty" toml:"press,omitempty"`
	Expect string `json:"expect,omitempty" toml:"expect,omitempty"`
	Is     string `json:"is,omitempty" toml:"is,omitempty" enum:"visible,present,hidden,absent"`
	Inside string `json:"inside,omitempty" toml:"inside,omitempty"`
	// Text narrows Expect or Click to the elements that show it.
	Text string `json:"text,omitempty" toml:"text,omitempty"`
}

// ProbeResult is what one probe saw: a page in one viewport, or an HTTP response.
type ProbeResult struct {
	Probe string `json:"probe"`
	// Viewport is empty for an HTTP probe.
	Viewport string `json:"viewport,omitempty"`
	// URL is the page's address, or the request.
	URL string `json:"url"`
	// Steps are those that were taken, in words. When Problems is not empty, the last may be the one that failed.
	Steps    []string `json:"steps,omitempty"`
	Problems []string `json:"problems,omitempty"`
	Console  []string `json:"console,omitempty"`
	// Screenshot is an image file, relative to the run's folder.
	Screenshot string `json:"screenshot,omitempty"`
}

// Title is the probe's name, or else what it asks for.
func (p Probe) Title() string { return cmp.Or(p.Name, p.Path, p.Request) }

// Target splits Request into its method, which is GET if left out, and its path.
func (p Probe) Target() (method, path string) {
	request := strings.TrimSpace(p.Request)
	if method, path, found := strings.Cut(request, " "); found && !strings.HasPrefix(request, "/") {
		return strings.ToUpper(method), strings.TrimSpace(path)
	}
	return "GET", request
}

// ViewportSize reads "390x844".
func ViewportSize(viewport string) (width, height int, ok bool) {
	const least, most = 100, 8000
	w, h, _ := strings.Cut(viewport, "x")
	width, _ = strconv.Atoi(w)
	height, _ = strconv.Atoi(h)
	return width, height, min(width, height) >= least && max(width, height) <= most
}

// Validate returns the probe's first fault, with a hint.
func (p Probe) Validate() error {
	if (p.Path == "") == (p.Request == "") {
		return Hinted(`give path = "/login" for a page, or request = "GET /api/users" for HTTP`, "a probe needs either path or request")
	}
	validate := p.validatePage
	if p.Request != "" {
		validate = p.validateRequest
	}
	err := validate()
	if err == nil && p.Status != 0 && (p.Status < 200 || p.Status > 599) {
		err = Hinted("give an HTTP status, such as 200", "%d is not a status", p.Status)
	}
	if err != nil {
		return fmt.Errorf("probe %q: %w", p.Title(), err)
	}
	return nil
}

// ValidateURLPath accepts only an address within the application.
func ValidateURLPath(path string) error {
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
		return Hinted("write it as /login?next=1; loopgate adds the host and port", "%q is not a path of the application", path)
	}
	return nil
}

// ValidateNoise refuses a text so short that it would hide every fault.
func ValidateNoise(texts []string) error {
	const shortest = 3
	for _, text := range texts {
		if len(strings.TrimSpace(text)) < shortest {
			return Hinted("give a telling part of the message or of the address", "to ignore %q would hide real faults", text)
		}
	}
	return nil
}

func (p Probe) validatePage() error {
	if len(p.Headers) > 0 || p.Body != "" || p.JSON != "" {
		return Hinted(`use request = "GET /api/users" in place of path`, "headers, body and json are for a request, not a page")
	}
	for i, viewport := range p.Viewports {
		if _, _, ok := ViewportSize(viewport); !ok {
			return Hinted(`give its width and height, as "390x844"`, "%q is not a viewport", viewport)
		}
		if slices.Contains(p.Viewports[:i], viewport) {
			return Hinted("list each size once", "the viewport %s is given twice", viewport)
		}
	}
	for i, step := range p.Steps {
		if err := step.validate(); err != nil {
			return fmt.Errorf("step %d %w", i+1, err)
		}
	}
	return cmp.Or(ValidateURLPath(p.Path), ValidateNoise(p.Ignore))
}

func (p Probe) validateRequest() error {
	method, path := p.Target()
	switch {
	case len(p.Steps) > 0:
		return Hinted(`use path = "/login" in place of request`, "steps are for a page, not a request")
	case !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}, method):
		return Hinted(`write it as "GET /api/users"`, "%q is not an HTTP method", method)
	case p.JSON != "" && !json.Valid([]byte(p.JSON)):
		return Hinted(`give the fields as JSON text: json = '{"name": "Ada"}'`, "json is not valid JSON")
	}
	for _, header := range p.Headers {
		if name, _, found := strings.Cut(header, ":"); !found || name == "" || strings.Contains(name, " ") || strings.ContainsAny(header, "\r\n") {
			return Hinted(`write it as "Accept: text/html"`, "%q is not a header", header)
		}
	}
	return ValidateURLPath(path)
}

func (s ProbeStep) validate() error {
	const hint = `a step is {fill, with}, {click}, {press} or {expect}; expect takes text, inside or is`
	switch {
	case len(slices.DeleteFunc([]string{s.Fill, s.Click, s.Press, s.Expect}, func(given string) bool { return given == "" })) != 1:
		return Hinted(hint, "needs exactly one of fill, click, press and expect")
	case s.With != "" && s.Fill == "":
		return Hinted(hint, "has with but no fill")
	case s.Text != "" && s.Expect+s.Click == "":
		return Hinted(hint, "has text but no expect or click")
	// A model that must give every field of a step says "visible" where it means nothing.
	case s.Expect == "" && (s.Inside != "" || s.Is != "" && s.Is != "visible"):
		return Hinted(hint, "has inside or is, but no expect")
	case !slices.Contains([]string{"", "visible", "present", "hidden", "absent"}, s.Is):
		return Hinted("choose from visible, present, hidden, absent", "has the unknown value is = %q", s.Is)
	case s.Inside != "" && (s.Is == "hidden" || s.Is == "absent"):
		return Hinted(hint, "expects what is %s to be inside something", s.Is)
	}
	return nil
}

// String gives the step in words.
func (s ProbeStep) String() string {
	switch {
	case s.Fill != "":
		return fmt.Sprintf("fill %s with %q", s.Fill, s.With)
	case s.Press != "":
		return "press " + s.Press
	}
	words := "expect " + s.Expect
	if s.Click != "" {
		words = "click " + s.Click
	}
	if s.Text != "" {
		words += fmt.Sprintf(" with text %q", s.Text)
	}
	if s.Inside != "" {
		words += " inside " + s.Inside
	} else if s.Is != "" && s.Expect != "" {
		words += " to be " + s.Is
	}
	return words
}
