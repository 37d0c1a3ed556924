package runner

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"loopgate/adapters/agent"
	"loopgate/adapters/git"
	"loopgate/adapters/proc"
	"loopgate/gate/leak"
	"loopgate/loop"
	"loopgate/loop/prompt"
	"loopgate/state"
	"loopgate/state/card"
	"loopgate/state/journal"
	"loopgate/state/secret"
)

// Options say what run to start.
type Options struct {
	state.Started
	// Agent takes every role and Checker the checker's, over the configuration.
	Agent, Checker string
	Unattended     bool
	// Protect adds to the configuration's.
	Protect []string
}

// Start checks all that can be checked without a workspace, and opens a new run.
func Start(repo *git.Repo, options Options) (*Runner, error) {
	started := options.Started
	started.Format, started.Checkout = state.Format, repo.Top
	// The goal goes on to name a branch, where no mask could find a secret again.
	mask := leak.Mask(repo.Top, started.Config)
	started.Request = mask.With(secret.Keys([]byte(started.Request))...).String(started.Request)
	started.Card = card.Read(started.Request)
	started.Config.Protect = slices.Concat(started.Config.Protect, options.Protect, started.Card.Untouchable())
	if given := started.GateCheck; given != nil {
		given.Name, given.Run = "gate", cmp.Or(given.Run, "skill check "+strings.Join(given.Skills, " "))
		started.GateCommand = given.Run
	}
	started.Mode = started.ImpliedMode()
	var err error
	if started.Config.Roles, err = Cast(options, repo.Top); err != nil {
		return nil, err
	}
	store := journal.Runs(repo.CommonDir)
	if started.Mode == state.ModeCheck {
		store = journal.CheckRuns(repo.CommonDir)
	}
	r := newRunner(repo, store)
	r.mask = withGateKeys(mask, &started)
	if r.prompts, err = prompt.Load(started.Config.Prompts); err != nil {
		return nil, err
	}
	if started.ID, err = store.NewID(); err != nil {
		return nil, err
	}
	r.id = started.ID
	if r.journal, _, err = store.Open(r.id); err != nil {
		return nil, err
	}
	return r, r.open(state.Opened{Unattended: options.Unattended}, &started)
}

func newRunner(repo *git.Repo, store journal.Store) *Runner {
	r := &Runner{
		repo: repo, store: store, run: &state.Run{},
		commands: make(chan pendingCommand), outcomes: make(chan outcome), done: make(chan struct{}),
	}
	r.onEnd = r.end
	return r
}

// open journals that this process has the run, and keeps those entries for Drive to replay.
func (r *Runner) open(opened state.Opened, started *state.Started, more ...state.Event) error {
	r.repo = new(*r.repo)
	r.repo.Env = []string{proc.OwnerVariable + "=" + r.Dir()}
	r.watch.Event = func(entry state.Entry) { r.past = append(r.past, entry) }
	var events []state.Event
	if started == nil {
		started = &r.run.Started
		opened.Location = locationOf(r.ownCheckout(context.Background()))
	} else {
		opened.Location = locationOf(r.repo)
		events = append(events, started)
	}
	if r.mask == nil { // finding the secrets reads the whole checkout, so it is done once
		r.mask = maskFor(r.repo, started)
	}
	opened.Agents = agent.Available(started.Config, opened.Location.Checkout)
	opened.Unconfined = unconfined(started.Config)
	if started.Demo {
		opened.Agents = slices.Sorted(maps.Keys(started.Config.Agents)) // never a real one, which would cost money
	}
	if err := r.record(nil, slices.Concat(events, []state.Event{&opened}, more)...); err != nil {
		return errors.Join(err, r.closeJournal())
	}
	return nil
}

// maskFor hides the checkout's secrets, and a key that the user's own gate sets, which may be known from nowhere else.
func maskFor(repo *git.Repo, started *state.Started) *secret.Mask {
	return withGateKeys(leak.Mask(repo.Top, started.Config), started)
}

func withGateKeys(mask *secret.Mask, started *state.Started) *secret.Mask {
	return mask.With(secret.Keys([]byte(started.GateCommand))...)
}

