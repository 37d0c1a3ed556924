// Package demo is a sample project and a scripted agent for it. The loop that runs on them is the real one.
package demo

import (
	"context"
	_ "embed" // the sample project
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/config"
)

// AgentCommand is the hidden command under which loopgate plays the demo's agent.
const AgentCommand = "demo-agent"

//go:embed shop.txtar
var sample []byte

// Prepare makes the sample repository in a temporary folder, and points this
// process's workspaces there too. A paced agent writes slowly enough to be read.
func Prepare(ctx context.Context, paced bool) (*git.Repo, state.Started, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, state.Started{}, state.Hinted("install Go, or put it on PATH", "the demo runs `go test`, and go was not found")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, state.Started{}, err
	}
	root, err := os.MkdirTemp("", "loopgate-demo-")
	if err != nil {
		return nil, state.Started{}, err
	}
	dir := filepath.Join(root, "shop")
	if err := txtar.Write(txtar.Parse(sample), dir); err != nil {
		return nil, state.Started{}, err
	}
	repo, err := git.Sample(ctx, dir, "Add the shop")
	if err != nil {
		return nil, state.Started{}, err
	}
	memoPath := filepath.Join(root, "agent.json")
	settings := config.Defaults()
	agent := state.AgentConfig{Command: []string{self, AgentCommand, memoPath}}
	settings.Agents = map[string]state.AgentConfig{"scripted": agent, "scripted-2": agent}
	settings.Roles.Default, settings.Limits.Strength = "scripted", state.Duration(time.Second)
	if paced {
		settings.Limits.Strength *= 8
	}
	err = errors.Join(memo{Paced: paced, FreeFrom: 5000}.save(memoPath), os.Setenv("XDG_STATE_HOME", filepath.Join(root, "state")))
	return repo, state.Started{Request: "Give free shipping when the order total is large", Demo: true, Config: settings}, err
}
