package testenv

import (
	"os"
	"testing"
)

// User is a kind of user, for what works differently for root.
type User string

// The kinds of user.
const (
	Root     User = "root"
	Ordinary User = "ordinary"
)

// Users lists every kind.
var Users = []User{Root, Ordinary}

// As returns the environment with its commands run by that kind of user.
// A user namespace plays the kind that the test's own user is not, so that the same files can be reached.
func (e Env) As(t testing.TB, user User) Env {
	t.Helper()
	switch isRoot := os.Geteuid() == 0; {
	case user == Root && !isRoot:
		return e.under(t, "--map-root-user")
	case user == Ordinary && isRoot:
		return e.under(t, "--map-user=1000", "--map-group=1000")
	}
	return e
}

// WithoutNamespaces returns the environment with its commands run where no namespace can be made, as in most containers.
func (e Env) WithoutNamespaces(t testing.TB) Env {
	t.Helper()
	// These limits belong to the new user namespace alone.
	const forbid = `for kind in user mnt; do echo 0 > /proc/sys/user/max_${kind}_namespaces || exit; done; exec "$@"`
	return e.under(t, "--map-root-user", "sh", "-c", forbid, "sh")
}

func (e Env) under(t testing.TB, unshareArgs ...string) Env {
	t.Helper()
	e.prefix = append([]string{Need(t, "unshare")}, unshareArgs...)
	if out, err := e.Command("/", "true").CombinedOutput(); err != nil {
		Missing(t, "user namespaces are not allowed here: "+string(out))
	}
	return e
}
