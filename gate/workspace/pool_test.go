package workspace

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestAWorkspaceHasOneHolderAndIsOpenedOnce(t *testing.T) {
	var opened []string
	pool := newPool("agents", 2, func(_ context.Context, name string) (string, error) {
		opened = append(opened, name)
		return name, nil
	})
	lease := func(want string) *Lease[string] {
		t.Helper()
		got, err := pool.Lease(t.Context())
		if err != nil || got.Space != want {
			t.Fatalf("leased %v, %v; want %s", got, err, want)
		}
		return got
	}
	first, second := lease("agents"), lease("agents-2")
	if _, err := pool.Lease(t.Context()); !errors.Is(err, ErrAllLeased) {
		t.Errorf("a third lease gives %v", err)
	}
	second.Release()
	if _, err := pool.LeaseNamed(t.Context(), "agents"); !errors.Is(err, ErrAllLeased) {
		t.Errorf("a workspace that is held was leased again: %v", err)
	}
	first.Release()
	lease("agents")
	if !slices.Equal(opened, []string{"agents", "agents-2"}) {
		t.Errorf("opened %v", opened)
	}
}
