package digest

import "loopgate/state"

// Asked is a command prepared so that its runner names every test.
type Asked struct {
	Command string
	// Env holds NAME=value pairs to add to the command's environment.
	Env []string
	// Profile is where go test writes a cover profile, or "".
	Profile string
}

// Ask prepares a shell command that will run in dir.
func Ask(command, _, _ string) Asked {
	return Asked{Command: command, Env: []string{"GOFLAGS=-test.v=true -test.count=1"}}
}

// Finish is r.Finish, with the report files that were asked for.
func (a Asked) Finish(r *Reader, exit int) state.Digest { return r.Finish(exit) }
