package ui

import (
	"errors"
	"path/filepath"
	"strings"

	"loopgate/state"
	"loopgate/state/xdg"
	"loopgate/themes"
	"loopgate/ui/keys"
)

// Options is how the screen looks and which keys it has.
type Options struct {
	Screen  state.Screen
	NoColor bool
	// Attached says that another process has the run, so leaving the screen does not stop it.
	Attached bool
	// Detach, where set, gives the terminal up for good. Run calls it once the screen has closed, and then waits for the run.
	Detach func() error
}

// Check reports an unknown theme, action or key, or a bad theme file.
func Check(options Options) error {
	_, _, err := options.load()
	return err
}

func (o Options) load() (themes.Pair, keys.Map, error) {
	dir := filepath.Join(xdg.ConfigHome(), "loopgate", "themes")
	pair, err := themes.Load(o.Screen.Theme, dir)
	if errors.Is(err, themes.ErrUnknown) {
		return pair, nil, state.Hinted("choose from "+strings.Join(themes.Names(dir), ", ")+", or add a file to "+dir, "%w", err)
	}
	if err != nil {
		return pair, nil, state.Hinted("a theme has base, [colors] and [colors256]; the roles are "+strings.Join(themes.RoleNames(), ", "), "%w", err)
	}
	keyMap, err := keys.New(o.Screen.Keys)
	return pair, keyMap, err
}

// isOn reads a switch that is on unless set.
func isOn(setting *bool) bool { return setting == nil || *setting }
