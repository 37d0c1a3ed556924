package census

import (
	"slices"
	"strings"
	"unicode"

	"loopgate/state"
)

// Red reports whether the command failed or could not run.
func Red(digest state.Digest) bool {
	return digest.Outcome == state.Failed || digest.Outcome == state.Broken
}

// Partial reports whether a test command failed without being seen to reach its end.
func Partial(digest state.Digest) bool { return Red(digest) && !digest.Complete }

// Failures names what failed, tests and findings alike.
func Failures(digest state.Digest) []string {
	names := make([]string, len(digest.Failures))
	for i, failure := range digest.Failures {
		names[i] = failure.Name
	}
	return names
}

// FailedTests names the tests that failed.
func FailedTests(digest state.Digest) []string {
	var names []string
	for _, failure := range digest.Failures {
		if failure.Test {
			names = append(names, failure.Name)
		}
	}
	return names
}

// Leaves drops the names that are only the parents of others.
func Leaves(names []string) []string {
	parents := map[string]bool{}
	for _, name := range names {
		for {
			end := strings.LastIndex(name, state.NameSeparator)
			if end <= 0 {
				break
			}
			name = name[:end]
			parents[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return parents[name] })
}

// Without removes from names one occurrence for each in others, so that a
// second failure with the same name is not hidden by the first.
func Without(names, others []string) []string {
	counts := make(map[string]int, len(others))
	for _, name := range others {
		counts[name]++
	}
	var left []string
	for _, name := range names {
		counts[name]--
		if counts[name] < 0 {
			left = append(left, name)
		}
	}
	return left
}

// Common returns the names that are in both.
func Common(names, others []string) []string { return Without(names, Without(names, others)) }

// Unnamed stands for a failure to which the output gave no name.
const Unnamed = "(the check as a whole)"

// Fresh names the failures of now that before did not have.
func Fresh(now, before state.Digest) []string {
	switch {
	case !Red(now):
		return nil
	case Red(before) && now.Fingerprint == before.Fingerprint:
		return nil
	case len(now.Failures) == 0:
		return []string{Unnamed}
	}
	fresh := Without(Failures(now), Failures(before))
	newlyBroken := now.Outcome == state.Broken && before.Outcome != state.Broken
	if len(fresh) == 0 && newlyBroken {
		return []string{Unnamed}
	}
	return fresh
}

// Alike reports whether two runs failed in the same way. It is enough that the same tests failed,
// since their messages may differ, as those of a test that prints the time do.
func Alike(one, other state.Digest) bool {
	if one.Outcome != other.Outcome {
		return false
	}
	if one.Fingerprint == other.Fingerprint {
		return true
	}
	failed := FailedTests(one)
	return len(failed) > 0 && len(failed) == len(other.Failures) && len(Without(failed, FailedTests(other))) == 0
}

// Vanished names the tests that passed before and now neither pass nor fail.
func Vanished(before, now state.Digest) []string {
	seen := slices.Concat(now.Passed, FailedTests(now))
	gone := Without(before.Passed, seen)
	if before.Runner != "" {
		return gone
	}
	// A script's "name" may hold a count, as in "ok: 3 files", which a change is free to alter.
	added := map[string]int{}
	for _, name := range Without(seen, before.Passed) {
		added[withoutDigits(name)]++
	}
	return slices.DeleteFunc(gone, func(name string) bool {
		added[withoutDigits(name)]--
		return added[withoutDigits(name)] >= 0
	})
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}

// Binding reports whether a test's absence from now means that it did not run.
// It does when the runner names what passes, or when it named tests before and is now not recognised at all.
func Binding(before, now state.Digest) bool {
	if now.Runner != "" {
		return len(now.Passed)+len(now.Skipped) > 0
	}
	return before.Runner != "" && len(before.Passed)+len(FailedTests(before)) > 0
}

// Unretired drops the names that a tester declared retired.
func Unretired(names []string, retired []state.Retirement) []string {
	for _, retirement := range retired {
		names = Without(names, Select(retirement.Name, names))
	}
	return names
}
