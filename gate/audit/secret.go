package audit

import (
	"path"

	"loopgate/gate/source"
	secrets "loopgate/state/secret"
)

func (a *audit) secrets() {
	known := set{}
	for _, f := range a.files {
		for _, line := range f.old.changedLines() {
			_, key := secrets.InLine(line)
			known[key] = true
		}
	}
	for _, f := range a.files {
		if isLockFile(f.Path) || f.generated {
			continue
		}
		// Tests and documents are full of made-up passwords; only a key in an issuer's format counts there.
		madeUp := source.IsTest(f.Path) || len(f.tests.new.tokens) > 0 && !f.product.new.tokens.changed() || source.IsDoc(f.Path) ||
			containsAny(path.Base(f.Path), "example", "sample")
		for number, line := range f.new.changedLines() {
			if kind, key := secrets.InLine(line); key != "" && !known[key] {
				a.report(kind == secrets.IssuedKey || !madeUp, secret, f.Path, number, "holds what looks like "+string(kind)+": take it out, and revoke it if it is real")
			}
		}
	}
}

// redact hides the secrets in a text that a finding is about to quote.
func redact(text string) string { return secrets.Redact(text) }
