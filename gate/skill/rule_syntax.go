package skill

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// python is what this machine's Python said, or why it said nothing.
type python struct {
	script.PythonAnswer
	failure error
}

// parseScripts finds the syntax faults of all scripts. It also learns from Python which modules this machine has.
func (l *library) parseScripts(ctx context.Context) error {
	byLanguage := map[script.Language][]*program{}
	for _, s := range l.skills {
		for _, p := range s.programs() {
			byLanguage[p.Language] = append(byLanguage[p.Language], p)
		}
	}
	var group sync.WaitGroup
	group.Go(func() { l.python = parsePython(ctx, byLanguage[script.Python]) })
	group.Go(func() { parseJS(ctx, byLanguage[script.JS]) })
	for _, p := range byLanguage[script.Shell] {
		p.fault = script.ShellFault(p.Text)
	}
	group.Wait()
	return ctx.Err()
}

// inBatches divides the programs among the cores, so that few interpreters are started.
func inBatches(programs []*program, do func(batch []*program)) {
	const minBatch = 20
	var group sync.WaitGroup
	for batch := range slices.Chunk(programs, max(minBatch, len(programs)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() { do(batch) })
	}
	group.Wait()
}

func parsePython(ctx context.Context, programs []*program) python {
	var result python
	var lock sync.Mutex
	modules := topModules(programs)
	inBatches(programs, func(batch []*program) {
		var texts []string
		for _, p := range batch {
			texts = append(texts, p.Text)
		}
		answer, err := script.AskPython(ctx, texts, modules)
		if err == nil {
			for i, p := range batch {
				p.fault = answer.Faults[i]
			}
		}
		lock.Lock()
		defer lock.Unlock()
		if result.failure == nil {
			result = python{answer, err}
		}
	})
	return result
}

// topModules lists the top-level modules that Python programs import.
func topModules(programs []*program) []string {
	modules := source.Set{}
	for _, p := range programs {
		for _, imported := range p.imports() {
			top, _, _ := strings.Cut(imported.Name, ".")
			modules[top] = true
		}
	}
	delete(modules, "") // a relative import
	return slices.Collect(maps.Keys(modules))
}

func parseJS(ctx context.Context, programs []*program) {
	inBatches(programs, func(batch []*program) {
		var scripts []*script.Script
		for _, p := range batch {
			scripts = append(scripts, &p.Script)
		}
		for i, fault := range script.JSFaults(ctx, scripts) {
			batch[i].fault = fault
		}
	})
}

func (s *skill) checkScripts() {
	for _, p := range s.programs() {
		s.checkSyntax(p)
		if !p.isSample && p.fault == nil {
			s.checkImports(p)
			s.checkNeededFiles(p)
		}
	}
}

// newerPython matches a version that a skill asks for. Its group is the 12 of 3.12.
var newerPython = lazy.Regexp(`(?i)(?:requires-python\W+|python\s*(?:>=|≥)?\s*)3\.(\d+)`)

func (s *skill) checkSyntax(p *program) {
	switch {
	case p.Language == script.Python && s.lib.python.failure != nil:
		s.report(p2, ruleSyntax, place{p.File, 1}, "was not checked, for want of a working python3").detail = ": " + s.lib.python.failure.Error()
	case p.fault == nil:
	case p.Language == script.Python && s.needsNewerPython(p):
		s.report(p2, ruleSyntax, place{p.File, p.fault.Line}, "does not parse with this machine's Python 3.%d: %s", s.lib.python.Minor, p.fault.Text)
	case !p.isSample:
		s.report(p0, ruleSyntax, place{p.File, p.fault.Line}, "does not parse").detail = ": " + p.fault.Text
	default:
		s.report(p2, ruleSyntax, place{p.File, p.fault.Line}, "is a sample that does not parse").detail = ": " + p.fault.Text
	}
}

func (s *skill) needsNewerPython(p *program) bool {
	minor := s.lib.python.Minor
	for _, match := range newerPython().FindAllStringSubmatch(p.Text+s.instructions().Text+s.packageLists(p), -1) {
		if wanted, _ := strconv.Atoi(match[1]); wanted > minor {
			return true
		}
	}
	// Python 3.12 allows backslashes and repeated quotes inside an f-string.
	return minor < 12 && source.HasAnyPrefix(p.fault.Text, "f-string expression part", "f-string: unmatched")
}
