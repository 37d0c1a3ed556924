// Package xdg finds the user's folders for configuration and for state.
package xdg

import (
	"os"
	"path/filepath"
)

// ConfigHome is $XDG_CONFIG_HOME, or its default.
func ConfigHome() string { return xdgHome("XDG_CONFIG_HOME", ".config") }

// WorkHome is $XDG_STATE_HOME, or its default.
func WorkHome() string { return xdgHome("XDG_STATE_HOME", ".local/state") }

func xdgHome(variable, below string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.TempDir()
	}
	return filepath.Join(home, below)
}
