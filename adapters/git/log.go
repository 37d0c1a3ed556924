package git

import (
	"context"
	"strconv"
	"strings"
)

// Logged is a commit of a history. Parent is its first, or "".
type Logged struct{ ID, Parent, Message string }

// Subject is the message's first line.
func (l Logged) Subject() string {
	subject, _, _ := strings.Cut(l.Message, "\n")
	return subject
}

// Log lists the commits that tip has and base lacks, oldest first.
func (r *Repo) Log(ctx context.Context, base, tip string) ([]Logged, error) {
	// A push sends the real commits, whatever `git replace` shows in their place.
	records, err := r.call().withEnv("GIT_NO_REPLACE_OBJECTS=1").records(ctx,
		"log", "-z", "--reverse", "--topo-order", "--no-show-signature", "--format=%H %P%n%B", base+".."+tip, "--")
	commits := make([]Logged, len(records))
	for i, record := range records {
		ids, message, _ := strings.Cut(record, "\n")
		id, parents, _ := strings.Cut(ids, " ")
		parent, _, _ := strings.Cut(parents, " ")
		commits[i] = Logged{ID: id, Parent: parent, Message: message}
	}
	return commits, err
}

// FirstParents lists the IDs of those commits of Log that are on tip's own line.
func (r *Repo) FirstParents(ctx context.Context, base, tip string) ([]string, error) {
	listed, err := r.call().text(ctx, "rev-list", "--reverse", "--first-parent", base+".."+tip, "--")
	return strings.Fields(listed), err
}

// Written returns the new content of the files that the deltas add or change, however large, by path.
func (r *Repo) Written(ctx context.Context, deltas []Delta) (map[string][]byte, error) {
	var written []Delta
	var ids []string
	for _, delta := range deltas {
		if delta.New.IsFile() {
			written = append(written, delta)
			ids = append(ids, delta.New.ID)
		}
	}
	blobs, err := r.Blobs(ctx, ids)
	if err != nil {
		return nil, err
	}
	files := make(map[string][]byte, len(written))
	for _, delta := range written {
		content, read := blobs[delta.New.ID]
		if !read {
			if content, err = r.call().output(ctx, "cat-file", "blob", delta.New.ID); err != nil {
				return nil, err
			}
		}
		files[delta.Path] = content
	}
	return files, nil
}

// Contains reports whether ancestor is in the commit's history.
func (r *Repo) Contains(ctx context.Context, commit, ancestor string) bool {
	return r.call().run(ctx, "merge-base", "--is-ancestor", ancestor, commit) == nil
}

// LatestSubjects lists the subjects of the last commits up to tip, newest first and without merges.
func (r *Repo) LatestSubjects(ctx context.Context, tip string, count int) ([]string, error) {
	return r.call().records(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--max-count="+strconv.Itoa(count), "--format=%s", tip, "--")
}
