package agent

import (
	"time"

	"loopgate/state"
)

// Refusal is a turn that the agent's service would not take. Turn's error holds one, beside a hint.
type Refusal struct {
	// Passing is set for a usage or rate limit, an overload or a network fault, which ends by itself.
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

// newRefusal makes the error for a refusal. The detail is the CLI's own message.
func (t *transcript) newRefusal(why cause, detail string) error {
	what, advice := "was refused by its service", "check the agent's model and account"
	switch why {
	case causeLogin:
		what, advice = "is not logged in, or its key was refused", t.cli.login
	case causeCredit:
		what, advice = "has no credit left", "add credit to the account"
	case causeLimit:
		what, advice = "has hit a usage or rate limit", "wait until the limit resets"
	case causeOverload:
		what, advice = "found its service overloaded or failing", "wait a few minutes"
	case causeNetwork:
		what, advice = "cannot reach its service", "check the network and any proxy"
	case causeSandbox:
		what, advice = "cannot start its sandbox here", "allow unprivileged user namespaces, or run outside the container or `wrap`"
	}
	refusal := &Refusal{
		Passing: why.isTemporary(),
		Text:    t.cli.title + " " + what + ": " + oneLine(detail),
	}
	if refusal.Passing {
		if t.resetAt.IsZero() {
			refusal.ResetAt = resetIn(detail, time.Now())
		} else {
			refusal.ResetAt = t.resetAt
			refusal.Text += "; " + resetsAt(t.resetAt)
		}
	}
	return &state.HintError{Err: refusal, Hint: advice + ", then run `loopgate resume`"}
}

// refuse records a refusal that the CLI has ended the turn on.
func (t *transcript) refuse(why cause, detail string) {
	if t.refusal == nil {
		t.refusal = t.newRefusal(why, detail)
	}
}

// giveUp records a refusal that the CLI would keep retrying, and stops the CLI.
func (t *transcript) giveUp(why cause, detail string) {
	t.refuse(why, detail)
	t.stop()
}

// retry notes that the CLI is trying a request again, and gives up where that cannot help.
// Once a turn has spent tokens, the CLI may use all its retries on a network fault.
func (t *transcript) retry(why cause, attempt int, detail string) {
	t.retrying = t.newRefusal(why, detail)
	badLogin := why == causeLogin && attempt >= loginAttempts
	offline := why == causeNetwork && !t.answered && attempt >= networkAttempts
	if badLogin || offline {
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
