package skill

import (
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	nodeModules = source.SetOf(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2
		https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls tty url util v8 vm
		wasi worker_threads zlib bun`)
	// usualCommands are the shell's own, and those that a working machine is taken to have.
	usualCommands = source.SetOf(`: . [ alias bg break builtin caller cd command compgen continue declare dirs disown echo eval exec exit export false fg getopts hash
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

// checkImports reports an import of a file that is not there, and notes the packages and programs for checkNeeds.
func (s *skill) checkImports(p *program) {
	for _, needed := range p.imports() {
		at := place{p.File, needed.Line}
		isOptional := slices.ContainsFunc(p.imports(), func(other script.Import) bool { return other.Optional && other.Name == needed.Name })
		switch {
		case isOptional:
		case p.Language == script.Shell:
			if !usualCommands[needed.Name] && !s.defines(needed.Name) {
				_, err := exec.LookPath(needed.Name)
				s.addNeed(p, at, needed.Name, err == nil)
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
	python := s.lib.python
	// tomllib is standard from Python 3.11, which this machine may not have.
	isStandard := slices.Contains(python.Standard, top) || top == "tomllib"
	if python.failure != nil || isStandard || s.hasModule(name) {
		return
	}
	installed := slices.Contains(python.Installed, top)
	if installed || !strings.Contains(p.Text, "sys.path") {
		s.addNeed(p, at, top, installed)
	} else if !s.declares(p, top) {
		s.report(p2, ruleDependency, at, "imports %s, which is not in the skill; the script may find it through sys.path", top)
	}
}

// hasModule reports whether a Python module or package lies anywhere in the skill.
func (s *skill) hasModule(name string) bool {
	module := "/" + strings.ReplaceAll(name, ".", "/")
	return slices.ContainsFunc(s.files, func(file string) bool {
		return strings.HasSuffix("/"+file, module+".py") || strings.Contains("/"+file, module+"/")
	})
}

func (s *skill) checkNodeImport(p *program, at place, name string) {
	parts := strings.Split(name, "/")
	top := parts[0]
	if strings.HasPrefix(top, "@") && len(parts) > 1 {
		top += "/" + parts[1]
	}
	isAliasOrURL := strings.ContainsAny(name, ":#~") || parts[0] == "@"
	if nodeModules[top] || isAliasOrURL {
		return
	}
	folders := append(s.above(), s.abs(path.Dir(p.File)))
	installed := slices.ContainsFunc(folders, func(folder string) bool { return exists(filepath.Join(folder, "node_modules", top)) })
	s.addNeed(p, at, top, installed)
}

// need is a package or a program that a script cannot do without.
type need struct {
	at                  place
	name                string
	language            script.Language
	declared, installed bool
}

// addNeed notes the first place at which a package or a program is needed.
func (s *skill) addNeed(p *program, at place, name string, installed bool) {
	if !slices.ContainsFunc(s.needs, func(n need) bool { return n.name == name }) {
		s.needs = append(s.needs, need{at, name, p.Language, s.declares(p, name), installed})
	}
}

var bunWord = lazy.Regexp(`\bbun\b`)

// checkNeeds blocks only what is neither installed nor declared. A package that the skill declares is the machine's to provide.
func (s *skill) checkNeeds() {
	for _, n := range s.needs {
		switch {
		case !n.declared && !n.installed && !s.mayGetUndeclared(n.language):
			s.report(p1, ruleDependency, n.at, "needs %s, which is not in the skill, is not installed, and is named in no instruction or package list", n.name)
		case !n.declared:
			s.report(p2, ruleDependency, n.at, "needs %s, which no instruction or package list names", n.name)
		case !n.installed:
			s.report(p2, ruleDependency, n.at, "needs %s, which is not installed here", n.name)
		}
	}
}

// mayGetUndeclared reports whether a package may arrive although nothing names it:
// Bun fetches what it lacks, and a Python package that is yet to be installed brings others.
func (s *skill) mayGetUndeclared(language script.Language) bool {
	switch language {
	case script.JS:
		return bunWord().MatchString(s.instructions().Text)
	case script.Python:
		return slices.ContainsFunc(s.needs, func(n need) bool { return n.language == script.Python && n.declared && !n.installed })
	}
	return false
}
