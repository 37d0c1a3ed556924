package loop

import (
	"fmt"
	"slices"

	"loopgate/state"
)

// maxRejections is how often the checker may reject a slice before the hatch opens.
const maxRejections = 3

// review gets the checker's verdict, with the gate's strength measured beside it.
func (r rules) review(strength *Mutate) Step {
	var due together
	if r.Roles.Agent(state.Checker) != state.NoChecker {
		switch step := r.turn().(type) {
		case Turn, Sleep:
			due = append(due, step)
		case nil:
			if blocking, rejected := r.objections(r.visit.Reply().Verify); rejected {
				return r.rejected(blocking)
			}
		default:
			return step
		}
	}
	if strength != nil {
		due = append(due, *strength)
	}
	return due.orNil()
}

// objections returns the findings that block, after the person's rulings, and whether the verdict is a rejection.
func (r rules) objections(reply *state.VerifyReply) (blocking []state.Objection, rejected bool) {
	if reply == nil {
		return nil, false
	}
	// A refusal that marks nothing as grave rests on all that it lists.
	onAll := !reply.Approved && !slices.ContainsFunc(reply.Findings, state.Objection.IsGrave)
	for _, objection := range reply.Findings {
		blocks := onAll || objection.IsGrave()
		if ruling, ruled := r.Rulings[objection.ID()]; ruled {
			blocks = !ruling.Overruled
		}
		if blocks {
			blocking = append(blocking, objection)
		}
	}
	bareRefusal := onAll && len(reply.Findings) == 0
	return blocking, len(blocking) > 0 || bareRefusal
}

// Rejects reports whether a review sends the work back, after the person's rulings.
func Rejects(run *state.Run, reply *state.VerifyReply) bool {
	_, rejected := rules{Run: run}.objections(reply)
	return rejected
}

// ReviewedTree returns the tree of the checker's last review, if its next may read only what has changed since, or else "".
// It reads the whole again after a new plan, as another agent, and after a refusal that named nothing to mend.
func ReviewedTree(run *state.Run, lane *state.Lane) string {
	for _, visit := range slices.Backward(lane.Visits) {
		if visit.Stage == state.StageFrame || visit.Stage == state.StageModel {
			return ""
		}
		for _, turn := range slices.Backward(visit.Finished()) {
			review := turn.Ended.Reply.Verify
			if review == nil {
				continue
			}
			bareRefusal := !review.Approved && len(review.Findings) == 0
			if bareRefusal || turn.Agent != run.Roles.Agent(state.Checker) {
				return ""
			}
			return turn.From
		}
	}
	return ""
}

func (r rules) rejections() int {
	count := 0
	for _, turn := range r.TurnsOf(state.Checker, r.slice.ID) {
		if _, rejected := r.objections(turn.Ended.Reply.Verify); rejected {
			count++
		}
	}
	return count
}

// rejected goes back to the earliest stage that a finding calls into question.
func (r rules) rejected(blocking []state.Objection) Step {
	ofKind := func(kind string) bool {
		return slices.ContainsFunc(blocking, func(o state.Objection) bool { return o.Kind == kind })
	}
	back := regression{
		trigger: "the checker found a fault", to: state.StageImplement, code: state.CodeRejected,
		feedback: &state.Feedback{Objections: blocking},
	}
	switch {
	case len(blocking) == 0:
		back.feedback.Text = "It rejects the change without a finding."
	case ofKind("understanding"):
		back.trigger, back.to = "the checker found a misunderstanding", state.StageFrame
	case ofKind("gate"):
		back.trigger, back.to = "the checker found a missing case", state.StageGate
	}
	if count := r.rejections(); count >= maxRejections {
		text := fmt.Sprintf("The checker has rejected this slice %d times.", count)
		return r.stuckMaker(r.stuckOn(back, text, state.StageImplement))
	}
	return r.regress(back)
}

// objectionsAt returns the last review's findings on the commented lines, which a comment often answers.
func (r rules) objectionsAt(comments []state.Comment) []state.Objection {
	reviews := r.TurnsOf(state.Checker, r.slice.ID)
	if len(reviews) == 0 || reviews[len(reviews)-1].Ended.Reply.Verify == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(reviews[len(reviews)-1].Ended.Reply.Verify.Findings), func(o state.Objection) bool {
		return !slices.ContainsFunc(comments, func(c state.Comment) bool {
			return c.File == o.File && c.Line <= o.Line && o.Line <= max(c.Line, c.EndLine)
		})
	})
}
