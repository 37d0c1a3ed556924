package themes

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/charmbracelet/x/ansi"
)

// themeFile is the TOML form of a theme.
type themeFile struct {
	Base    string            `toml:"base"`
	Colors  map[string]string `toml:"colors"`
	Indexed map[string]string `toml:"colors256"`
}

// parse lays a file's colours over those of its base, which is a built-in theme.
func parse(data []byte, base string) (theme Theme, err error) {
	source := themeFile{Base: base}
	meta, err := toml.Decode(string(data), &source)
	if err != nil {
		return theme, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return theme, fmt.Errorf("unknown key %q", unknown[0])
	}
	if source.Base != "" {
		theme, err = loadBuiltIn(source.Base)
		if err != nil {
			return theme, err
		}
	}
	if err := theme.Full.set(source.Colors); err != nil {
		return theme, err
	}
	if err := theme.Indexed.set(source.Colors); err != nil {
		return theme, err
	}
	err = theme.Indexed.set(source.Indexed)
	return theme, err
}

func (p *Palette) set(colors map[string]string) error {
	for name, value := range colors {
		role := slices.Index(roleNames[:], name)
		if role < 0 {
			return fmt.Errorf("unknown role %q", name)
		}
		parsed, valid := parseColor(value)
		if !valid {
			return fmt.Errorf(`%s is %q, not a colour such as "#7aa2f7" or "111"`, name, value)
		}
		p[role] = parsed
	}
	return nil
}

// parseColor reads "#rrggbb", an index below 256, or "" for the terminal's own colour.
func parseColor(value string) (c color.Color, valid bool) {
	if value == "" {
		return nil, true
	}
	if index, err := strconv.ParseUint(value, 10, 8); err == nil {
		return ansi.IndexedColor(index), true
	}
	rgb, err := strconv.ParseUint(strings.TrimPrefix(value, "#"), 16, 24)
	if err != nil || len(value) != len("#rrggbb") {
		return nil, false
	}
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}, true
}
