package git

import (
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"

	"loopgate/state/xdg"
)

// cache holds answers that cannot change, since one round asks for the same ones several times.
type cache struct {
	globalIgnores func() []byte

	mu     sync.Mutex
	deltas map[[3]string][]Delta
}

// maxRemembered covers one round.
const maxRemembered = 8

func newCache(ctx context.Context, r *Repo) *cache {
	return &cache{globalIgnores: sync.OnceValue(func() []byte {
		path := r.Setting(context.WithoutCancel(ctx), "path", "core.excludesFile")
		if path == "" {
			path = filepath.Join(xdg.ConfigHome(), "git", "ignore")
		}
		rules, _ := os.ReadFile(path) // most people have none
		return rules
	})}
}

// deltas remembers differences between object IDs. A name such as HEAD could move, so it is not kept.
func (r *Repo) deltas(ctx context.Context, from, to, renames string) ([]Delta, error) {
	key := [3]string{from, to, renames}
	r.cache.mu.Lock()
	deltas, known := r.cache.deltas[key]
	r.cache.mu.Unlock()
	if known || from == to {
		return deltas, nil
	}
	deltas, err := r.diffTree(ctx, from, to, renames)
	if err == nil && isID(from) && isID(to) {
		r.cache.mu.Lock()
		defer r.cache.mu.Unlock()
		if r.cache.deltas == nil || len(r.cache.deltas) >= maxRemembered {
			r.cache.deltas = map[[3]string][]Delta{}
		}
		r.cache.deltas[key] = deltas
	}
	return deltas, err
}

func isID(name string) bool {
	_, err := hex.DecodeString(name)
	return err == nil && len(name) >= 40
}
