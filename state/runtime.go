package state

// App says how to start the project's application.
type App struct {
	Start string `json:"start,omitempty" toml:"start"`
}

// Probe is a look at the running application: a page when Path is set, else an HTTP request.
type Probe struct {
	Name      string      `json:"name" toml:"name"`
	Path      string      `json:"path,omitempty" toml:"path"`
	Viewports []string    `json:"viewports,omitempty" toml:"viewports"`
	Steps     []ProbeStep `json:"steps,omitempty" toml:"steps"`
	Request   string      `json:"request,omitempty" toml:"request"`
	Status    int         `json:"status,omitempty" toml:"status"`
	Contains  string      `json:"contains,omitempty" toml:"contains"`
}

// ProbeStep is one action or expectation on a page.
type ProbeStep struct {
	Fill   string `json:"fill,omitempty" toml:"fill"`
	With   string `json:"with,omitempty" toml:"with"`
	Click  string `json:"click,omitempty" toml:"click"`
	Press  string `json:"press,omitempty" toml:"press"`
	Expect string `json:"expect,omitempty" toml:"expect"`
	Inside string `json:"inside,omitempty" toml:"inside"`
	Text   string `json:"text,omitempty" toml:"text"`
}

// Sighting is what one probe saw: a page in one viewport, or an HTTP response.
type Sighting struct {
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
