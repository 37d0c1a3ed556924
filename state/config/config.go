// Package config reads loopgate's configuration: defaults, overlaid by the
// user's file, overlaid by the project's.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"loopgate/state"
	"loopgate/state/xdg"
)

// File is the project's configuration, at the root of the repository.
const File = "loopgate.toml"

// Defaults returns the configuration that applies when no file says otherwise.
func Defaults() state.Config {
	return state.Config{
		Ask: approvals(),
		Limits: state.Limits{
			Rounds:      10,
			EscapeAfter: 2,
			CostUSD:     20,
			Tokens:      20_000_000,
			Wait:        state.Duration(12 * time.Hour),
			Time:        state.Duration(4 * time.Hour),
			Turn:        state.Duration(30 * time.Minute),
			Check:       state.Duration(10 * time.Minute),
			Strength:    state.Duration(20 * time.Second),
		},
	}
}

func approvals() []state.DecisionKind {
	return []state.DecisionKind{state.AskFrame, state.AskGate, state.AskVerdict}
}

// Load reads the user's configuration and prompts, then those of the checkout, which may be "".
func Load(checkout string) (state.Config, error) {
	if checkout == "" {
		return LoadFrom(File, nil)
	}
	project, err := readOptional(filepath.Join(checkout, File))
	if err != nil {
		return state.Config{}, err
	}
	config, err := LoadFrom(File, project)
	if err != nil {
		return state.Config{}, err
	}
	return config, addPrompts(&config, filepath.Join(checkout, ".loopgate", "prompts"))
}

// LoadFrom is Load with the project's file given as bytes, nil for none, and
// without the project's prompts. Messages call the file by name.
func LoadFrom(name string, project []byte) (state.Config, error) {
	home := filepath.Join(xdg.ConfigHome(), "loopgate")
	userFile := filepath.Join(home, "config.toml")
	user, err := readOptional(userFile)
	if err != nil {
		return state.Config{}, err
	}
	config := Defaults()
	if err := applyFile(&config, userFile, user); err != nil {
		return state.Config{}, err
	}
	if err := applyFile(&config, name, project); err != nil {
		return state.Config{}, err
	}
	return config, addPrompts(&config, filepath.Join(home, "prompts"))
}

// applyFile validates after each file, so that a fault is blamed on the file that brought it.
func applyFile(config *state.Config, name string, raw []byte) error {
	if len(raw) == 0 {
		return nil
	}
	text, err := fileText(name, raw)
	if err != nil {
		return err
	}
	doc, err := parse(text)
	if err != nil {
		return syntaxError(name, text, err)
	}
	found := doc.overlay(config)
	if found == nil {
		nameChecks(config.Checks)
		found = validate(config)
	}
	if found != nil {
		return state.Hinted(found.hint, "%s:%d: %s", name, lineOf(text, found.at), found.text)
	}
	return nil
}

func readOptional(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil && !isAbsent(err) {
		return nil, state.Hinted("make it a file that you can read, or remove it", "%w", err)
	}
	return raw, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
