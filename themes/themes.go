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
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/charmbracelet/x/ansi"
)

//go:embed *.toml
var builtIn embed.FS

// Palette gives each role its colour. A nil colour is the terminal's own.
type Palette [roleCount]color.Color

// Theme is a palette, and its stand-in for terminals that have 256 colours.
type Theme struct{ Full, Indexed Palette }

// Pair is a theme for each kind of background. A fixed theme is both.
type Pair struct{ Dark, Light Theme }

// pairs are the names that follow the terminal's background.
var pairs = map[string][2]string{
	"":           {"dark", "light"},
	"auto":       {"dark", "light"},
	"colorblind": {"colorblind-dark", "colorblind-light"},
}

type file struct {
	Base    string            `toml:"base"`
	Colors  map[string]string `toml:"colors"`
	Indexed map[string]string `toml:"colors256"`
}

// ErrUnknown is returned for a name that no theme has.
var ErrUnknown = errors.New("unknown theme")

// Load reads a theme. A file NAME.toml in dir comes before a built-in of that name.
func Load(name, dir string) (Pair, error) {
	names, follows := pairs[name]
	if !follows {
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
	} else if err != nil {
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

// parse lays a file's colours over those of its base, which is a built-in theme.
func parse(data []byte, base string) (theme Theme, err error) {
	source := file{Base: base}
	meta, err := toml.Decode(string(data), &source)
	if err != nil {
		return theme, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return theme, fmt.Errorf("unknown key %q", unknown[0])
	}
	if source.Base != "" {
		if theme, err = loadBuiltIn(source.Base); err != nil {
			return theme, err
		}
	}
	for _, layer := range []struct {
		palette *Palette
		colors  map[string]string
	}{{&theme.Full, source.Colors}, {&theme.Indexed, source.Colors}, {&theme.Indexed, source.Indexed}} {
		if err := layer.palette.set(layer.colors); err != nil {
			return theme, err
		}
	}
	return theme, nil
}

func (p *Palette) set(colors map[string]string) error {
	for name, value := range colors {
		role := slices.Index(roleNames[:], name)
		if role < 0 {
			return fmt.Errorf("unknown role %q", name)
		}
		index, indexErr := strconv.ParseUint(value, 10, 8)
		rgb, rgbErr := strconv.ParseUint(strings.TrimPrefix(value, "#"), 16, 24)
		switch {
		case value == "":
			p[role] = nil
		case indexErr == nil:
			p[role] = ansi.IndexedColor(index)
		case rgbErr == nil && len(value) == len("#rrggbb"):
			p[role] = color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
		default:
			return fmt.Errorf(`%s is %q, not a colour such as "#7aa2f7" or "111"`, name, value)
		}
	}
	return nil
}
