// Command capture makes the manual's pictures. It plays the demo by key in a terminal
// emulator, taking each recommended option, and draws the screen as SVG.
//
// The README's picture is of the verdict, with a comment on the diff:
//
//	go run ./internal/capture docs/demo.svg
//
// With -moments, the argument is a folder, which gets NAME.svg and NAME.txt for each main
// moment: question, plan, contradiction, gate, maker, escape, regression, verdict and end.
// A decision that comes up again is numbered, as in gate-2. The demo then runs at reading
// pace, for about a minute:
//
//	go run ./internal/capture -moments DIR
//
// It builds this checkout, unless -loopgate names the program to drive. To see what a change
// does to the screen, capture two programs into two folders and compare the text files.
// The flags -width, -height and -light choose the terminal.
package main

import (
	"flag"
	"fmt"
	"os"

	"loopgate/internal/terminal"
)

type options struct {
	look    terminal.Look
	program string
	moments bool
}

func main() {
	var o options
	flag.IntVar(&o.look.Width, "width", 120, "columns")
	flag.IntVar(&o.look.Height, "height", 44, "rows")
	flag.BoolVar(&o.look.Light, "light", false, "a light background")
	flag.StringVar(&o.program, "loopgate", "", "the `program` to drive (default: build this checkout)")
	flag.BoolVar(&o.moments, "moments", false, "write each main moment into a folder")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "capture: name the SVG file to write, or with -moments the folder")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := capture(o, flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "capture:", err)
		os.Exit(1)
	}
}

func capture(o options, target string) error {
	scratch, err := os.MkdirTemp("", "loopgate-capture-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	demo, err := demoCommand(scratch, o.program)
	if err != nil {
		return err
	}
	play := captureMoments
	if !o.moments {
		play = captureComment
		demo.Args = append(demo.Args, "--fast")
	}
	screen, err := terminal.Start(demo, o.look)
	if err != nil {
		return err
	}
	defer screen.Close()
	return play(screen, target)
}
