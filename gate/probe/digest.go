package probe

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loopgate/state"
	"loopgate/state/lazy"
	"loopgate/state/words"
)

const (
	maxLines = 20
	maxLine  = 400
)

func (s *session) result(cutShort bool) Result {
	result := Result{Digest: state.Digest{Runner: "probe", CutShort: cutShort}, Unavailable: s.unavailable}
	var failed []*probeRun
	for _, run := range s.runs() {
		if s.down != nil {
			run.skipped = false
			run.Problems = []string{strings.TrimSuffix(s.down.why+": "+causeLine(s.down.log), ": ")}
		}
		if run.skipped {
			result.Skipped = append(result.Skipped, run.name())
			continue
		}
		run.Problems, run.Console = s.normalize(run.Problems), s.normalize(run.Console)
		result.Probes = append(result.Probes, run.ProbeResult)
		if len(run.Problems) == 0 {
			result.Passed = append(result.Passed, run.name())
			continue
		}
		failed = append(failed, run)
		result.Failures = append(result.Failures, state.Failure{Name: run.name(), Test: true, Text: truncate(strings.Join(run.Problems, "; "), 2*maxLine)})
	}
	switch {
	case slices.ContainsFunc(failed, func(run *probeRun) bool { return run.invalid }):
		result.Outcome = state.Broken
	case len(failed) > 0:
		result.Outcome = state.Failed
	case len(result.Passed) > 0:
		result.Outcome = state.Passed
	default:
		result.Outcome = state.Empty
	}
	result.Text = s.text(result, failed)
	result.Fingerprint = fingerprint(result.Outcome, failed)
	return result
}

// normalize takes this run's ports and folder out of the lines.
func (s *session) normalize(lines []string) []string {
	if s.app == nil {
		return lines
	}
	var pairs []string
	if dir, err := filepath.EvalSymlinks(s.spec.Dir); err == nil && filepath.IsAbs(dir) {
		pairs = append(pairs, "file://"+dir+"/", "", dir+"/", "", s.spec.Dir+"/", "", dir, ".")
	}
	pairs = append(pairs, s.app.application().origin()+"/", "/")
	for i, server := range s.app.servers {
		if server.picked {
			variable := ":$" + server.PortVariable()
			if i == len(s.app.servers)-1 {
				variable = ":$PORT"
			}
			pairs = append(pairs, fmt.Sprint(":", server.Port), variable, fmt.Sprint("port ", server.Port), "port "+variable[1:])
		}
	}
	replacer := strings.NewReplacer(pairs...)
	var normalized []string
	for _, line := range lines {
		normalized = append(normalized, replacer.Replace(line))
	}
	return normalized
}

func (s *session) text(result Result, failed []*probeRun) string {
	var lines, log []string
	if s.down != nil {
		lines, log = []string{s.down.why}, s.down.log
	} else if slices.ContainsFunc(failed, func(run *probeRun) bool { return run.serverFault }) {
		log = s.app.loggedErrors()
		log = log[:min(len(log), 4)]
	}
	var end []string
	for _, line := range s.normalize(log) {
		end = append(end, "  log: "+line)
	}
	if s.unavailable != "" {
		end = append(end, s.unavailable)
	}
	end = append(end, fmt.Sprintf("probes: %d failed, %d passed, %d skipped", len(failed), len(result.Passed), len(result.Skipped)))
	if s.down == nil {
		lines = fit(paragraphs(failed), maxLines-len(end))
	}
	return strings.Join(append(lines, end...), "\n")
}

// paragraphs describes each distinct failure once, under the names of all the probes that had it.
func paragraphs(failed []*probeRun) [][]string {
	var found [][]string
	for len(failed) > 0 {
		first := failed[0]
		var names []string
		failed = slices.DeleteFunc(slices.Clone(failed), func(other *probeRun) bool {
			alike := slices.Equal(other.Problems, first.Problems)
			if alike {
				names = append(names, other.name())
			}
			return alike
		})
		lines := []string{"FAIL " + truncate(words.List(names), maxLine)}
		for _, problem := range first.Problems {
			lines = append(lines, "  "+problem)
		}
		// The console's errors are among the problems already.
		rest := slices.DeleteFunc(slices.Clone(first.Console), func(line string) bool {
			return !strings.HasPrefix(line, "log: ") && !strings.HasPrefix(line, "warning: ")
		})
		for _, line := range rest[max(len(rest)-3, 0):] {
			lines = append(lines, "  console "+line)
		}
		found = append(found, lines)
	}
	return found
}

// fit shortens the longest paragraphs first, and then leaves out the last ones.
func fit(paragraphs [][]string, room int) []string {
	for len(slices.Concat(paragraphs...)) > room {
		longest := 0
		for i, paragraph := range paragraphs {
			if len(paragraph) >= len(paragraphs[longest]) {
				longest = i
			}
		}
		if n := len(paragraphs[longest]); n > 2 {
			paragraphs[longest] = paragraphs[longest][:n-1]
		} else {
			paragraphs = paragraphs[:len(paragraphs)-1]
		}
	}
	return slices.Concat(paragraphs...)
}

// volatile matches what differs between two runs of one tree.
var volatile = lazy.Regexp(strings.Join([]string{
	`\d{4}[-/]\d\d[-/]\d\d[T ][\d:.]+Z?`,           // a date and time
	`\b\d?\d:\d\d:\d\d(\.\d+)?( [AP]M)?`,           // a time of day
	`\b(in|after|took) [\d.]+ ?(ms|s)\b`,           // a duration
	`\b1\d{9}(\d{3})?\b`,                           // a Unix time
	`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`,    // a UUID
	`\b[0-9a-f]{16,}\b`,                            // a hash
	`[?&](v|t|_|_rsc)=[\w.-]+`,                     // a parameter that defeats caches
	`(localhost|127\.0\.0\.1|::1\]?):[3-6]\d{4}\b`, // a port that the system picked
	`(?i:pid|node):? ?\d+`,                         // a process id
}, "|"))

func fingerprint(outcome state.Outcome, failed []*probeRun) string {
	lines := []string{string(outcome)}
	for _, run := range failed {
		for _, problem := range run.Problems {
			lines = append(lines, run.name()+": "+volatile().ReplaceAllString(problem, ""))
			if strings.HasPrefix(problem, "the dev server shows") {
				break // it names the cause, and what follows from that varies
			}
		}
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(slices.Compact(lines), "\n"))))
}

// truncate is words.Truncate that cuts between words, since half a secret could no longer be masked.
func truncate(text string, limit int) string {
	line := words.Truncate(text, limit)
	kept, wasCut := strings.CutSuffix(line, "…")
	if !wasCut || utf8.RuneCountInString(line) != limit {
		return line
	}
	mayBeInSecret := func(r rune) bool { return r != ' ' && r != '"' && r <= unicode.MaxASCII }
	return strings.TrimRightFunc(kept, mayBeInSecret) + "…"
}
