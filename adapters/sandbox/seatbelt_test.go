package sandbox

import "testing"

func TestSeatbeltProfilePutsTheNearestRuleLast(t *testing.T) {
	got := seatbeltProfile(Rules{`/my "repo"`: ReadOnly, `/my "repo"/.git`: ReadOnly, `/my "repo"/.git/loopgate`: Hidden, "/all": Hidden, "/all/run/own": Writable})
	const want = `(version 1)
(allow default)
(deny file-read-data file-write* (subpath "/all"))
(allow file-read-data file-write* (subpath "/all/run/own"))
(allow file-read-data (literal "/all/run"))
(allow file-read-data (literal "/all"))
(allow file-read-data (subpath "/my \"repo\""))
(deny file-write* (subpath "/my \"repo\""))
(deny file-read-data file-write* (subpath "/my \"repo\"/.git/loopgate"))
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}
