package result

import "loopgate/gate/digest/scan"

// AddFinding records a message of a compiler or a linter. The place may be zero.
func (t *Tally) AddFinding(at scan.Place, message string) *Failure {
	message = scan.Clip(message, MaxDetail)
	f := &Failure{Name: message, Untitled: true}
	if at.File != "" {
		f.Name = scan.PortablePath(at.File) + ": " + message
		f.AddPlace(at)
	}
	f.AddLine(message)
	return t.Add(f)
}

// DropDuplicates drops findings that were printed twice, as they are for code built for two targets.
func (t *Tally) DropDuplicates() {
	type key struct {
		name string
		at   scan.Place
	}
	seen := map[key]bool{}
	kept := t.Failures[:0]
	for _, f := range t.Failures {
		if k := (key{f.Name, f.Place()}); !seen[k] {
			seen[k] = true
			kept = append(kept, f)
		}
	}
	t.Failures = kept
}
