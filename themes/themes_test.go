package themes_test

import (
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"loopgate/themes"
)

func luminance(c color.Color) float64 {
	converted, _ := colorful.MakeColor(c)
	_, y, _ := converted.Xyz()
	return y
}

// contrast is the ratio that WCAG defines.
func contrast(a, b color.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return math.Max(x, y) / math.Min(x, y)
}

func TestBuiltInThemesAreReadable(t *testing.T) {
	inks := []themes.Role{themes.Muted, themes.Accent, themes.Good, themes.Bad, themes.Warn, themes.Back,
		themes.Keyword, themes.String, themes.Number, themes.Comment, themes.Function, themes.Type}
	for _, name := range []string{"auto", "colorblind"} {
		pair, err := themes.Load(name, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		for paper, palette := range map[color.Color]themes.Palette{color.Gray{0x1e}: pair.Dark.Full, color.White: pair.Light.Full} {
			for _, ink := range inks {
				for i, back := range []color.Color{paper, palette[themes.OnBadge], palette[themes.Selection], palette[themes.Added], palette[themes.Removed]} {
					if ratio := contrast(palette[ink], back); ratio < 3.9 {
						t.Errorf("%s on %v: %s has a contrast of %.1f with background %d", name, paper, themes.RoleNames()[ink], ratio, i)
					}
				}
			}
		}
	}
}

func loadOwn(t *testing.T, content string) (themes.Pair, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.toml"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return themes.Load("mine", dir)
}

func TestOwnThemeLiesOverItsBase(t *testing.T) {
	mine, err := loadOwn(t, "base = 'light'\n[colors]\ngood = '#010203'\n")
	light, _ := themes.Load("light", t.TempDir())
	want := color.RGBA{1, 2, 3, 0xff}
	if err != nil || mine.Dark.Full[themes.Good] != want || mine.Dark.Indexed[themes.Good] != want || mine.Dark.Full[themes.Bad] != light.Dark.Full[themes.Bad] {
		t.Errorf("got %v, %v", mine.Dark, err)
	}
}

func TestBadThemesAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"[colors]\ngod = '#010203'": `unknown role "god"`,
		"[colors]\ngood = 'green'":  `good is "green"`,
		"[colors]\ngood = '256'":    `good is "256"`,
		"[colours]\ngood = '1'":     `unknown key "colours"`,
		"base = 'mine'":             `unknown theme "mine"`,
		"[colors":                   "line 1",
	} {
		if _, err := loadOwn(t, content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.toml") {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}
