package digest

import (
	"bytes"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// floods are large outputs: an opening, then lines in which @ is a counter.
var floods = map[string][2]string{
	"go verbose":    {"", "=== RUN   TestCart/case_@\n    cart_test.go:12: checked item @\n--- PASS: TestCart/case_@ (0.00s)\n"},
	"go json":       {"", `{"Time":"2026-01-02T12:45:04.218Z","Action":"run","Package":"example.com/shop","Test":"TestCart/@"}` + "\n" + `{"Time":"2026-01-02T12:45:04.218Z","Action":"output","Package":"example.com/shop","Test":"TestCart/@","Output":"--- PASS: TestCart/@ (0.00s)\n"}` + "\n" + `{"Time":"2026-01-02T12:45:04.218Z","Action":"pass","Package":"example.com/shop","Test":"TestCart/@","Elapsed":0}` + "\n"},
	"go failures":   {"", "--- FAIL: TestCart@ (0.00s)\n    cart_test.go:12: total of the order = @, want 4230\n"},
	"pytest":        {"=== test session starts ===\n", "tests/test_cart.py::test_total[case@] PASSED                        [ 42%]\n"},
	"jest":          {"PASS src/cart.test.js\n", "  ✓ labels the item with number @ correctly (1 ms)\n"},
	"tap":           {"TAP version 13\n", "# Subtest: adds item @\nok @ - adds item @\n  ---\n  duration_ms: 0.74451\n  ...\n"},
	"log":           {"", "2026-01-02 12:45:04 INFO served request @ for /api/orders in 12ms\n"},
	"log of errors": {"", "2026-01-02 12:45:04 ERROR request @ failed: connection refused\n"},
	"findings":      {"", "src/cart.ts(@,3): error TS2339: Property 'rate@' does not exist on type 'Order'.\n"},
	"coloured":      {"", "\x1b[32m✓\x1b[39m \x1b[2mlabels the item with number @ correctly\x1b[22m\n"},
	"counting":      {"", "@\n"},
	"stuck":         {"", "y\n"},
	"one line":      {"", "nothing but words and the number @, with no end of line "},
}

func flood(shape [2]string, size int) []byte {
	out := bytes.NewBufferString(shape[0])
	for i := 1; out.Len() < size; i++ {
		out.WriteString(strings.ReplaceAll(shape[1], "@", strconv.Itoa(i)))
	}
	return out.Bytes()
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkHundredMegabytes also reports the memory that the reader holds at the end.
func BenchmarkHundredMegabytes(b *testing.B) {
	for name, shape := range floods {
		b.Run(name, func(b *testing.B) {
			output := flood(shape, 1<<20)
			before := liveBytes()
			b.SetBytes(100 * int64(len(output)))
			var r *Reader
			for b.Loop() {
				r = New("/home/dev/project")
				_, _ = r.Write(output)
				for range 99 {
					_, _ = r.Write(output[len(shape[0]):])
				}
				r.Finish(1)
			}
			b.ReportMetric((liveBytes()-before)/(1<<20), "MB-held")
			runtime.KeepAlive(r)
		})
	}
}
