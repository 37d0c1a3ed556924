package remote

import (
	"encoding/json"
	"os"
	"path/filepath"
	"syscall"
)

// contactFile lies in the run's folder while the run is served.
const contactFile = "contact.json"

// reopenSignal asks the owner to make its socket again if that is gone, so the owner never has to poll.
// Programs ignore this signal unless they ask for it, which makes a stale process ID harmless.
const reopenSignal = syscall.SIGURG

// contact is what another process needs, beside the socket, to reach the run's owner.
type contact struct {
	PID int `json:"pid"`
	// Key must come with every message. An agent that cannot read the run's records therefore
	// cannot answer the run's decisions, even where it can connect to the socket.
	Key string `json:"key"`
}

func (c contact) write(runDir string) error {
	content, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(runDir, contactFile), content, 0o600)
}

// readContact returns the zero value if there is none: the owner has only just begun, or is of the first release.
func readContact(runDir string) (c contact) {
	content, _ := os.ReadFile(filepath.Join(runDir, contactFile))
	_ = json.Unmarshal(content, &c)
	return c
}

func (c contact) askToReopen() {
	if c.PID > 0 {
		_ = syscall.Kill(c.PID, reopenSignal) // the caller finds out by calling again
	}
}
