package digest

import "slices"

// absences match the message for a symbol, member, module or signature that
// does not exist. The first group is its name.
var absences = []pattern{
	// Go
	lazy(`\bundefined: ([^\s,]+)`),
	lazy(`has no field or method ([^\s,)]+)`),
	lazy(`\(missing method ([^\s)]+)\)`),
	lazy(`unknown field (\S+) in struct literal`),
	lazy(`(?:too many|not enough) arguments in call to (\S+)`),
	lazy(`assignment mismatch: \d+ variables? but (\S+) returns`),
	lazy(`^(\S+)\(.*\) \(no value\) used as value`),
	lazy(`package (\S+) is not in (?:std|GOROOT)`),
	lazy(`(?:no required module provides|cannot find module providing|does not contain) package ([^\s;:]+)`),
	lazy(`(\S+): no non-test Go files in `),
	// JavaScript and TypeScript
	lazy(`Cannot find (?:module|package|name) '([^']+)'`),
	lazy(`(?:does not provide an export named|Named export|has no exported member(?: named)?) '([^']+)'`),
	lazy(`Failed to (?:resolve import|load url) "?([^"\s]+)`),
	lazy(`ReferenceError: (\S+) is not defined$`),
	lazy(`TypeError: (?:\(0 ?, )?([\p{L}\d_$.]+)\)? is not a (?:function|constructor)`),
	lazy(`Property '([^']+)' does not exist on type`),
	lazy(`and '([^']+)' does not exist in type`),
	// Python
	lazy(`No module named '([^']+)'`),
	lazy(`cannot import name '([^']+)' from '`),
	lazy(`NameError: name '([^']+)' is not defined`),
	lazy(`AttributeError: (?:module|type object) '[^']+' has no attribute '([^']+)'`),
	lazy(`AttributeError: '(?:[A-MO-Z]|N[^o])[^']*' object has no attribute '([^']+)'`),
	lazy(`got an unexpected keyword argument '([^']+)'`),
	lazy(`TypeError: (\S+)\(\) takes .* given`),
	// Rust
	lazy("error\\[E0(?:405|412|422|425|432|433|531|583|599|609)\\][^`]*`([^`]+)`"),
	lazy("error\\[E0(?:026|559|560)\\].* named `([^`]+)`"),
	lazy("error: cannot find macro `([^`]+)`"),
	lazy(`error\[E0061\]: this (\w+(?: function)?) takes`),
	// Java
	lazy(`^symbol: +(?:class|method|variable|static) ([^\s(]+)`),
	lazy(`package (\S+) does not exist`),
	lazy(`(?:method|constructor) (\S+) in \w+ \S+ cannot be applied to given types`),
	// C, C++, Ruby, PHP and Perl
	lazy("undefined reference to [`'‘]([^'’(]+)"),
	lazy(`(?:implicit declaration of function|undeclared identifier|has no member named) ['‘]([^'’]+)`),
	lazy(`['‘]([^'’]+)['’] (?:undeclared|was not declared)`),
	lazy(`fatal error: (\S+): No such file`),
	lazy(`(?:cannot load such file --|uninitialized constant) (\S+)`),
	lazy(`Class "([^"]+)" not found`),
	lazy(`Can't locate (\S+) in @INC`),
}

// notAbsences look like absences, but are a mistake in the command or the set-up.
var notAbsences = lazy(`^requireStack: \[\]|ReferenceError: (?:require|module|exports|__dirname|describe|it|test|expect|window|document) is not`)

// missing names what does not exist, if that is the only cause of every breakage.
func missing(failures []*failure) []string {
	var all []string
	seen := map[string]bool{}
	for _, f := range failures {
		if !f.broken {
			continue
		}
		absent := f.absent()
		if len(absent) == 0 {
			return nil
		}
		for _, name := range absent {
			if !seen[name] {
				seen[name] = true
				all = append(all, printable(name))
			}
		}
	}
	return all
}

// otherCause is a line that reports an error of its own.
var otherCause = lazy(`^(?:SyntaxError|IndentationError)\b|\berror TS\d+|syntax error|: (?:command )?not found$`)

func (f *failure) absent() []string {
	var absent []string
	for _, d := range f.details {
		if notAbsences.has(d.text) {
			return nil
		}
		i := slices.IndexFunc(absences, func(p pattern) bool { return p.has(d.text) })
		if i >= 0 {
			absent = append(absent, absences[i].find(d.text)[1])
		} else if otherCause.has(d.text) {
			return nil
		}
	}
	return absent
}
