package confine

import (
	"cmp"
	"os"
	"path/filepath"

	"loopgate/adapters/sandbox"
)

// Traceless keeps what a program does with the hidden cases out of the places that a later
// maker can read. Test runners leave compiled copies in the temporary folder and in their caches.
type Traceless struct {
	// temp is short, since programs put sockets there, whose paths have a low limit.
	temp    string
	wrapped bool
}

// NewTraceless makes a temporary folder, which Close removes.
func NewTraceless(wrap []string) (*Traceless, error) {
	temp, err := os.MkdirTemp("", "lg")
	return &Traceless{temp: temp, wrapped: len(wrap) > 0}, err
}

// Env points the program at the temporary folder, unless a wrap may put it in a container that lacks the folder.
func (t *Traceless) Env() []string {
	if t.wrapped {
		return nil
	}
	return []string{"TMPDIR=" + t.temp}
}

// Close removes the temporary folder.
func (t *Traceless) Close() { _ = os.RemoveAll(t.temp) }

// ForCheck discards what a check writes to the user's caches.
func (t *Traceless) ForCheck(rules sandbox.Rules) sandbox.Rules {
	cache, _ := os.UserCacheDir()
	return discarding(rules, cache, goCache())
}

// ForAgent discards only what is written to Go's build cache, since an agent may keep a login among the others.
func (t *Traceless) ForAgent(rules sandbox.Rules) sandbox.Rules { return discarding(rules, goCache()) }

func discarding(rules sandbox.Rules, dirs ...string) sandbox.Rules {
	for _, dir := range dirs {
		if rules != nil && filepath.IsAbs(dir) {
			_ = os.MkdirAll(dir, 0o700) // or the program would make it, and it would last
		}
	}
	return rules.Discarding(dirs...)
}

func goCache() string {
	cache, _ := os.UserCacheDir()
	return cmp.Or(os.Getenv("GOCACHE"), filepath.Join(cache, "go-build"))
}
