package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// The labels of messages.
const (
	MakerClaimsLabel = "The maker claims"
	personLabel      = "A person"
)

// Describe returns what an output says of an entry that the run has just folded.
//
// To word a new event, add a case to one of the four functions that this one calls. An event with no case is shown nowhere.
func Describe(run *state.Run, entry state.Entry, output Outputs) []Message {
	d := &describer{run: run, entry: entry}
	d.runEvent()
	d.stageEvent()
	d.workEvent()
	d.personEvent()
	return d.shownIn(output)
}

// DescribeDecision is Describe for a decision that is shown outside the course of its run.
func DescribeDecision(asked *state.Asked) []Message {
	var d describer
	d.asked(asked)
	return d.shownIn(Plain)
}

// DescribeCheck is Describe for a check that is shown outside the course of a run.
func DescribeCheck(checked *state.Checked) []Message {
	var d describer
	d.checked(checked)
	return d.shownIn(Plain)
}

type describer struct {
	messages
	run   *state.Run
	entry state.Entry
}

// lane is the entry's own. An entry that no step wrote names none, and is about the lane in focus.
func (d *describer) lane() *state.Lane {
	if d.entry.Step == 0 {
		return d.run.Focus()
	}
	return d.run.Lane(d.entry.Lane)
}

// runEvent words the events that start, hold up or end a run.
func (d *describer) runEvent() {
	switch e := d.entry.Event.(type) {
	case *state.Opened:
		d.opened(e)
	case *state.Prepared:
		d.prepared(e)
	case *state.Sleeping:
		d.say(Plain|Screen, Waiting, "waiting until %s", e.Until.Local().Format(time.DateTime))
	case *state.Tampered:
		d.say(Plain|Screen, Doubt, "%s", e.Reason().Text)
	case *state.Errored:
		d.say(Screen|Report, Bad, "%s", e.Text).labelled("An error stopped the run")
	case *state.Result:
		d.say(Plain, StatusStanding(e.Status).Tone, "%s", Headline(e)).about(e)
		d.say(Report, Neutral, "the run stood at %s, and was resumed", e.Status) // the last result is not in the timeline
	}
}

// stageEvent words the events that take a lane from stage to stage.
func (d *describer) stageEvent() {
	switch e := d.entry.Event.(type) {
	case *state.Entered:
		d.entered(e)
	case *state.Skipped:
		d.say(Everywhere, Quiet, "%s: skipped, %s", e.Stage, e.Why).about(e)
	case *state.Planned:
		d.say(Report, Neutral, "the plan has %s", words.Plural(len(e.Slices), "slice"))
	case *state.Retried:
		d.retried(e)
	case *state.Proved:
		d.say(Plain, Neutral, "%s", loop.DescribeProof(d.lane().Visit().Draft))
	case *state.Locked:
		gate := d.lane().Gate()
		d.say(Report, Good, "%s", loop.DescribeProof(gate))
		d.say(Everywhere, Neutral, "gate locked: %s, %s", words.Plural(len(gate.Red), "case"), words.Plural(len(gate.Files), "file"))
	case *state.Regressed:
		d.say(Plain, Back, "back %s; the work is frozen as %s", Route(e), e.Frozen)
		d.say(Screen|Report, Back, "%s, as %s: %s", Route(e), e.Trigger, e.Fact).labelled("Way back").about(e)
	case *state.Escalated:
		d.say(Everywhere, Back, "%s takes over as maker for this slice. %s", e.Agent, e.Why)
	case *state.Committed:
		if d.run.Mode != state.ModeCheck {
			d.say(Everywhere, Good, "committed %.12s", e.Commit)
		}
	}
}

// workEvent words the events that change the work or judge it.
func (d *describer) workEvent() {
	switch e := d.entry.Event.(type) {
	case *state.TurnStarted:
		d.say(Plain|Screen, Neutral, "%s (%s), turn %d", e.Role, e.Agent, e.N).about(d.run.Turns[len(d.run.Turns)-1])
	case *state.TurnEnded:
		d.turnEdits(e)
		d.turnReply(e)
	case *state.Checked:
		d.checked(e)
		inBaseline := len(d.run.Visits) == 1
		if inBaseline && e.Repeat == 0 {
			standing := CheckStanding(e)
			d.say(Report, standing.Tone, "%s: %s", e.Name, standing).about(e)
		}
	case *state.Round:
		d.round(e)
	case *state.Moved:
		d.moved(e)
	case *state.Frozen:
		if len(e.Edited) > 0 {
			d.say(Plain|Screen, Doubt, "%s", DescribeFrozen(e)).about(e)
		} else {
			d.say(Screen, Neutral, "%s", DescribeFrozen(e)).about(e)
		}
	case *state.Audited:
		for _, found := range e.Findings {
			finding := auditFinding(found, e.Tree)
			d.say(Plain|Screen, finding.Tone, "%s, %s", finding.Label, found).about(finding)
		}
	case *state.Strength:
		d.say(Plain|Screen, Neutral, "gate strength: %d of %s caught, %s",
			e.Caught, words.Plural(e.Tried, "mutant"), words.Plural(len(e.Unguarded), "unguarded line"))
		if len(e.Only) > 0 {
			d.say(Plain|Screen, Neutral, "mutants were tried on %s", TestsTried(e))
		}
	}
}

