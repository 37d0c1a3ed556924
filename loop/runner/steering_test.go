package runner_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loopgate/adapters/git"
	"loopgate/internal/testenv"
	"loopgate/loop/runner"
	"loopgate/state"
	"loopgate/state/config"
)

// The maker adds a line each turn, and hangs while the file `hang` exists.
const agent = `cat > "$HOME/prompt-$LOOPGATE_STAGE"
case $LOOPGATE_STAGE in
implement)
	echo "fixed $LOOPGATE_TURN" >> value.txt
	if rm "$HOME/hang" 2>/dev/null; then echo hanging; sleep 600; fi ;;
verify) cat "$HOME/verdict" 2>/dev/null || echo '{"approved":true}' ;;
esac`

// session is a --gate run with a person at the screen.
type session struct {
	*runner.Runner
	t       *testing.T
	env     testenv.Env
	repo    *git.Repo
	seen    state.Run
	entries chan state.Entry
	hanging chan struct{}
}

func start(t *testing.T, home map[string]string) *session {
	t.Helper()
	s := &session{t: t, env: testenv.New(t), entries: make(chan state.Entry, 1000), hanging: make(chan struct{}, 1)}
	s.env.Apply(t)
	testenv.Write(t, s.env.Home, home)
	var err error
	s.repo, err = git.Open(t.Context(), s.env.Repo(t, map[string]string{"value.txt": "", "check.sh": "grep -q fixed value.txt\n"}))
	s.must(err)
	settings := config.Defaults()
	settings.Agents = map[string]state.AgentConfig{"fake": {Command: []string{"sh", "-c", agent}}}
	s.Runner, err = runner.Start(s.repo, runner.Options{Started: state.Started{Request: "fix it", GateCommand: "sh check.sh", Config: settings}})
	s.must(err)
	s.Attended = true
	ctx, cancel := context.WithCancel(t.Context())
	driven := make(chan error)
	go func() {
		driven <- s.Drive(ctx, state.Watcher{
			Event: func(entry state.Entry) { s.entries <- entry },
			Output: func(_ int, item state.Output) {
				if strings.Contains(item.Text, "hanging") {
					s.hanging <- struct{}{}
				}
			},
		})
	}()
	t.Cleanup(func() {
		cancel()
		s.must(<-driven)
	})
	return s
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func next[E state.Event](s *session) E {
	s.t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case entry := <-s.entries:
			s.seen.Apply(entry)
			if event, ok := entry.Event.(E); ok {
				return event
			}
		case <-timeout:
			s.t.Fatalf("no %T came", *new(E))
		}
	}
}

func (s *session) decision(kind state.DecisionKind) *state.Asked {
	s.t.Helper()
	asked := next[*state.Asked](s)
	if asked.Kind != kind {
		s.t.Fatalf("asked %s (%s), want %s", asked.Kind, asked.Text, kind)
	}
	return asked
}

// approve takes the verdict, and checks what the branch then holds.
func (s *session) approve(verdict *state.Asked, want string) {
	s.t.Helper()
	s.must(s.Send(state.Answer{ID: verdict.ID, Option: state.Approve}))
	result := next[*state.Result](s)
	if got := s.env.Git(s.t, s.repo.Top, "show", result.Branch+":value.txt"); result.Status != state.StatusPass || got != want {
		s.t.Errorf("%s, with %q on the branch; want PASS and %q", result.Status, got, want)
	}
}

func (s *session) wantInPrompt(stage state.Stage, want string) {
	s.t.Helper()
	if prompt, _ := os.ReadFile(filepath.Join(s.env.Home, "prompt-"+string(stage))); !strings.Contains(string(prompt), want) {
		s.t.Errorf("the %s prompt lacks %q:\n%s", stage, want, prompt)
	}
}

