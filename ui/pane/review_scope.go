package pane

import (
	"slices"

	"loopgate/state"
	"loopgate/ui/detail"
)

type scopeKind int

const (
	scopeSlice scopeKind = iota
	scopeRound
	scopeRun
	scopeSinceReview
	scopeKinds
)

// diffScope chooses the two trees that the review compares.
type diffScope struct {
	kind scopeKind
	// picked is a change that a line of evidence opened. It comes before kind.
	picked *detail.Diff
	// lastReviewed is the work as the person last judged or commented on it.
	lastReviewed string
}

// record takes note of an event that the run has already folded.
func (s *diffScope) record(c Context, event state.Event) {
	switch event := event.(type) {
	case *state.Answer:
		i := slices.IndexFunc(c.Run.Decisions, func(d *state.Decision) bool { return d.Answer == event })
		if i < 0 || event.Assumed {
			return
		}
		if decision := c.Run.Decisions[i]; decision.Kind == state.AskVerdict {
			s.lastReviewed = decision.Tree
		}
	case *state.GoBack:
		if len(event.Comments) > 0 {
			s.lastReviewed = c.Lane.Tree
		}
	case *state.Opened:
		s.kind = scopeSlice
	case *state.Result:
		s.kind = scopeRun
	}
}

// reset goes back to the slice's change.
func (s *diffScope) reset() {
	s.kind = scopeSlice
	s.picked = nil
}

// diffOf returns a scope's change, if the run has got so far.
func (s *diffScope) diffOf(c Context, kind scopeKind) (diff detail.Diff, exists bool) {
	slice := c.Lane.Slice
	switch {
	case kind == scopeRun && c.Run.Start != nil:
		return detail.Diff{Title: "whole run", From: c.Run.Start.Tree, To: c.Lane.Tree}, true
	case kind == scopeSinceReview && s.lastReviewed != "":
		return detail.Diff{Title: "since your last review", From: s.lastReviewed, To: c.Lane.Tree}, true
	case slice == nil:
		return diff, false
	case kind == scopeSlice && c.Lane.Base != "":
		return detail.SliceDiff(c.Run, slice), true
	case kind == scopeRound && len(slice.Rounds) > 0:
		return detail.RoundDiff(c.Run, slice.Rounds[len(slice.Rounds)-1]), true
	default:
		return diff, false
	}
}

// diff returns the change to show.
func (s *diffScope) diff(c Context) detail.Diff {
	if s.picked != nil {
		return *s.picked
	}
	diff, exists := s.diffOf(c, s.kind)
	if !exists {
		diff, _ = s.diffOf(c, scopeRun)
	}
	return diff
}

// next goes to the next scope that shows something else, and reports whether there was one.
func (s *diffScope) next(c Context) bool {
	if s.picked != nil {
		s.picked = nil
		return true
	}
	for step := scopeKind(1); step < scopeKinds; step++ {
		kind := (s.kind + step) % scopeKinds
		diff, exists := s.diffOf(c, kind)
		if exists && diff != s.diff(c) {
			s.kind = kind
			return true
		}
	}
	return false
}