// personEvent words what a person is asked, and what they do.
func (d *describer) personEvent() {
	switch e := d.entry.Event.(type) {
	case *state.Asked:
		d.asked(e)
	case *state.Answer:
		d.answered(e)
	case *state.Note:
		d.say(Screen|Report, Person, "note for the next turn: %s", e.Text).labelled(personLabel)
	case *state.Ruling:
		d.say(Screen, Person, "%s: %s", RulingWord(*e), e.Text)
	case *state.EditPlan:
		d.say(Screen, Person, "you edited the plan")
	case *state.Limited:
		d.say(Screen, Person, "a limit was raised")
	case *state.Switched:
		d.say(Everywhere, Person, "the %s is now %s", e.Role, e.Agent)
	}
}

func (d *describer) opened(e *state.Opened) {
	d.say(Plain, Neutral, "loopgate run %s: %s", d.run.ID, words.Truncate(d.run.Goal(), goalLength)).AboutRun = true
	if d.run.Demo {
		d.say(Plain, Neutral, "This is the demo. Its agent is scripted; git, the checks and the verdict are real.").AboutRun = true
	}
	if e.Unconfined != "" {
		d.say(Plain|Screen, Doubt, "%s", state.UnconfinedNotice(e.Unconfined)).AboutRun = true
	}
}

func (d *describer) prepared(e *state.Prepared) {
	d.say(Screen, Neutral, "working on").Names = e.Branch
	if len(e.Carried) > 0 {
		d.say(Plain|Screen, Neutral, "carried in as a commit of their own: %s", words.List(e.Carried))
	}
	if len(e.Withheld) > 0 {
		d.say(Plain|Screen, Neutral, "%s", DescribeWithheld(e.Withheld))
	}
	if len(e.Project.Checks) == 0 {
		d.say(Plain, Neutral, "this project has no checks yet")
	}
}

func (d *describer) entered(e *state.Entered) {
	heading := d.say(Plain, Neutral, "%s", e.Stage).about(e)
	if lane := d.lane(); NamesItsSlice(d.run, lane) {
		heading.Text += fmt.Sprintf(", slice %d of %d: %s", lane.Place, len(d.run.Slices), lane.Slice.Title)
	}
}

func (d *describer) retried(e *state.Retried) {
	if e.Feedback == nil {
		return
	}
	switch d.lane().Stage() {
	case state.StageImplement: // the round has said it
	case state.StageGate:
		d.say(Everywhere, Back, "back to the tester: %s", e.Feedback.Text)
	default:
		d.say(Screen, Back, "%s", e.Feedback.Text)
	}
}

// turnEdits says what became of the files that an agent wrote.
func (d *describer) turnEdits(e *state.TurnEnded) {
	if reply := e.Reply.Implement; reply != nil && reply.RootCause != "" {
		d.say(Report, Claim, "%s", reply.RootCause).labelled(MakerClaimsLabel)
	}
	if len(e.Changed) > 0 {
		d.say(Plain, Neutral, "changed %s", words.List(e.Changed))
	}
	if len(e.PutBack) > 0 {
		d.say(Plain, Doubt, "locked, so put back: %s", words.List(e.PutBack))
		d.say(Screen|Report, Doubt, "%s", DescribePutBack(e)).about(e)
	}
	if e.Lost {
		d.say(Plain|Screen, Doubt, "the turn was cut short and its workspace is gone, so its edits are lost")
	}
	if e.Wiped {
		d.say(Plain|Screen, Doubt, "the agent wiped its workspace, which is rebuilt from the last snapshot")
	}
	for _, phrase := range state.DescribeLeftOut(e.Omitted()) {
		d.say(Plain|Screen, Doubt, "left out, %s", phrase)
	}
}

