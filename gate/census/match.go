// Package census compares runs of a check by the names of their tests. It is pure.
package census

import (
	"slices"
	"strings"
	"unicode"

	"loopgate/state"
)

// Select returns the test names that a person's or an agent's name stands for.
// Runners spell names differently, so "TestCart/two items", "cart.py::test_two"
// and a bare title all match; a suite's name stands for the tests in it.
func Select(name string, names []string) []string {
	name, _, _ = strings.Cut(name, " (line ") // cargo prints a doctest's, and the digest leaves it out
	want := normalize(name)
	if want == "" {
		return nil
	}
	// Every match holds the last word, and most names do not, which is cheap to see.
	last := want[strings.LastIndexByte(want, ' ')+1:]
	var whole, partial []string
	for _, candidate := range names {
		if !strings.Contains(candidate, last) {
			continue
		}
		if spansParts(want, candidate) {
			whole = append(whole, candidate)
		} else if oneEndsInOther(want, normalize(candidate)) {
			partial = append(partial, candidate)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return partial
}

func oneEndsInOther(a, b string) bool {
	return strings.HasSuffix(a, " "+b) || strings.HasSuffix(b, " "+a)
}

// spansParts reports whether want is a run of the name's parts, with or without a final [parameter].
func spansParts(want, name string) bool {
	if bare, _, ok := strings.Cut(name, "["); ok && strings.HasSuffix(name, "]") && spansParts(want, bare) {
		return true
	}
	parts := strings.Split(name, state.NameSeparator)
	for i := range parts {
		parts[i] = normalize(parts[i])
	}
	for first := range parts {
		for end := first + 1; end <= len(parts); end++ {
			if strings.Join(parts[first:end], " ") == want {
				return true
			}
		}
	}
	return false
}

// normalize puts single spaces in place of the separators that runners use in names.
func normalize(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ReplaceAll(name, " - ", " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("_/:.>›#[]()", r)
	}), " ")
}

// Cases says how each named case fared. One that was skipped, even in part, did not run.
func Cases(cases []state.Case, digest state.Digest) []state.CaseResult {
	failed := FailedTests(digest)
	names := slices.Concat(failed, digest.Passed, digest.Skipped)
	known := set(names)
	failing, skipped := set(failed), set(digest.Skipped)
	results := make([]state.CaseResult, len(cases))
	for i, named := range cases {
		found := []string{named.Name}
		if !known[named.Name] {
			found = Select(named.Name, names)
		}
		results[i] = state.CaseResult{Case: named, Outcome: state.Empty}
		if bad := keep(found, failing); len(bad) > 0 {
			results[i].Outcome, results[i].Failure = state.Failed, explain(bad, digest.Failures)
		} else if len(found) > 0 && len(keep(found, skipped)) == 0 {
			results[i].Outcome = state.Passed
		}
	}
	return results
}

// explain returns the failure of one of the tests. It prefers one with a message, which a parent test seldom has.
func explain(names []string, failures []state.Failure) *state.Failure {
	var best *state.Failure
	for i, failure := range failures {
		if !slices.Contains(names, failure.Name) {
			continue
		}
		best = &failures[i]
		if best.Text != "" {
			break
		}
	}
	return best
}

// Named returns the names of the cases with that outcome.
func Named(results []state.CaseResult, outcome state.Outcome) []string {
	var names []string
	for _, result := range results {
		if result.Outcome == outcome {
			names = append(names, result.Name)
		}
	}
	return names
}

// InFiles reports whether the failure lies in one of the files. Tools print
// paths from various folders, so a trailing part is enough.
func InFiles(failure state.Failure, files []string) bool {
	if failure.File == "" {
		return false
	}
	printed := "/" + strings.TrimPrefix(failure.File, "./")
	return slices.ContainsFunc(files, func(file string) bool {
		return strings.HasSuffix("/"+file, printed) || strings.HasSuffix(printed, "/"+file)
	})
}

func set(names []string) map[string]bool {
	members := make(map[string]bool, len(names))
	for _, name := range names {
		members[name] = true
	}
	return members
}

func keep(names []string, members map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !members[name] })
}
