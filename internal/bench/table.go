package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// figure is one cell of a table.
type figure struct {
	value float64
	text  string
}

func duration(d time.Duration) figure {
	milliseconds := d.Seconds() * 1000
	switch {
	case d >= time.Second:
		return figure{milliseconds, fmt.Sprintf("%.2f s", d.Seconds())}
	case d >= 10*time.Millisecond:
		return figure{milliseconds, fmt.Sprintf("%.0f ms", milliseconds)}
	}
	return figure{milliseconds, fmt.Sprintf("%.1f ms", milliseconds)}
}

func memory(bytes int) figure { return figure{float64(bytes), fmt.Sprintf("%d MiB", bytes>>20)} }

func count(n int) figure { return figure{float64(n), grouped(n)} }

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// against gives the figure, and its ratio to another where both have one.
func (f figure) against(base figure) string {
	if f.value == 0 || base.value == 0 {
		return cmp.Or(f.text, "–")
	}
	if f.value < base.value {
		return fmt.Sprintf("%s (%.2f×)", f.text, f.value/base.value)
	}
	return fmt.Sprintf("%s (%.1f×)", f.text, f.value/base.value)
}

func heading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func median(times int, measure func() time.Duration) time.Duration {
	return percentile(50, repeat(times, measure))
}

func repeat(times int, measure func() time.Duration) (samples []time.Duration) {
	for range times {
		samples = append(samples, measure())
	}
	return samples
}

func percentile[T cmp.Ordered](percent int, samples []T) T {
	return slices.Sorted(slices.Values(samples))[(len(samples)-1)*percent/100]
}
