package adapters

import (
	"time"

	"loopgate/state"
)

// cause is why a service refused a turn.
type cause int

const (
	causeOther cause = iota
	causeLogin
	causeCredit
	causeLimit
	causeOverload
	causeNetwork
	causeSandbox
)

// A first 401 may only mean that a token needs refreshing, and a network may come back within seconds.
const (
	loginAttempts   = 2
	networkAttempts = 4
	// longestWait is the longest pause before a retry that is worth sitting through.
	longestWait = 2 * time.Minute
)

// refused words a refusal. The detail is the CLI's own account.
func (c *cli) refused(why cause, detail string) error {
	what, mend := "was refused by its service", "check the agent's model and account"
	switch why {
	case causeLogin:
		what, mend = "is not logged in, or its key was refused", c.login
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
	return state.Hinted(mend+", then run `loopgate resume`", "%s %s: %s", c.title, what, oneLine(detail))
}

// refuse records a refusal that the CLI has ended the turn on.
func (t *transcript) refuse(why cause, detail string) {
	if t.refusal == nil {
		t.refusal = t.cli.refused(why, detail)
	}
}

// giveUp records a refusal that the CLI would go on trying against, and stops the CLI.
func (t *transcript) giveUp(why cause, detail string) {
	t.refuse(why, detail)
	t.abort()
}

// retry notes that the CLI is trying a request again, and gives up where that cannot help.
// A turn that has already spent tokens is worth the CLI's full patience with the network.
func (t *transcript) retry(why cause, attempt int, answered bool, detail string) {
	t.retrying = t.cli.refused(why, detail)
	if why == causeLogin && attempt >= loginAttempts || why == causeNetwork && !answered && attempt >= networkAttempts {
		t.giveUp(why, detail)
	}
}

// causeOfStatus reads an HTTP status.
func causeOfStatus(status int) cause {
	switch {
	case status == 401 || status == 403:
		return causeLogin
	case status == 402:
		return causeCredit
	case status == 429:
		return causeLimit
	case status >= 500:
		return causeOverload
	}
	return causeOther
}

func resetsAt(when time.Time) string { return "resets " + when.Local().Format("Mon 2 Jan 15:04 MST") }
