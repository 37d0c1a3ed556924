package ui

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

// scopes chooses the two trees of the diff.
type scopes struct {
	kind scopeKind
	// picked is a change that a line of evidence opened. It comes before kind.
	picked *detail.Diff
	// lastReviewed is the work as the person last judged or commented on it.
	lastReviewed string
}

func (v *reviewView) record(event state.Event) {
	switch event := event.(type) {
	case *state.Asked:
		if event.Kind == state.AskVerdict && v.followed != view(v) {
			v.kind, v.picked = scopeSlice, nil
		}
	case *state.Answer:
		if i := slices.IndexFunc(v.run.Decisions, func(d *state.Decision) bool { return d.Answer == event }); i >= 0 {
			if decision := v.run.Decisions[i]; decision.Kind == state.AskVerdict && !event.Assumed {
				v.lastReviewed = decision.Tree
			}
		}
	case *state.GoBack:
		if len(event.Comments) > 0 {
			v.lastReviewed = v.run.Focus().Tree
		}
	case *state.Opened:
		v.kind = scopeSlice
	case *state.Result:
		v.kind = scopeRun
	}
}

// of returns a scope's change, if the run has got so far.
func (s *scopes) of(kind scopeKind, run *state.Run) (diff detail.Diff, exists bool) {
	slice := run.Focus().Slice
	switch {
	case kind == scopeSlice && slice != nil && slice.Lane.Base != "":
		return detail.SliceDiff(run, slice), true
	case kind == scopeRound && slice != nil && len(slice.Rounds) > 0:
		return detail.RoundDiff(run, slice.Rounds[len(slice.Rounds)-1]), true
	case kind == scopeRun && run.Start != nil:
		return detail.Diff{Title: "whole run", From: run.Start.Tree, To: run.Focus().Tree}, true
	case kind == scopeSinceReview && s.lastReviewed != "":
		return detail.Diff{Title: "since your last review", From: s.lastReviewed, To: run.Focus().Tree}, true
	}
	return diff, false
}

func (s *scopes) scope(run *state.Run) detail.Diff {
	if s.picked != nil {
		return *s.picked
	}
	diff, exists := s.of(s.kind, run)
	if !exists {
		diff, _ = s.of(scopeRun, run)
	}
	return diff
}

// nextScope reports whether there was another.
func (s *scopes) nextScope(run *state.Run) bool {
	if s.picked != nil {
		s.picked = nil
		return true
	}
	for step := scopeKind(1); step < scopeKinds; step++ {
		kind := (s.kind + step) % scopeKinds
		if diff, exists := s.of(kind, run); exists && diff != s.scope(run) {
			s.kind = kind
			return true
		}
	}
	return false
}
