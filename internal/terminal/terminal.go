// Package terminal runs a program in a pseudo-terminal behind an emulator, so
// that tests, benchmarks and the manual's pictures see what a person would.
package terminal

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// timeLimit is how long a wait lasts before it fails. It is generous, for a busy machine.
const timeLimit = 90 * time.Second

// Look is a terminal's size and default colours.
type Look struct {
	Width, Height int
	Light         bool
}

func (l Look) size() *pty.Winsize { return &pty.Winsize{Cols: uint16(l.Width), Rows: uint16(l.Height)} }

func (l Look) colours() (fore, back color.Color) {
	if l.Light {
		return color.RGBA{0x24, 0x29, 0x2f, 0xff}, color.RGBA{0xff, 0xff, 0xff, 0xff}
	}
	return color.RGBA{0xd7, 0xdb, 0xe6, 0xff}, color.RGBA{0x14, 0x16, 0x1d, 0xff}
}

// Terminal is a running program and its screen.
type Terminal struct {
	Cmd *exec.Cmd
	// PTY is the terminal's end. What is written to it is typed.
	PTY *os.File

	mutex    sync.Mutex
	look     Look
	emulator *vt.Emulator
	written  []byte
	changed  chan struct{}
	ended    chan struct{}
}

// Start runs the command.
func Start(cmd *exec.Cmd, look Look) (*Terminal, error) {
	t := &Terminal{
		Cmd:      cmd,
		look:     look,
		emulator: vt.NewEmulator(look.Width, look.Height),
		changed:  make(chan struct{}, 1),
		ended:    make(chan struct{}),
	}
	fore, back := look.colours()
	t.emulator.SetDefaultForegroundColor(fore)
	t.emulator.SetDefaultBackgroundColor(back)
	var err error
	t.PTY, err = pty.StartWithSize(cmd, look.size())
	if err != nil {
		return nil, err
	}
	go t.answerQueries()
	go t.read()
	return t, nil
}

// answerQueries passes the emulator's replies to the program.
// It goes on reading after the program has gone, so that the emulator never blocks.
func (t *Terminal) answerQueries() {
	_, _ = io.Copy(t.PTY, t.emulator)
	_, _ = io.Copy(io.Discard, t.emulator)
}

func (t *Terminal) read() {
	defer close(t.ended)
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.PTY.Read(buffer)
		t.mutex.Lock()
		_, _ = t.emulator.Write(buffer[:n])
		t.written = append(t.written, buffer[:n]...)
		t.mutex.Unlock()
		select {
		case t.changed <- struct{}{}:
		default:
		}
		if err != nil {
			_ = t.Cmd.Wait() // ProcessState has the outcome
			return
		}
	}
}

// Type sends bytes as the keyboard would.
func (t *Terminal) Type(keys string) { _, _ = t.PTY.WriteString(keys) }

// Screen is the text that is showing.
func (t *Terminal) Screen() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.emulator.String()
}

// Written is every byte that the program has sent.
func (t *Terminal) Written() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return string(t.written)
}

// AltScreen reports whether the program holds the alternate screen.
func (t *Terminal) AltScreen() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.emulator.IsAltScreen()
}

// Resize changes the window.
func (t *Terminal) Resize(width, height int) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.look.Width, t.look.Height = width, height
	t.emulator.Resize(width, height)
	return pty.Setsize(t.PTY, t.look.size())
}

// Until waits for a condition, which is tried whenever the program writes.
func (t *Terminal) Until(holds func(screen string) bool) error {
	timeout := time.After(timeLimit)
	for !holds(t.Screen()) {
		select {
		case <-t.changed:
		case <-t.ended:
			if holds(t.Screen()) {
				return nil
			}
			return fmt.Errorf("the program ended, showing:\n%s", t.Screen())
		case <-timeout:
			return fmt.Errorf("timed out, showing:\n%s", t.Screen())
		}
	}
	return nil
}

// Await waits until all of the texts are on screen at once.
func (t *Terminal) Await(texts ...string) error {
	err := t.Until(func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
	if err != nil {
		return fmt.Errorf("waiting for %q: %w", texts, err)
	}
	return nil
}

// Exit waits for the program to end, and returns its exit status.
func (t *Terminal) Exit() (int, error) {
	select {
	case <-t.ended:
		return t.Cmd.ProcessState.ExitCode(), nil
	case <-time.After(timeLimit):
		return 0, errors.New("the program did not end, showing:\n" + t.Screen())
	}
}

// Close interrupts the program, so that it ends its own children, and kills it if it does not end.
func (t *Terminal) Close() {
	_ = t.Cmd.Process.Signal(os.Interrupt)
	select {
	case <-t.ended:
	case <-time.After(5 * time.Second):
		_ = t.Cmd.Process.Kill()
	}
	_ = t.PTY.Close()
	if pipe, closes := t.emulator.InputPipe().(io.Closer); closes {
		_ = pipe.Close()
	}
}
