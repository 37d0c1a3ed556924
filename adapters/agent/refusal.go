package agent

import (
	"time"

	"loopgate/state"
)

// Refusal is a turn that the agent's service would not take. Turn's error holds one, beside a hint.
type Refusal struct {
	// Passing is set for a usage or rate limit, an overload or a network fault, which time mends.
	// A bad key, no credit, an unknown model or a broken sandbox needs a person.
	Passing bool
	// ResetAt is when the limit lifts, or zero if the agent did not say.
	ResetAt time.Time
	// Text says in one line who refused and why.
	Text string
}

func (r *Refusal) Error() string { return r.Text }

// A first 401 may only mean that a token needs refreshing, and a network may come back within seconds.
const (
	loginAttempts   = 2
	networkAttempts = 4
	// longestWait is the longest pause before a retry that is worth sitting through.
	longestWait = 2 * time.Minute
)

// refused words a refusal. The detail is the CLI's own account.
func (t *transcript) refused(why cause, detail string) error {
	what, mend := "was refused by its service", "check the agent's model and account"
	switch why {
	case causeLogin:
		what, mend = "is not logged in, or its key was refused", t.cli.login
	case causeCredit:
		what, mend = "has no credit left", "add credit to the account"
	case causeLimit:
		what, mend = "has hit a usage or rate limit", "wait until the limit resets"
	case causeOverload:
		what, mend = "found its service overloaded or failing", "wait a few minutes"
	case causeNetwork:
		what, mend = "cannot reach its service", "check the network and any proxy"
	case causeSandbox:
		what, mend = "cannot start its sandbox here", "allow unprivileged user namespaces, or run outside the container or `wrap`"
	}
	refusal := &Refusal{
		Passing: why.passing(),
		Text:    t.cli.title + " " + what + ": " + oneLine(detail),
	}
	if refusal.Passing {
		if refusal.ResetAt = t.resetAt; t.resetAt.IsZero() {
			refusal.ResetAt = resetIn(detail, time.Now())
		} else {
			refusal.Text += "; " + resetsAt(t.resetAt)
		}
	}
	return &state.HintError{Err: refusal, Hint: mend + ", then run `loopgate resume`"}
}

// refuse records a refusal that the CLI has ended the turn on.
func (t *transcript) refuse(why cause, detail string) {
	if t.refusal == nil {
		t.refusal = t.refused(why, detail)
	}
}

// giveUp records a refusal that the CLI would go on trying against, and stops the CLI.
func (t *transcript) giveUp(why cause, detail string) {
	t.refuse(why, detail)
	t.stop()
}

// retry notes that the CLI is trying a request again, and gives up where that cannot help.
// A turn that has already spent tokens is worth the CLI's full patience with the network.
func (t *transcript) retry(why cause, attempt int, detail string) {
	t.retrying = t.refused(why, detail)
	if why == causeLogin && attempt >= loginAttempts || why == causeNetwork && !t.answered && attempt >= networkAttempts {
		t.giveUp(why, detail)
	}
}

// serviceFailed records the service's error that the turn ends on. A status of 0 is unknown.
// An overflow is no refusal, since the same turn would overflow again.
func (t *transcript) serviceFailed(status int, message string) {
	if why := causeOf(status, message); why == causeOverflow {
		t.failure = message
	} else {
		t.refuse(why, message)
	}
}