func TestAnInterruptedTurnKeepsItsEditsAndTheNextGetsTheNote(t *testing.T) {
	s := start(t, map[string]string{"hang": ""})
	<-s.hanging
	s.must(s.Send(state.Interrupt{}))
	if ended := next[*state.TurnEnded](s); !ended.Void || !s.seen.Paused {
		t.Fatalf("the turn ended as %+v, paused %t", ended, s.seen.Paused)
	}
	s.must(errors.Join(s.Send(state.Note{Text: "mind the gap"}), s.Send(state.Pause{})))
	verdict := s.decision(state.AskVerdict)
	s.wantInPrompt(state.StageImplement, "mind the gap")
	s.approve(verdict, "fixed 1\nfixed 2")
	if rounds := s.seen.Result.Rounds; rounds != 1 {
		t.Errorf("%d rounds, want 1", rounds)
	}
}

func TestLineCommentsGoToTheMakerAndFrozenWorkCanBeRestored(t *testing.T) {
	s := start(t, nil)
	stale := s.decision(state.AskVerdict)
	if err := s.Send(state.GoBack{To: state.StageGate, Fact: "x"}); state.HintOf(err) == "" {
		t.Errorf("going back to the gate under --gate gave %v", err)
	}
	s.must(s.Send(state.GoBack{To: state.StageImplement, Comments: []state.Comment{{File: "value.txt", Line: 1, Text: "say more"}}}))
	back := next[*state.Regressed](s)
	s.decision(state.AskVerdict)
	s.wantInPrompt(state.StageImplement, "value.txt:1: say more")
	if s.Send(state.Answer{ID: stale.ID, Option: state.Approve}) == nil {
		t.Fatal("an answer to the earlier verdict approved the later work")
	}
	s.must(s.Send(state.Restore{Ref: back.Frozen}))
	s.approve(s.decision(state.AskVerdict), "fixed 1")
}

func TestThePersonsEditIsJudgedLikeAnyOther(t *testing.T) {
	s := start(t, nil)
	tree := s.decision(state.AskVerdict).Tree
	if err := s.Send(state.EditFile{Tree: tree, Path: "check.sh", Content: []byte("true\n")}); err == nil {
		t.Error("a locked file could be edited")
	}
	s.must(s.Send(state.EditFile{Tree: tree, Path: "value.txt", Content: []byte("broken\n")}))
	red := s.decision(state.AskRegression)
	s.must(s.Send(state.EditFile{Tree: red.Tree, Path: "value.txt", Content: []byte("fixed by hand\n")}))
	verdict := s.decision(state.AskVerdict)
	s.wantInPrompt(state.StageVerify, "+fixed by hand")
	s.approve(verdict, "fixed by hand")
}

func TestAnOverruledFindingStaysOverruled(t *testing.T) {
	s := start(t, map[string]string{"verdict": `{"approved":false,"findings":[{"priority":"P1","text":"too short"}]}`})
	s.decision(state.AskRegression)
	s.must(s.Send(state.Ruling{ID: state.Objection{Text: "too short"}.ID(), Overruled: true}))
	s.decision(state.AskVerdict)
	s.must(s.Send(state.GoBack{To: state.StageImplement, Fact: "once more"}))
	verdict := s.decision(state.AskVerdict)
	s.wantInPrompt(state.StageVerify, "too short (the person overruled this)")
	s.approve(verdict, "fixed 1\nfixed 3")
}

func TestAnotherProcessCanAnswerARunningRun(t *testing.T) {
	s := start(t, nil)
	s.decision(state.AskVerdict)
	if status, err := runner.Status(s.repo, ""); err != nil || status.Status != state.StatusRunning || status.Decision == nil {
		t.Errorf("status is %+v, %v", status, err)
	}
	answered, err := runner.Answer(s.repo, "", state.Answer{Option: state.Approve})
	if s.must(err); !answered.Running || next[*state.Result](s).Status != state.StatusPass {
		t.Errorf("answered %+v, and the run is %s", answered, s.seen.Result.Status)
	}
}
