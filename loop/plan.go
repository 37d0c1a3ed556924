package loop

import (
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/census"
	"loopgate/state"
)

// replan returns the plan that a frame reply leads to, and the place at which work goes on.
// Committed slices stay. A split replaces the current slice; any other plan, all that are left.
func (r rules) replan(reply *state.FrameReply) (*state.Planned, int) {
	done := max(r.lane.Place-1, 0)
	kept := specsOf(r.Slices[:done])
	if r.visit.Entry.Cause == state.CauseSplit {
		later := specsOf(r.Slices[done+1:])
		children := r.children(r.newSpecs(reply, slices.Concat(kept, later)))
		return &state.Planned{Slices: slices.Concat(kept, children, later)}, done + 1
	}
	specs := r.newSpecs(reply, kept)
	if reply.Trivial && len(specs) == 1 {
		specs[0].Kind = state.SliceQuick
	}
	if r.slice != nil {
		// The slice that was sent back lives on, so that its counters do.
		specs[0].ID, specs[0].BudgetID = r.slice.ID, r.slice.BudgetID
	}
	return &state.Planned{Frame: reply, Slices: append(kept, specs...)}, done + 1
}

func specsOf(plan []*state.Slice) []state.SliceSpec {
	specs := make([]state.SliceSpec, len(plan))
	for i, slice := range plan {
		specs[i] = slice.SliceSpec
	}
	return specs
}

// newSpecs numbers the reply's slices. Planners like to repeat those that stand; these are left out.
func (r rules) newSpecs(reply *state.FrameReply, kept []state.SliceSpec) []state.SliceSpec {
	plans := slices.DeleteFunc(slices.Clone(reply.Slices), func(plan state.SlicePlan) bool {
		return slices.ContainsFunc(kept, func(spec state.SliceSpec) bool { return strings.EqualFold(spec.Title, plan.Title) })
	})
	if len(plans) == 0 {
		plans = reply.Slices
	}
	specs := make([]state.SliceSpec, len(plans))
	for i, plan := range plans {
		id := r.nextSliceID() + i
		specs[i] = state.SliceSpec{SlicePlan: plan, ID: id, BudgetID: id, Kind: state.SliceOrdinary}
		if plan.Setup {
			specs[i].Kind = state.SliceSetup
		} else if plan.Refactor {
			specs[i].Kind = state.SliceRefactor
		}
	}
	return specs
}

func (r rules) nextSliceID() int {
	highest := 0
	for id := range r.SlicesByID {
		highest = max(highest, id)
	}
	return highest + 1
}

// children makes the specs cover the current slice: its gate returns with the
// last of them, and where it has no gate yet, that one takes over its criteria.
func (r rules) children(specs []state.SliceSpec) []state.SliceSpec {
	parent := r.slice
	uncovered := slices.Clone(parent.Criteria)
	for i := range specs {
		specs[i].BudgetID = parent.BudgetID
		specs[i].Keeps = slices.Concat(specs[i].Keeps, census.Without(parent.Keeps, specs[i].Keeps))
		specs[i].HighRisk = specs[i].HighRisk || parent.HighRisk
		uncovered = slices.DeleteFunc(uncovered, func(criterion string) bool { return slices.Contains(specs[i].Criteria, criterion) })
	}
	last := &specs[len(specs)-1]
	last.AlsoMustPass, last.Runtime = slices.Clone(parent.AlsoMustPass), last.Runtime || parent.Runtime
	if parent.Gate != nil {
		last.AlsoMustPass = append(last.AlsoMustPass, parent.ID)
	} else {
		last.Criteria = slices.Concat(last.Criteria, uncovered)
	}
	return specs
}

// wasSplit reports whether the current slice is the child of a split.
func (r rules) wasSplit() bool { return r.slice.BudgetID != r.slice.ID }

// Unplanned lists the card's criteria that no slice repeats. The tester and the checker are given them all the same.
func Unplanned(card state.Card, specs []state.SliceSpec) []string {
	return slices.DeleteFunc(slices.Clone(card.Criteria), func(item string) bool {
		item = strings.ToLower(strings.TrimRight(item, ".。"))
		return slices.ContainsFunc(specs, func(spec state.SliceSpec) bool {
			return strings.Contains(strings.ToLower(spec.Title+"\n"+strings.Join(slices.Concat(spec.Criteria, spec.Keeps), "\n")), item)
		})
	})
}

// Plan returns the run's slices as they were planned.
func Plan(run *state.Run) []state.SliceSpec { return specsOf(run.Slices) }

func unplannedLines(items []string) []string {
	for i := range items {
		items[i] = "In the request, and in no slice word for word: " + items[i]
	}
	return items
}

// meantFiles lists the files that the slice is about: those of its plan, and what may be paths in a request that had no planner.
func (r rules) meantFiles() []string {
	if r.Frame != nil {
		return r.slice.Files
	}
	words := strings.FieldsFunc(r.Request, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\",:;()", r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, ".")
	}
	return words
}
