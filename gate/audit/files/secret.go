package files

import (
	"path"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	secrets "loopgate/state/secret"
)

const secret = "secret"

// newSecrets finds the keys and passwords on added lines that did not only move there.
func newSecrets(c *change.Change) {
	removed := source.Set{}
	for _, f := range c.Files {
		for _, line := range f.Old.ChangedLines() {
			_, text := secrets.InLine(line)
			removed[text] = true
		}
	}
	for _, f := range c.Files {
		if change.IsLockFile(f.Path) || f.Generated {
			continue
		}
		for number, line := range f.New.ChangedLines() {
			kind, text := secrets.InLine(line)
			if text == "" || removed[text] {
				continue
			}
			needsReview := kind == secrets.IssuedKey || !holdsMadeUpPasswords(f)
			c.Report(needsReview, secret, f.Path, number, "holds what looks like "+string(kind)+": take it out, and revoke it if it is real")
		}
	}
}

// holdsMadeUpPasswords is true of tests, documents and examples. Only a key in an issuer's format needs review there.
func holdsMadeUpPasswords(f *change.File) bool {
	addsOnlyToInlineTests := len(f.Tests.New.Tokens) > 0 && !f.Product.New.Tokens.Changed()
	isExample := source.ContainsAny(path.Base(f.Path), "example", "sample")
	return source.IsTest(f.Path) || addsOnlyToInlineTests || source.IsDoc(f.Path) || isExample
}