// Cast gives each role an agent that exists.
func Cast(options Options, checkout string) (state.Roles, error) {
	config := options.Config
	roles := config.Roles
	if err := agent.CheckEfforts(config); err != nil {
		return roles, err
	}
	if options.Agent != "" {
		roles = state.Roles{Default: options.Agent, Fallback: roles.Fallback, Escalate: roles.Escalate}
	}
	roles.Checker = cmp.Or(options.Checker, roles.Checker)
	if options.Mode == state.ModeCheck {
		roles = state.Roles{Checker: cmp.Or(options.Checker, state.NoChecker)}
		return roles, findAgents(roles, []state.Role{state.Checker}, config, checkout)
	}
	if slices.ContainsFunc(state.AllRoles, func(role state.Role) bool { return roles.Agent(role) == "" }) {
		var err error
		if roles.Default, err = agent.Default(config, checkout); err != nil && roles.Maker == "" {
			return roles, err
		} else if err != nil {
			roles.Default = roles.Maker
		}
	}
	return roles, findAgents(roles, state.AllRoles, config, checkout)
}

func findAgents(roles state.Roles, needed []state.Role, config state.Config, checkout string) error {
	for _, role := range needed {
		if name := roles.Agent(role); role != state.Checker || name != state.NoChecker {
			if _, err := agent.Find(name, config, checkout); err != nil {
				return err
			}
		}
	}
	for _, reserve := range []string{roles.Fallback, roles.Escalate} {
		if reserve == "" {
			continue
		}
		if _, err := agent.Find(reserve, config, checkout); err != nil {
			return err
		}
	}
	return nil
}

// Resume opens a run again. One that reached PASS only replays, and so does NEEDS_REVIEW unless a person has come to review it.
func Resume(ctx context.Context, repo *git.Repo, name string, how state.Opened) (*Runner, error) {
	r, err := reopen(repo, name)
	if err != nil {
		return nil, err
	}
	how.Review = how.Review && !how.Unattended && loop.AwaitsReview(r.run)
	if loop.IsFinished(r.run) && !how.Review {
		return r, r.closeJournal()
	}
	r.repo = r.ownCheckout(ctx)
	r.endOrphansOfFormerPlace()
	r.run.Relocate(locationOf(r.repo))
	if r.prompts, err = prompt.Load(r.run.Config.Prompts); err == nil {
		err = findAgents(r.run.Roles, state.AllRoles, r.run.Config, r.repo.Top)
	}
	if err != nil {
		return nil, errors.Join(err, r.closeJournal())
	}
	r.crashed = r.run.Result == nil
	return r, r.open(how, nil)
}

// Replay opens a run only to look at it.
func Replay(repo *git.Repo, name string) (*Runner, error) {
	r := newRunner(repo, journal.Runs(repo.CommonDir))
	var err error
	if r.id, err = r.store.Find(name); err == nil {
		r.past, err = readRun(repo, r.id)
	}
	r.run = state.Fold(r.past)
	return r, err
}

func reopen(repo *git.Repo, name string) (*Runner, error) {
	r := newRunner(repo, journal.Runs(repo.CommonDir))
	var err error
	if r.id, err = r.store.Find(name); err == nil {
		r.journal, r.past, err = r.store.Open(r.id)
	}
	locatePackages(r.Dir(), r.past...)
	r.run = state.Fold(r.past)
	return r, pointToWork(repo, r.id, err)
}

func (r *Runner) closeJournal() error {
	if r.journal == nil {
		return nil
	}
	err := r.journal.Close()
	r.journal = nil
	return err
}

func branchName(goal, id string) string { return "loopgate/" + slug(goal, id) }

// slug is a few words of the text, and the end of the run's ID.
func slug(text, id string) string {
	const maxWords, maxLength = 5, 40
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	short := strings.Join(words[:min(len(words), maxWords)], "-")
	short = strings.TrimSuffix(short[:min(len(short), maxLength)], "-")
	return cmp.Or(short, "run") + "-" + id[strings.LastIndexByte(id, '-')+1:]
}
