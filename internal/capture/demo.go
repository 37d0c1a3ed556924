package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// demoCommand gives the demo a home and a PATH of its own, so that nobody's theme or agent is in the picture.
func demoCommand(scratch, program string) (*exec.Cmd, error) {
	binary := filepath.Join(scratch, "loopgate")
	if err := install(program, binary); err != nil {
		return nil, err
	}
	for _, tool := range []string{"sh", "git", "go"} {
		if err := link(tool, filepath.Join(scratch, tool)); err != nil {
			return nil, err
		}
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		return nil, err
	}
	demo := exec.Command(binary, "demo")
	demo.Dir = scratch
	demo.Env = []string{
		"HOME=" + scratch, "PATH=" + scratch, "TMPDIR=" + scratch, "GOCACHE=" + strings.TrimSpace(string(cache)),
		"TERM=xterm-256color", "COLORTERM=truecolor",
	}
	return demo, nil
}

// install puts the program at a path, or with none given builds this checkout there.
func install(program, path string) error {
	if program != "" {
		return link(program, path)
	}
	output, err := exec.Command("go", "build", "-o", path, "loopgate").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func link(program, path string) error {
	found, err := exec.LookPath(program)
	if err != nil {
		return err
	}
	absolute, err := filepath.Abs(found)
	if err != nil {
		return err
	}
	return os.Symlink(absolute, path)
}
