package paint

import (
	"slices"
	"unicode"
)

const spinnerFrames = "⠋⠙⠹⠸⠼⠴⠦⠇"

// Spinner returns a frame of the mark for work under way.
func Spinner(frame int) string {
	frames := []rune(spinnerFrames)
	return string(frames[frame%len(frames)])
}

// Each of the screen's glyphs stands above its ASCII form.
var (
	screenGlyphs = []rune("╭╮╰╯─│┏┓┗┛━┃▐▌✓✗▸▾▲◂●○◆·…–−→←↑↓↩‖⋯■┬" + spinnerFrames)
	asciiGlyphs  = []rune("++++-|####=##>+x>v^<*o*-~--><^v<=~#+" + `|/-\|/-\`)
)

func asciiGlyph(r rune) rune {
	if r <= unicode.MaxASCII {
		return r
	}
	if i := slices.Index(screenGlyphs, r); i >= 0 {
		return asciiGlyphs[i]
	}
	return r
}
