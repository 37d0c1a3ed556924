package scan

import "testing"

func TestStableHash(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"took 12ms, want under 10ms", "took 1.3s, want under 10ms", true},
		{"done in 3 ms", "done in 41 ms", true},
		{"<Cart object at 0x7f0e840a8440>", "<Cart object at 0x7f11aa0a0010>", true},
		{"shop.Cart@1b6d3586 is empty", "shop.Cart@4554617c is empty", true},
		{"GET http://127.0.0.1:36851/a", "GET http://127.0.0.1:40112/a", true},
		{"open /tmp/TestA123/001/a.txt: denied", "open /tmp/TestA98765/001/a.txt: denied", true},
		{"2026/01/02 12:45:20 refused", "2026/01/03 09:00:01 refused", true},
		{"cart_test.go:12: no", "cart_test.go:14: no", true},
		{"delay = 1.35s, want 1.75s", "delay = 1.5s, want 1.75s", false},
		{"sum 0xdeadbeef", "sum 0xdeadbeee", false},
		{"due 2026-03-30T00:00:00.000Z", "due 2026-03-29T00:00:00.000Z", false},
		{"got localhost:8080", "got localhost:8081", false},
		{"got /api/users/1", "got /api/orders/1", false},
		{"got /workers/1", "got /workers/2", false},
		{"got 'a b'", "got 'a  b'", false},
		{"got 'end.'", "got 'end'", false},
		{"got src/a.go", "got lib/a.go", false},
		{"expected line 3", "expected line 4", false},
	} {
		if same := StableHash(c.a) == StableHash(c.b); same != c.same {
			t.Errorf("%q and %q alike: %t", c.a, c.b, same)
		}
	}
}
