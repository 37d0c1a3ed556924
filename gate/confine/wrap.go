package confine

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"loopgate/adapters/proc"
	"loopgate/adapters/sandbox"
	"loopgate/state"
)

// wrapperChecks holds, for each wrap, the function that tries it once.
var wrapperChecks sync.Map

// wrapperWorksConfined fails for a wrap that works only outside the sandbox. That is so if it
// needs a setuid program, as sudo and rootless Podman do, or is itself a sandbox on macOS.
func wrapperWorksConfined(wrap []string) error {
	if len(wrap) == 0 {
		return nil
	}
	try := sync.OnceValue(func() error {
		if wrapperRuns(wrap, sandbox.Rules{}) || !wrapperRuns(wrap, nil) {
			return nil // one that never works is reported by the step that needs it
		}
		return state.Hinted("let the wrap do the confining, or use one that needs no privileges", "`wrap` does not work inside loopgate's sandbox")
	})
	stored, _ := wrapperChecks.LoadOrStore(strings.Join(wrap, "\x00"), try)
	check, _ := stored.(func() error)
	return check()
}

func wrapperRuns(wrap []string, rules sandbox.Rules) bool {
	dir, err := os.MkdirTemp("", "loopgate-wrap-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(dir)
	exit, err := proc.Run(context.Background(), proc.Spec{
		Argv: slices.Concat(wrap, []string{"sh", "-c", ":"}), Dir: dir, Env: []string{"LOOPGATE_WORKSPACE=" + dir},
		Sandbox: rules, Timeout: 30 * time.Second,
	})
	return err == nil && exit.Code == 0
}
