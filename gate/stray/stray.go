// Package stray finds the scratch files that an author left in its work.
package stray

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"loopgate/adapters/git"
	"loopgate/gate/lock"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/state"
)

// Tidying finds the new files that an author left lying about, and that no maintainer would want in the change.
// A wrong guess costs little: the file is named, the tree is proved without it, and the author may claim it.
type Tidying struct {
	// Base is the tree before the author's first turn.
	Base string
	// Planned lists the files of the plan, which always stay.
	Planned []string
	// Claimed lists those that the author says it changed. With Listed, that is meant to be all of them.
	Claimed []string
	Listed  bool
	// Worktrees lists folders that were another git worktree.
	Worktrees []string
}

// Tidy returns the tree without its strays, and names them.
func (t Tidying) Tidy(ctx context.Context, repo *git.Repo, tree string) (string, []state.LeftOut, error) {
	deltas, err := repo.Deltas(ctx, t.Base, tree)
	if err != nil {
		return "", nil, err
	}
	if !slices.ContainsFunc(deltas, func(delta git.Delta) bool { return delta.Status == state.Added }) && len(t.Worktrees) == 0 {
		return tree, nil, nil
	}
	old, err := repo.Files(ctx, t.Base)
	if err != nil {
		return "", nil, err
	}
	found := surroundings{old: old, deltas: deltas, uses: usage.In(repo, tree)}
	wholeFolders := slices.Concat(t.Worktrees, slices.DeleteFunc(found.copiedFolders(), func(folder string) bool {
		return slices.Contains(t.Worktrees, folder) || t.namesAnyIn(folder, deltas)
	}))
	var strays []state.LeftOut
	for _, folder := range wholeFolders {
		strays = append(strays, state.LeftOut{File: folder + "/", Why: state.OmitStray})
	}
	edits := map[string]git.Entry{}
	var leftovers, doubtful []string
	for _, delta := range deltas {
		switch file := delta.Path; {
		case delta.Status != state.Added:
		case slices.ContainsFunc(wholeFolders, func(folder string) bool { return strings.HasPrefix(file, folder+"/") }):
			edits[file] = git.Entry{}
		case slices.Contains(t.Planned, file), lock.IsConfiguration(file):
		case IsLeftover(file):
			leftovers = append(leftovers, file)
		case isListed(t.Planned, file), isListed(t.Claimed, file), wasMoved(delta, deltas):
		case found.isSpareCopy(delta), t.needsUser(ctx, repo, delta, found):
			doubtful = append(doubtful, file)
		}
	}
	if len(doubtful) > maxDoubtful {
		doubtful = nil
	}
	uses := found.uses
	for _, file := range t.unused(ctx, uses, append(doubtful, leftovers...), edits) {
		edits[file] = git.Entry{}
		strays = append(strays, state.LeftOut{File: file, Why: state.OmitStray})
	}
	if err := uses.Err(); err != nil {
		return "", nil, err
	}
	tree, err = repo.Edit(ctx, tree, edits)
	return tree, strays, err
}

// maxDoubtful bounds the searches for users. More new files than this are a scaffold, and nobody's scratch.
const maxDoubtful = 40

// isListed also takes a name such as app/[id]/page.js as it is written.
func isListed(names []string, file string) bool {
	return slices.Contains(names, file) || source.Matches(names, file)
}

func (t Tidying) namesAnyIn(folder string, deltas []git.Delta) bool {
	return slices.ContainsFunc(deltas, func(delta git.Delta) bool {
		return strings.HasPrefix(delta.Path, folder+"/") && (isListed(t.Planned, delta.Path) || isListed(t.Claimed, delta.Path))
	})
}

// unused returns those of the files that nothing uses but each other, and the files that are gone.
func (t Tidying) unused(ctx context.Context, uses *usage.Tree, files []string, gone map[string]git.Entry) []string {
	users := map[string][]string{}
	for _, file := range files[:min(len(files), 2*maxDoubtful)] {
		users[file] = uses.Users(ctx, file)
		// Code names the log that it writes, which is no reason to keep one.
		if IsLeftover(file) && !slices.Contains(t.Claimed, file) {
			users[file] = slices.DeleteFunc(users[file], func(user string) bool { return !source.IsTest(user) })
		}
	}
	stays := func(user string) bool {
		_, isGone := gone[user]
		return !isGone && !slices.Contains(files, user)
	}
	for {
		used := slices.IndexFunc(files, func(file string) bool { return slices.ContainsFunc(users[file], stays) })
		if used < 0 {
			slices.Sort(files)
			return files
		}
		files = slices.Delete(files, used, used+1)
	}
}

