package cli

import (
	"os"

	"golang.org/x/term"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/config"
	"loopgate/ui"
)

// onScreen reports whether a person can see the screen and press keys.
func (a *app) onScreen() bool {
	if a.json || a.plain || a.detach {
		return false
	}
	if os.Getenv("TERM") == "dumb" || !isTerminal(os.Stdout) {
		return false
	}
	if isTerminal(os.Stdin) {
		return true
	}
	// With the goal on stdin, keys come from the terminal itself.
	tty, err := os.Open("/dev/tty")
	return err == nil && tty.Close() == nil
}

// screenOptions checks the options before a run starts, so that a wrong theme costs nothing.
func (a *app) screenOptions(config state.Config) (ui.Options, error) {
	options := ui.Options{Screen: config.Screen, NoColor: a.noColor || os.Getenv("NO_COLOR") != ""}
	if !a.onScreen() {
		return options, nil
	}
	return options, ui.Check(options)
}

// loadScreenOptions reads the screen's settings afresh. A run that exists keeps all other settings in its journal.
func (a *app) loadScreenOptions(repo *git.Repo) (ui.Options, error) {
	if !a.onScreen() {
		return ui.Options{}, nil
	}
	current, err := config.Load(repo.Top)
	if err != nil {
		return ui.Options{}, err
	}
	return a.screenOptions(current)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
