package ui

import (
	"os/exec"
	"path/filepath"
	"runtime"

	"loopgate/ui/detail"
)

// openPicture hands a screenshot to the desktop. Where there is none, as over SSH, its path is copied.
func (a *app) openPicture(picture detail.Picture) {
	path, opener := filepath.Join(a.session.Dir(), string(picture)), "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	a.tell("Opening " + path)
	a.background(func() resume {
		if exec.Command(opener, path).Run() == nil {
			return nil
		}
		return func() {
			a.copy(path)
			a.tell("No viewer opened it, so its path is copied: " + path)
		}
	})
}
