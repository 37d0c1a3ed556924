package ui

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"loopgate/state"
)

// recorder is a session that keeps the commands it is sent.
type recorder struct {
	dir      string
	mutex    sync.Mutex
	commands []state.Command
	refusal  error
	changes  []state.FileChange
}

func (*recorder) Drive(ctx context.Context, _ state.Watcher) error { <-ctx.Done(); return ctx.Err() }
func (r *recorder) Dir() string                                    { return r.dir }

func (r *recorder) Send(command state.Command) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.commands = append(r.commands, command)
	return r.refusal
}

func (r *recorder) Changes(context.Context, string, string) ([]state.FileChange, error) {
	return r.changes, nil
}

func (*recorder) ReadFile(context.Context, string, string) ([]byte, error) { return nil, nil }

// bench runs the root model as Bubble Tea would, but on the test's goroutine. It starts on a run's screen.
type bench struct {
	*runScreen
	root *model
	// testCtx outlasts the screens.
	testCtx  context.Context
	session  *recorder
	messages chan tea.Msg
}

func newBench(t testing.TB, words string, options Options) *bench {
	t.Helper()
	return newBenchIn(t, t.TempDir(), words, options)
}

// newBenchIn opens a screen on the run whose folder is dir.
func newBenchIn(t testing.TB, dir, words string, options Options) *bench {
	t.Helper()
	root, err := newModel(options)
	if err != nil {
		t.Fatal(err)
	}
	session := &recorder{dir: dir, changes: []state.FileChange{{
		Path: words + ".go", Status: state.Modified,
		Before: []byte("package cart\n\nvar total = 1 // " + strings.ReplaceAll(words, "\n", "") + "\n"),
		After:  []byte("package cart\n\nvar total = 2 // " + strings.ReplaceAll(words, "\n", "") + "\n"),
		Hunks:  []state.Hunk{{OldStart: 3, OldLines: 1, NewStart: 3, NewLines: 1}},
	}}}
	b := &bench{root: root, testCtx: t.Context(), session: session, messages: make(chan tea.Msg, 1000)}
	b.runScreen = b.screenFor(session)
	b.show(b.runScreen)
	b.update(tea.ColorProfileMsg{Profile: colorprofile.TrueColor})
	b.update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return b
}

func (b *bench) screenFor(session Session) *runScreen {
	s := newRunScreen(b.testCtx, b.root.terminal, connect(b.testCtx, session), ownership{})
	s.highlighting = true // the lexer keeps a clock of its own, which made-up time would upset
	return s
}

// show starts the root model on a screen, and lets that read what it needs.
func (b *bench) show(first screen) {
	b.root.screen = first
	b.launch(b.root.Init())
	b.catchUp()
}

// catchUp handles messages until all that is left waits for time to pass.
func (b *bench) catchUp() {
	synctest.Wait()
	for len(b.messages) > 0 {
		b.update(<-b.messages)
		synctest.Wait()
	}
}

// update handles a message, and whatever follows until its frame is on the screen.
func (b *bench) update(msg tea.Msg) {
	if batch, many := msg.(tea.BatchMsg); many {
		for _, cmd := range batch {
			b.launch(cmd)
		}
		return
	}
	_, cmd := b.root.Update(msg)
	b.launch(cmd)
	for b.root.screen.isSaving() {
		b.update(<-b.messages)
	}
}

func (b *bench) launch(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case b.messages <- cmd():
		case <-b.testCtx.Done():
		}
	}()
}

// wait lets time pass, and handles what comes meanwhile. Inside synctest it takes none.
func (b *bench) wait(d time.Duration) {
	for end := time.After(d); ; {
		select {
		case msg := <-b.messages:
			b.update(msg)
		case <-end:
			return
		}
	}
}

// play runs a test in made-up time, which goes on afterwards until the screen's timers have run out.
func play(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Minute)
		test(t)
	})
}

// happen gives the screen some events in one batch.
func (b *bench) happen(events ...state.Event) {
	b.deliver(func(in *inbox) {
		for _, event := range events {
			in.updates = append(in.updates, runUpdate{entry: state.Entry{At: time.Now(), Event: event}})
		}
	})
}

// endDrive tells the screen that Drive has returned.
func (b *bench) endDrive() { b.deliver(func(in *inbox) { in.closed = true }) }

// deliver changes the inbox, and has the screen take from it with no time passing.
func (b *bench) deliver(change func(*inbox)) {
	in := b.connection.inbox
	in.change(func() {
		change(in)
		in.lastTaken = time.Time{}
	})
	b.catchUp()
}

var specialKeys = map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace}

// strike presses a key with no pause after it.
func (b *bench) strike(key string) {
	if code, special := specialKeys[key]; special {
		b.update(tea.KeyPressMsg{Code: code})
	} else {
		b.update(tea.KeyPressMsg{Code: []rune(key)[0], Text: key})
	}
}

// keys presses keys at a person's pace.
func (b *bench) keys(keys ...string) {
	for _, key := range keys {
		b.wait(350 * time.Millisecond)
		b.strike(key)
	}
	b.wait(150 * time.Millisecond)
}

func (b *bench) say(words string) {
	b.update(tea.PasteMsg{Content: words})
	b.keys("enter")
}

func (b *bench) screen() string { return ansi.Strip(b.root.frame) }

