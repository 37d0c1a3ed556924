package git

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"loopgate/state"
)

// maxExcluded keeps the argument list short. Further binary files are diffed needlessly, which costs only time.
const maxExcluded = 500

func (r *Repo) addHunks(ctx context.Context, from, to string, deltas []Delta, changes []state.FileChange) error {
	args := []string{"diff-tree", "-r", "-M", "-p", "-U0", "--text", "--full-index", "--diff-filter=MR", from, to, "--"}
	for _, change := range changes {
		unread := change.Binary || change.Huge
		if unread && len(args) < maxExcluded {
			args = append(args, ":(top,literal,exclude)"+change.Path)
		}
	}
	patch, err := r.call().withEnv("GIT_DIFF_OPTS=").output(ctx, args...)
	hunks := parseHunks(patch)
	for i, delta := range deltas {
		change := &changes[i]
		if bytes.Equal(change.Before, change.After) {
			continue
		}
		change.Hunks = hunks[delta.Old.ID+".."+delta.New.ID]
		if change.Hunks == nil {
			change.Hunks = []state.Hunk{{OldStart: 1, OldLines: countLines(change.Before), NewStart: 1, NewLines: countLines(change.After)}}
		}
	}
	return err
}

// parseHunks keys hunks by their pair of blobs, which needs no unquoting of paths.
func parseHunks(patch []byte) map[string][]state.Hunk {
	hunks := map[string][]state.Hunk{}
	var pair string
	for line := range bytes.Lines(patch) {
		if rest, ok := bytes.CutPrefix(line, []byte("index ")); ok {
			pair = strings.Fields(string(rest))[0]
			hunks[pair] = nil
		} else if rest, ok := bytes.CutPrefix(line, []byte("@@ -")); ok {
			sides := strings.SplitN(string(rest), " ", 3)
			var hunk state.Hunk
			hunk.OldStart, hunk.OldLines = parseRange(sides[0])
			hunk.NewStart, hunk.NewLines = parseRange(sides[1][1:])
			hunks[pair] = append(hunks[pair], hunk)
		}
	}
	return hunks
}

func parseRange(text string) (start, lines int) {
	first, count, counted := strings.Cut(text, ",")
	start, _ = strconv.Atoi(first)
	if !counted {
		return start, 1
	}
	lines, _ = strconv.Atoi(count)
	if lines == 0 {
		start++ // git names the line before an empty range
	}
	return start, lines
}

func countLines(content []byte) int {
	lines := bytes.Count(content, []byte("\n"))
	if len(content) > 0 && content[len(content)-1] != '\n' {
		lines++
	}
	return lines
}
