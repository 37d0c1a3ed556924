package suite

import (
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// pairUnits sets Other on the units that are in both versions. The surest matches are made first.
func (s *Suite) pairUnits() {
	s.pairBy(func(u *Unit) string { return u.File.Path + "\n" + u.Name + "\n" + u.BodyKey })
	s.pairBy(func(u *Unit) string { return u.Name + "\n" + u.BodyKey })
	s.pairBy(func(u *Unit) string { return u.File.Path + "\n" + u.BodyKey })
	s.pairBy(func(u *Unit) string { return u.File.Path + "\n" + u.Name })
	s.pairBy(func(u *Unit) string { return u.BodyKey })
	s.pairBy(func(u *Unit) string { return u.Name })
	s.pairSimilar()
}

func pair(old, now *Unit) { old.Other, now.Other = now, old }

// pairBy pairs the units, not yet paired, that have the same key.
func (s *Suite) pairBy(keyOf func(*Unit) string) {
	unpaired := map[string][]*Unit{}
	for _, u := range s.New {
		if u.Other == nil {
			key := keyOf(u)
			unpaired[key] = append(unpaired[key], u)
		}
	}
	for _, u := range s.Old {
		if u.Other != nil {
			continue
		}
		if key := keyOf(u); len(unpaired[key]) > 0 {
			pair(u, unpaired[key][0])
			unpaired[key] = unpaired[key][1:]
		}
	}
}

// pairSimilar pairs the tests that were renamed and edited at once.
func (s *Suite) pairSimilar() {
	const minSimilarity = 0.6
	unpaired := map[*change.File][]*Unit{}
	for _, u := range s.New {
		if u.Other == nil && u.Runs {
			unpaired[u.File] = append(unpaired[u.File], u)
		}
	}
	for _, u := range s.Old {
		if u.Other != nil || !u.Runs {
			continue
		}
		candidates := unpaired[u.File]
		i, similarity := MostSimilar(u.Body, candidates, func(u *Unit) source.Run { return u.Body })
		if similarity >= minSimilarity {
			pair(u, candidates[i])
			unpaired[u.File] = Without(candidates, i)
		}
	}
}

// MostSimilar returns the index of the candidate that shares most names and values with the run, and that share, from 0 to 1.
func MostSimilar[T any](r source.Run, candidates []T, tokensOf func(T) source.Run) (best int, similarity float64) {
	const closeEnough = 0.9
	own := idiom.Vocabulary(r)
	for i, candidate := range change.Candidates(candidates) {
		theirs, shared := idiom.Vocabulary(tokensOf(candidate)), 0
		for text := range theirs {
			if own[text] {
				shared++
			}
		}
		if share := float64(shared) / float64(max(1, len(own)+len(theirs)-shared)); share > similarity {
			best, similarity = i, share
		}
		if similarity > closeEnough {
			break
		}
	}
	return best, similarity
}

// Without removes an item near the front of a list, at a cost that does not grow with the list.
func Without[T any](list []T, i int) []T {
	copy(list[1:], list[:i])
	return list[1:]
}
