package skill

import (
	"context"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"loopgate/gate/skill/script"
)

// python is what this machine's Python said, or why it said nothing.
type python struct {
	script.PythonAnswer
	failure error
}

// askPython has every Python script compiled, by one process for each core at most.
func (l *library) askPython(ctx context.Context) error {
	var programs []*program
	modules := set{}
	for _, s := range l.skills {
		for _, p := range s.programs() {
			if p.Language != script.Python {
				continue
			}
			programs = append(programs, p)
			for _, needed := range p.imports() {
				top, _, _ := strings.Cut(needed.Name, ".")
				modules[top] = true
			}
		}
	}
	delete(modules, "")
	const leastShare = 20
	var group sync.WaitGroup
	var turn sync.Mutex
	for share := range slices.Chunk(programs, max(leastShare, len(programs)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() {
			var texts []string
			for _, p := range share {
				texts = append(texts, p.Text)
			}
			answer, err := script.AskPython(ctx, texts, slices.Collect(maps.Keys(modules)))
			turn.Lock()
			defer turn.Unlock()
			if l.python.failure == nil {
				l.python = python{answer, err}
			}
			for i := 0; err == nil && i < len(share); i++ {
				share[i].fault = answer.Faults[i]
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

func (p *program) imports() []script.Import {
	for _, facts := range p.facts() {
		return facts.Imports
	}
	return nil
}

var (
	nodeModules = setOf(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2
		https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls tty url util v8 vm
		wasi worker_threads zlib bun`)
	// usualCommands are the shell's own, and those that a working machine is taken to have.
	usualCommands = setOf(`: . [ alias bg break builtin caller cd command compgen continue declare dirs disown echo eval exec exit export false fg getopts hash
		jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test time trap true type typeset ulimit umask
		unset wait awk base64 basename bash bc cat chmod chown cmp column comm cp curl cut date dd df diff dirname du env expr file find fold git grep gzip head
		hostname id ln ls lsof md5sum mkdir mktemp mv nl node nohup npm npx od open paste pgrep pip pip3 pkill ps python python3 readlink realpath rev rm rmdir
		sed seq sh sha256sum shasum sleep sort split stat sudo tac tail tar tee timeout touch tput tr uname uniq unzip wc wget which whoami xargs xdg-open yes zip
		apt apt-get brew dnf yum pacman apk osascript pbcopy pbpaste uuidgen openssl sw_vers clear setopt unsetopt emulate autoload`)
	// packageOf names the Python packages whose modules have another name.
	packageOf = map[string]string{
		"yaml": "pyyaml", "PIL": "pillow", "cv2": "opencv", "bs4": "beautifulsoup", "sklearn": "scikit-learn", "skimage": "scikit-image", "fitz": "pymupdf",
		"Bio": "biopython", "Crypto": "pycryptodome", "jwt": "pyjwt", "serial": "pyserial", "git": "gitpython", "googleapiclient": "google-api-python-client",
		"dotenv": "python-dotenv", "docx": "python-docx", "pptx": "python-pptx", "dateutil": "python-dateutil", "attr": "attrs", "OpenSSL": "pyopenssl",
	}
)

func (s *skill) checkImports(p *program) {
	for _, needed := range p.imports() {
		at := place{p.File, needed.Line}
		switch {
		case slices.ContainsFunc(p.imports(), func(other script.Import) bool { return other.Optional && other.Name == needed.Name }):
		case p.Language == script.Shell:
			if !usualCommands[needed.Name] && !s.defines(needed.Name) {
				_, err := exec.LookPath(needed.Name)
				s.checkPackage(p, at, needed.Name, err == nil)
			}
		case slices.ContainsFunc(moduleFiles(p.File, needed.Name, p.Language), s.has):
		case strings.HasPrefix(needed.Name, "."):
			f := s.report(p0, ruleDependency, at, "imports %s, which the skill does not have", needed.Name)
			f.upstream = s.foreign(path.Join(path.Dir(p.File), needed.Name))
		case p.Language == script.Python:
			s.checkPythonImport(p, at, needed.Name)
		default:
			s.checkNodeImport(p, at, needed.Name)
		}
	}
}

// defines reports whether one of the skill's shell scripts has such a function.
func (s *skill) defines(function string) bool {
	return slices.ContainsFunc(s.programs(), func(p *program) bool { return strings.Contains(p.Text, function+"()") })
}

func (s *skill) checkPythonImport(p *program, at place, name string) {
	top, _, _ := strings.Cut(name, ".")
	isOwn := func(file string) bool {
		return strings.HasSuffix("/"+file, "/"+strings.ReplaceAll(name, ".", "/")+".py") || strings.Contains("/"+file, "/"+strings.ReplaceAll(name, ".", "/")+"/")
	}
	python := s.lib.python
	switch installed := slices.Contains(python.Installed, top); {
	case python.failure != nil, slices.Contains(python.Standard, top), top == "tomllib", slices.ContainsFunc(s.files, isOwn):
	case !installed && strings.Contains(p.Text, "sys.path"):
		if !s.declares(p, top) {
			s.report(p2, ruleDependency, at, "imports %s, which is not in the skill; the script may find it through sys.path", top)
		}
	default:
		s.checkPackage(p, at, top, installed)
	}
}

func (s *skill) checkNodeImport(p *program, at place, name string) {
	parts := strings.Split(name, "/")
	top := parts[0]
	if strings.HasPrefix(top, "@") && len(parts) > 1 {
		top += "/" + parts[1]
	}
	if nodeModules[top] || strings.ContainsAny(name, ":#~") || parts[0] == "@" {
		return
	}
	folders := append(s.above(), s.abs(path.Dir(p.File)))
	s.checkPackage(p, at, top, slices.ContainsFunc(folders, func(folder string) bool { return exists(filepath.Join(folder, "node_modules", top)) }))
}

// need is a package or a program that a script cannot do without.
type need struct {
	at                  place
	name                string
	language            script.Language
	declared, installed bool
}

func (s *skill) checkPackage(p *program, at place, name string, installed bool) {
	if !slices.ContainsFunc(s.needs, func(n need) bool { return n.name == name }) {
		s.needs = append(s.needs, need{at, name, p.Language, s.declares(p, name), installed})
	}
}

var bunWord = lazy(`\bbun\b`)

// checkNeeds blocks only what is neither here nor asked for: a package that the skill asks for is the machine's to provide.
func (s *skill) checkNeeds() {
	for _, n := range s.needs {
		// A package may come with one that is asked for, and Bun fetches what it lacks.
		mayCome := n.language == script.JS && bunWord().MatchString(s.docs[0].text) || n.language == script.Python &&
			slices.ContainsFunc(s.needs, func(other need) bool { return other.language == n.language && other.declared && !other.installed })
		switch {
		case !n.declared && !n.installed && !mayCome:
			s.report(p1, ruleDependency, n.at, "needs %s, which is not in the skill, is not installed, and is named in no instruction or package list", n.name)
		case !n.declared:
			s.report(p2, ruleDependency, n.at, "needs %s, which no instruction or package list names", n.name)
		case !n.installed:
			s.report(p2, ruleDependency, n.at, "needs %s, which is not installed here", n.name)
		}
	}
}

var installWords = lazy(`(?i)install|requir|depend|prerequisite|^\s*#\s+["']|--with|依赖|安装`)

// declares reports whether the instructions, a package list or the script's own notes name a package.
func (s *skill) declares(p *program, name string) bool {
	names := []string{strings.ToLower(name), strings.ToLower(strings.ReplaceAll(name, "_", "-"))}
	if known := packageOf[name]; known != "" {
		names = []string{known, "install " + names[0]}
	}
	holds := func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
	}
	if holds(s.packageLists(p)) || slices.ContainsFunc(s.docs, func(doc *document) bool { return holds(doc.text) }) {
		return true
	}
	for _, other := range s.scripts {
		for line := range strings.Lines(other.Text) {
			if holds(line) && installWords().MatchString(line) && !strings.Contains(line, "require(") {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.files, func(file string) bool {
		if file == casesFile || !noteExtensions[path.Ext(file)] || s.scripts[file] != nil {
			return false
		}
		text, _ := s.read(file) // what is not text declares nothing
		return holds(text)
	})
}

var noteExtensions = set{".md": true, ".txt": true, ".yaml": true, ".yml": true, ".toml": true, ".cfg": true, "": true}

// packageLists joins the files that may say what a script needs: beside it, in the skill, and above.
func (s *skill) packageLists(p *program) string {
	var all strings.Builder
	folders := s.above()
	for dir := path.Dir(p.File); dir != "."; dir = path.Dir(dir) {
		folders = append(folders, s.abs(dir))
	}
	for _, folder := range append(folders, s.abs("scripts")) {
		text, known := s.lib.manifests.Load(folder)
		if !known {
			text = readPackageLists(folder)
			s.lib.manifests.Store(folder, text)
		}
		all.WriteString(text.(string))
	}
	return all.String()
}

func readPackageLists(folder string) string {
	var all strings.Builder
	for _, name := range []string{"requirements.txt", "pyproject.toml", "setup.py", "Pipfile", "environment.yml", "package.json", "deno.json", "README.md"} {
		text, _ := readText(filepath.Join(folder, name)) // most are not there
		all.WriteString(text)
	}
	return all.String()
}
