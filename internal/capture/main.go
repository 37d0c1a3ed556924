// Command capture makes the README's picture. It builds loopgate, plays the demo
// by key in a terminal emulator, and draws the screen at the verdict:
//
//	go run ./internal/capture docs/demo.svg
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"loopgate/internal/terminal"
)

// settle is a person's pause before a key, and time enough for the colours to arrive.
const settle = 400 * time.Millisecond

func main() {
	var look terminal.Look
	flag.IntVar(&look.Width, "width", 120, "columns")
	flag.IntVar(&look.Height, "height", 44, "rows")
	flag.BoolVar(&look.Light, "light", false, "a light background")
	flag.Parse()
	if err := capture(look, flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "capture:", err)
		os.Exit(1)
	}
}

func capture(look terminal.Look, picture string) error {
	if picture == "" {
		return errors.New("name the SVG file to write")
	}
	scratch, err := os.MkdirTemp("", "loopgate-capture-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	demo, err := demoCommand(scratch)
	if err != nil {
		return err
	}
	screen, err := terminal.Start(demo, look)
	if err != nil {
		return err
	}
	defer screen.Close()
	if err := playToVerdict(screen); err != nil {
		return err
	}
	return os.WriteFile(picture, []byte(screen.SVG()), 0o644)
}

// demoCommand gives the demo a home and a PATH of its own, so that nobody's theme or agent is in the picture.
func demoCommand(scratch string) (*exec.Cmd, error) {
	binary := filepath.Join(scratch, "loopgate")
	if output, err := exec.Command("go", "build", "-o", binary, "loopgate").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	for _, tool := range []string{"sh", "git", "go"} {
		path, err := exec.LookPath(tool)
		if err == nil {
			err = os.Symlink(path, filepath.Join(scratch, tool))
		}
		if err != nil {
			return nil, err
		}
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	demo := exec.Command(binary, "demo", "--fast")
	demo.Dir = scratch
	demo.Env = []string{
		"HOME=" + scratch, "PATH=" + scratch, "TMPDIR=" + scratch, "GOCACHE=" + strings.TrimSpace(string(cache)),
		"TERM=xterm-256color", "COLORTERM=truecolor",
	}
	return demo, err
}

// playToVerdict takes each recommended option, and at the verdict writes a comment.
func playToVerdict(screen *terminal.Terminal) error {
	for {
		if err := screen.Await("● YOU", " enter "); err != nil {
			return err
		}
		if strings.Contains(screen.Screen(), "● Verdict") {
			break
		}
		screen.Type("\r")
		time.Sleep(settle)
	}
	for _, key := range []string{"/", "freeFrom = ", "\r", "\x1b", "c", "Should the threshold come from the shop's settings?", "\r", "g", ""} {
		time.Sleep(settle)
		screen.Type(key)
	}
	return screen.Await("1 comment to send")
}