func (b *bench) sent() string {
	b.session.mutex.Lock()
	defer b.session.mutex.Unlock()
	var sent []string
	for _, command := range b.session.commands {
		sent = append(sent, strings.TrimPrefix(fmt.Sprintf("%T%v", command, command), "state."))
	}
	b.session.commands = nil
	return strings.Join(sent, " ")
}

func asked(id string, kind state.DecisionKind, words string, options ...string) *state.Asked {
	question := &state.Asked{ID: id, Kind: kind, Text: words, Detail: []string{words, words, words}, Options: options, Recommended: options[0], Tree: "t3"}
	for _, option := range options {
		choice := state.Choice{Option: option, Effect: words}
		choice.NeedsText = option == state.Reject || option == state.Revise || option == state.Other
		if choice.NeedsText {
			choice.Prompt = "Why"
		}
		question.Choices = append(question.Choices, choice)
	}
	return question
}

// story is a run in scenes, each ending where a person might look. Every outside text in it is words.
func story(words string) [][]state.Event {
	plan := &state.FrameReply{Goal: words, InScope: state.Lines{words}, Slices: []state.SlicePlan{{Title: words, Criteria: state.Lines{words, "second"}, Files: []string{words}}}}
	named := state.Case{Criterion: 1, Name: words}
	red := []state.CaseResult{{Case: named, Outcome: state.Failed, Failure: &state.Failure{File: words, Line: 3, Text: words}}}
	turn := func(n int, stage state.Stage, from, to string, reply state.Reply) []state.Event {
		return []state.Event{
			&state.Entered{Stage: stage, Slice: min(n-1, 1)}, &state.TurnStarted{N: n, Stage: stage, Role: stage.Role(), Agent: words, From: from},
			&state.TurnEnded{N: n, Tree: to, Reply: reply, PutBack: []string{words}, Changed: []string{words}},
		}
	}
	verdict := asked("d6", state.AskVerdict, words, state.Approve, state.Reject, state.Stop)
	verdict.Review = []state.Reason{{Code: state.CodeHighRisk, Text: words}}
	objection := state.Objection{Priority: "P2", File: words + ".go", Line: 3, Text: words}
	return [][]state.Event{
		{
			&state.Started{ID: "run", Request: words, Demo: true, Config: state.Config{Limits: state.Limits{Rounds: 10}}}, &state.Opened{},
			&state.Prepared{Tree: "t0", Branch: words}, &state.StepStarted{What: words},
		},
		append(turn(1, state.StageFrame, "t0", "t0", state.Reply{Frame: plan}), asked("d1", state.AskQuestion, words, "1", "2", "3", "4", "5", "6", "7", "8", state.Other)),
		{&state.Answer{ID: "d1", Option: "1"}, asked("d2", state.AskFrame, words, state.Approve, state.Revise, state.Stop)},
		append([]state.Event{
			&state.Answer{ID: "d2", Option: state.Approve}, &state.Planned{Frame: plan, Slices: []state.SliceSpec{{SlicePlan: plan.Slices[0], ID: 1}}},
			&state.Skipped{Stage: state.StageModel, Why: words},
		}, append(turn(2, state.StageGate, "t0", "t1", state.Reply{}),
			&state.Drafted{Gate: state.Gate{GateReply: state.GateReply{Command: words, Cases: []state.Case{named}}, Tree: "t1", Files: []string{words}}},
			&state.Proved{Proof: state.ProofRed, Red: red}, asked("d3", state.AskGate, words, state.Approve, state.Revise, state.Stop))...),
		append([]state.Event{&state.Answer{ID: "d3", Option: state.Approve}, &state.Locked{}}, append(turn(3, state.StageImplement, "t1", "t2", state.Reply{}),
			&state.Round{N: 1, Turn: 3, Tree: "t2", Gate: 1, Cases: red, Failing: 1},
			asked("d4", state.AskEscape, words, state.Split, state.Downgrade, state.Guide, state.Switch, state.Retry, state.Stop))...),
		append([]state.Event{
			&state.Answer{ID: "d4", Option: state.Retry}, &state.Frozen{Ref: "refs/frozen", Tree: "t2", Base: "t1", SliceID: 1, Why: words},
			&state.Regressed{From: state.StageVerify, To: state.StageGate, Trigger: words, Fact: words, SliceID: 1},
		}, append(turn(4, state.StageVerify, "t3", "t3", state.Reply{Verify: &state.VerifyReply{Approved: true, Findings: []state.Objection{objection}}}),
			&state.Verified{Tree: "t3", Checks: []state.CheckResult{{Name: words, Green: true}}},
			&state.Strength{Tree: "t3", Tried: 2, Caught: 1, Unguarded: []state.Unguarded{{Place: state.Place{File: words + ".go", Line: 1}}}}, verdict)...),
		{
			&state.Answer{ID: "d6", Option: state.Approve}, &state.Committed{Slice: 1, Commit: "c1", Tree: "t3"},
			&state.Result{Status: state.StatusNeedsReview, Reasons: verdict.Review, Hint: words, Branch: words, ChangedFiles: 1, Risks: []string{words}},
		},
	}
}

// The scenes of story that tests start from.
const (
	atQuestion = 1
	atPlan     = 2
	atVerdict  = 5
)

func benchAt(t testing.TB, scene int) *bench {
	b := newBench(t, "cart", Options{})
	for _, events := range story("cart")[:scene+1] {
		b.happen(events...)
	}
	return b
}