// turnReply says why a turn has no reply, or what a checker's reply holds.
func (d *describer) turnReply(e *state.TurnEnded) {
	turn := d.run.Turns[e.N-1]
	switch {
	case e.Refused != nil:
		d.say(Plain|Screen, Doubt, "%s", e.Refused.Text)
	case e.Void && !e.Lost:
		d.say(Screen, Waiting, "the turn was cut short; its edits are kept")
	}
	if e.Unreadable != "" && !e.Void {
		d.say(Plain|Screen, Doubt, "no reply from the %s: %s", turn.Role, e.Unreadable)
	}
	review := e.Reply.Verify
	if review == nil {
		return
	}
	for _, objection := range review.Findings {
		finding := checkerFinding(objection, turn.From)
		d.say(Plain|Screen, finding.Tone, "checker: %s", objection).about(finding)
	}
	standing := ReviewStanding(d.run, review)
	d.say(Report, standing.Tone, "checker: %s", standing)
}

func (d *describer) checked(e *state.Checked) {
	const commandLength = 80
	standing := OutcomeStanding(e.Outcome)
	message := d.say(Plain|Screen, standing.Tone, "%s: %s (%s, %s)", CheckName(e), e.Outcome, words.Truncate(e.Run, commandLength), e.Took).about(e)
	firstFailure := standing.Tone == Bad && e.Repeat == 0
	if firstFailure && !IsSealed(e) {
		message.Details = words.Lines(e.Text)
	}
}

func (d *describer) round(e *state.Round) {
	standing := RoundStanding(d.run, e)
	message := d.say(Everywhere, standing.Tone, "round %d: %s", e.N, standing).about(e)
	if e.Green {
		return
	}
	message.Text += fmt.Sprintf(", %d failing.", e.Failing)
	if e.Problem != nil {
		message.Text += " " + e.Problem.Text
	}
}

// moveSentences are for the screen. A log names these moves by their Why.
var moveSentences = map[state.Move]string{
	state.MoveReset:       "the work went back to the last commit",
	state.MoveReturn:      "the parent slice's gate came back",
	state.MoveRegenerate:  "golden files were rewritten",
	state.MoveInstall:     "a dependency was installed",
	state.MoveEdit:        "your edit is in",
	state.MoveRestoration: "frozen work was restored",
}

func (d *describer) moved(e *state.Moved) {
	switch {
	case e.Problem != nil:
		d.say(Plain|Screen, Bad, "%s", e.Problem.Text)
	case e.Why == state.MoveCheckedChange:
	case e.Why == state.MoveRollback:
		d.say(Everywhere, Neutral, "that round is frozen and rolled back")
	case e.Why == state.MoveJoin:
		d.say(Plain|Screen, Neutral, "the hidden cases join the work: %s", words.List(e.Files))
	case len(e.Files) == 0:
		d.say(Screen, Neutral, "%s", moveSentences[e.Why])
	default:
		d.say(Plain, Neutral, "%s: %s", e.Why, words.List(e.Files))
		d.say(Screen, Neutral, "%s:", moveSentences[e.Why]).Names = strings.Join(e.Files, ", ")
	}
}

// asked is for a log. The screen has a pane for the decision that waits.
func (d *describer) asked(e *state.Asked) {
	message := d.say(Plain, Waiting, "? %s: %s", e.Kind, e.Text).about(e)
	for _, detail := range e.Detail {
		message.Details = append(message.Details, words.Lines(detail)...)
	}
	for _, reason := range e.Review {
		message.Details = append(message.Details, "- "+reason.Text)
	}
}

func (d *describer) answered(e *state.Answer) {
	if e.Assumed {
		d.say(Plain, Person, "-> %s (unattended)", e.Option)
	} else {
		d.say(Plain, Person, "-> %s", strings.TrimSpace(e.Option+" "+e.Text))
	}
	at := slices.IndexFunc(d.run.Decisions, func(decision *state.Decision) bool { return decision.Answer == e })
	if at < 0 {
		return
	}
	decision := d.run.Decisions[at]
	d.say(Screen, Person, "%s", DescribeAnswer(decision)).about(decision)
	// The report stands alone, so it also says what was asked.
	settled := fmt.Sprintf("%s → %s", decision.Kind, e.Option)
	if decision.Kind == state.AskQuestion || decision.Kind == state.AskContradiction {
		taken, _ := decision.Choice(e.Option)
		settled = decision.Text + " → " + taken.Effect
	}
	switch {
	case !e.Assumed:
		d.say(Report, Person, "%s", joinWithColon(settled, e.Text)).labelled(personLabel)
	case e.Option == state.Approve, decision.Kind == state.AskRegression: // the next event says as much
	default:
		d.say(Report, Neutral, "%s", settled).labelled("Unattended")
	}
}
