package ui

import (
	"fmt"
	"image"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/detail"
	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/stream"
)

// listView is one pane of evidence: a stage's detail, or the summary.
type listView struct {
	*list
	app   *app
	title paint.Line
	items func() []scroll.Item
}

func stageAction(stage state.Stage) keys.Action { return keys.Stages[stage.Number()-1] }

func newStageViews(a *app) (views []*listView) {
	files := a.startFiles()
	for _, stage := range state.Stages {
		title := paint.Strong(fmt.Sprintf("%d %s", stage.Number(), words.Capitalize(stage)))
		views = append(views, &listView{newList(), a, title, func() []scroll.Item { return detail.Stage(a.run, a.run.Focus(), stage, files) }})
	}
	return views
}

func newSummaryView(a *app) *listView {
	return &listView{newList(), a, paint.Strong("Summary"), func() []scroll.Item { return detail.Summary(a.run) }}
}

func (v *listView) arrange(area image.Rectangle) []pane {
	v.refresh(v.app.version, v.items)
	return []pane{{&v.View, paint.Box{Title: v.title}, area}}
}

func (v *listView) hints() []keys.Hint {
	return []keys.Hint{hint(keys.Down, "move"), hint(keys.Stages[0], "stage"), hint(keys.Diff, "diff"), hint(keys.Live, "stream"), hint(keys.Search, "search"), hint(keys.Zoom, "zoom")}
}

// startFiles reads files of the run's start in the background, as a list asks for them.
func (a *app) startFiles() detail.Files {
	known := map[string][]byte{}
	return func(path string) []byte {
		if _, asked := known[path]; !asked && a.run.Start != nil {
			known[path] = nil
			checkout, tree := a.run.Checkout, a.run.Start.Tree
			a.background(func() resume {
				content, _ := a.readFile(checkout, tree, path) // an agent may cite a file that is not there
				return func() { known[path], a.version = content, a.version+1 }
			})
		}
		return known[path]
	}
}

func (a *app) readFile(checkout, tree, path string) ([]byte, error) {
	repo, err := git.Open(a.ctx, checkout)
	if err != nil {
		repo, err = git.Open(a.ctx, ".") // the repository has moved since the run
	}
	if err != nil {
		return nil, err
	}
	files, err := repo.View(a.ctx, tree)
	if err != nil {
		return nil, err
	}
	contents, err := files.Read(a.ctx, path)
	return contents[path], err
}

// logView is a page of a log from disk.
type logView struct {
	scroll.View
	title string
}

func (a *app) openLog(log detail.Log) {
	dir := a.session.Dir()
	a.background(func() resume {
		feed, err := stream.Read(dir, log)
		if err != nil {
			return func() { a.complain(err) }
		}
		if feed.Len() == 0 {
			feed.Add(scroll.Item{Text: paint.Muted("There was no output.")})
		}
		return func() { a.open(&logView{scroll.View{Source: feed}, log.Title}) }
	})
}

func (v *logView) arrange(area image.Rectangle) []pane {
	return []pane{{&v.View, paint.Box{Title: paint.Strong(v.title)}, area}}
}

func (v *logView) hints() []keys.Hint {
	return []keys.Hint{hint(keys.Down, "move"), hint(keys.Search, "search"), hint(keys.Bottom, "end"), hint(keys.Copy, "copy")}
}