var (
	backupName = regexp.MustCompile(`(?i)(?:~|\.(?:bak|backup|orig|rej|old|save|sw[op]|tmp|temp)\d*)$|(?:^|/)#[^/]*#$`)
	outputName = regexp.MustCompile(`(?i)\.(?:log(?:\.\d+)?|out|err|pid|prof|pprof|cpuprofile|coverage|eslintcache)$`)
	// scratchName matches what agents call the files in which they try things out, or keep an earlier version.
	scratchName = regexp.MustCompile(`(?i)(?:^|[/._-])(?:scratch\w*|tmp|temp|debug|repro\w*|playground|experiment)\d*(?:$|[/._-])|[._ ](?:bak|backup|orig|old|copy)\.\w+$`)
)

// IsLeftover reports whether the file is what an editor, a merge or a program leaves behind. Tests may have output as their data.
func IsLeftover(file string) bool {
	if source.IsFixture(file) {
		return false
	}
	return backupName.MatchString(file) || outputName.MatchString(file) && !source.IsTest(file)
}

func wasMoved(added git.Delta, deltas []git.Delta) bool {
	return slices.ContainsFunc(deltas, func(other git.Delta) bool {
		return other.Status == state.Deleted && (other.Old.ID == added.New.ID || strings.EqualFold(path.Base(other.Path), path.Base(added.Path)))
	})
}

// looseData are the extensions of what a trial run writes. Settings, which tools find by their names, are not among them.
var looseData = []string{".txt", ".json", ".jsonl", ".csv", ".html", ".xml", ".png", ".jpg", ".diff", ".patch", ".db", ".sqlite", ".md"}

// needsUser reports whether a file that nobody named has no place in the project unless something uses it.
// Many files have one all the same, since a compiler, a framework or a tool finds them by where they lie.
func (t Tidying) needsUser(ctx context.Context, repo *git.Repo, added git.Delta, around surroundings) bool {
	file := added.Path
	folder, _, nested := strings.Cut(file, "/")
	isDotSetting := path.Base(file)[0] == '.' && !slices.Contains([]string{".md", ".txt", ".history"}, path.Ext(file))
	isSetting := source.IsManifest(file) || source.IsRunnerSetting(file) || strings.Contains(path.Base(file), "config") || isDotSetting
	switch {
	case nested && folder[0] == '.' && folder != ".github":
		return repo.Resolve(ctx, t.Base+":"+folder) == "" // another tool's own folder
	case source.IsTest(file) && path.Ext(file) == ".log":
		return around.mayBeOutput(ctx, file)
	case source.IsTest(file):
		return t.Listed && (scratchName.MatchString(file) || isUncollectedScript(file))
	case isSetting, source.IsStandardDoc(file):
		return false
	case source.LanguageOf(file) == source.Go:
		return (t.Listed || scratchName.MatchString(file)) && isGoProgram(ctx, repo, added)
	case scratchName.MatchString(file):
		return true
	case source.IsCode(file):
		return isScript(file) && (!nested || t.Listed)
	}
	isLoose := slices.Contains(looseData, path.Ext(file))
	if nested {
		return isLoose && outputWord.MatchString(file) && around.mayBeOutput(ctx, file)
	}
	return isLoose || hasNoType(file) && added.New.Mode == git.ModeFile
}

// hasNoType reports whether a name says nothing of what reads the file, as when a shell has redirected into it.
// Those that tools look for, such as Dockerfile, CODEOWNERS and justfile, have a capital or end in "file".
func hasNoType(name string) bool {
	hasExtension := strings.ContainsFunc(path.Ext(name), unicode.IsLetter)
	return !hasExtension && name == strings.ToLower(name) && !strings.HasSuffix(name, "file")
}

// isUncollectedScript reports whether a Python file among the tests is neither one of them nor loaded with them.
func isUncollectedScript(file string) bool {
	name := path.Base(file)
	return path.Ext(file) == ".py" && isScript(file) && !strings.Contains(name, "test") && strings.Count(file, "/") == 1
}

// isScript reports whether the file is code that runs only when something imports or calls it.
func isScript(file string) bool {
	language := source.LanguageOf(file)
	loadedByFolder := strings.Contains(file, "migration") || strings.HasSuffix(file, ".d.ts") || strings.HasPrefix(path.Base(file), "__")
	return !loadedByFolder && (language == source.JS || language == source.Python || slices.Contains([]string{".sh", ".bash", ".rb", ".pl"}, path.Ext(file)))
}

var goMain = regexp.MustCompile(`(?m)^func main\(\)|^//go:build ignore`)

func isGoProgram(ctx context.Context, repo *git.Repo, added git.Delta) bool {
	blobs, _ := repo.Blobs(ctx, []string{added.New.ID}) // a file that cannot be read stays
	return goMain.Match(blobs[added.New.ID])
}
