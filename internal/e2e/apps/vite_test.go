package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/gate/probe"
	"loopgate/internal/testenv"
	"loopgate/state"
)

func TestVitesReloadIsNoFaultButItsOverlayIs(t *testing.T) {
	u := newUser(t, "chromium")
	u.Apply(t)
	dir, log := filepath.Join(u.Home, "late"), &strings.Builder{}
	testenv.Write(t, dir, u.folder("late/"))
	u.Must(os.Symlink(filepath.Join(u.store, "node_modules"), filepath.Join(dir, "node_modules")))
	phone := []string{"390x844"}
	result, err := probe.Run(t.Context(), probe.Spec{
		Dir: dir, Log: log, App: state.App{Start: "node_modules/.bin/vite --configLoader native --port $PORT"},
		Probes: []state.Probe{
			{Name: "late", Path: "/", Viewports: phone, Steps: []state.ProbeStep{{Click: "button"}, {Expect: "b", Text: "Done"}}},
			{Name: "broken", Path: "/broken.html", Viewports: phone},
		},
	})
	u.Must(err)
	u.wantIn("Vite's log", log.String(), "reloading")
	u.wantIn("the text", result.Text, "the dev server shows an error: ", `Failed to resolve import "./nowhere.js" from "broken.js"`)
	if !slices.Equal(result.Passed, []string{"late > 390x844"}) {
		t.Error(result.Text)
	}
}
