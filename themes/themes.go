// Package themes holds the screen's colours, by role, as TOML files.
package themes

import (
	"embed"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed *.toml
var builtIn embed.FS

// Palette gives each role its colour. A nil colour is the terminal's own.
type Palette [roleCount]color.Color

// Theme is a palette, and another for terminals that have only 256 colours.
type Theme struct{ Full, Indexed Palette }

// Pair is a theme for each kind of background. A fixed theme is both.
type Pair struct{ Dark, Light Theme }

// backgroundPairs are the names that stand for a dark and a light theme, chosen by the terminal's background.
var backgroundPairs = map[string][2]string{
	"":           {"dark", "light"},
	"auto":       {"dark", "light"},
	"colorblind": {"colorblind-dark", "colorblind-light"},
}

// ErrUnknown is returned for a name that no theme has.
var ErrUnknown = errors.New("unknown theme")

// Load reads a theme. A file NAME.toml in dir comes before a built-in of that name.
func Load(name, dir string) (Pair, error) {
	names, isPair := backgroundPairs[name]
	if !isPair {
		names = [2]string{name, name}
	}
	dark, err := load(names[0], dir)
	if err != nil {
		return Pair{}, err
	}
	light, err := load(names[1], dir)
	return Pair{dark, light}, err
}

// Names lists the themes that Load knows.
func Names(dir string) []string {
	names := []string{"auto", "colorblind"}
	for _, folder := range []fs.FS{builtIn, os.DirFS(dir)} {
		files, _ := fs.Glob(folder, "*.toml")
		for _, name := range files {
			names = append(names, strings.TrimSuffix(name, ".toml"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func load(name, dir string) (Theme, error) {
	path := filepath.Join(dir, name+".toml")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return loadBuiltIn(name)
	}
	if err != nil {
		return Theme{}, err
	}
	theme, err := parse(data, "dark")
	if err != nil {
		return Theme{}, fmt.Errorf("%s: %w", path, err)
	}
	return theme, nil
}

func loadBuiltIn(name string) (Theme, error) {
	data, err := builtIn.ReadFile(name + ".toml")
	if err != nil {
		return Theme{}, fmt.Errorf("%w %q", ErrUnknown, name)
	}
	return parse(data, "")
}
