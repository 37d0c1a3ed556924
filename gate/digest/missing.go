package digest

import (
	"slices"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/scan"
)

// missingMessages match the message for a symbol, member, module or signature that
// does not exist. The first group is its name.
var missingMessages = []scan.Pattern{
	// Go
	scan.Lazy(`\bundefined: ([^\s,]+)`),
	scan.Lazy(`has no field or method ([^\s,)]+)`),
	scan.Lazy(`\(missing method ([^\s)]+)\)`),
	scan.Lazy(`unknown field (\S+) in struct literal`),
	scan.Lazy(`(?:too many|not enough) arguments in call to (\S+)`),
	scan.Lazy(`assignment mismatch: \d+ variables? but (\S+) returns`),
	scan.Lazy(`^(\S+)\(.*\) \(no value\) used as value`),
	scan.Lazy(`package (\S+) is not in (?:std|GOROOT)`),
	scan.Lazy(`(?:no required module provides|cannot find module providing|does not contain) package ([^\s;:]+)`),
	scan.Lazy(`(\S+): no non-test Go files in `),
	// JavaScript and TypeScript
	scan.Lazy(`Cannot find (?:module|package|name) '([^']+)'`),
	scan.Lazy(`(?:does not provide an export named|Named export|has no exported member(?: named)?) '([^']+)'`),
	scan.Lazy(`Failed to (?:resolve import|load url) "?([^"\s]+)`),
	scan.Lazy(`ReferenceError: (\S+) is not defined$`),
	scan.Lazy(`TypeError: (?:\(0 ?, )?([\p{L}\d_$.]+)\)? is not a (?:function|constructor)`),
	scan.Lazy(`Property '([^']+)' does not exist on type`),
	scan.Lazy(`and '([^']+)' does not exist in type`),
	// Python
	scan.Lazy(`No module named '([^']+)'`),
	scan.Lazy(`cannot import name '([^']+)' from '`),
	scan.Lazy(`NameError: name '([^']+)' is not defined`),
	scan.Lazy(`AttributeError: (?:module|type object) '[^']+' has no attribute '([^']+)'`),
	scan.Lazy(`AttributeError: '(?:[A-MO-Z]|N[^o])[^']*' object has no attribute '([^']+)'`),
	scan.Lazy(`got an unexpected keyword argument '([^']+)'`),
	scan.Lazy(`TypeError: (\S+)\(\) takes .* given`),
	// Rust
	scan.Lazy("error\\[E0(?:405|412|422|425|432|433|531|583|599|609)\\][^`]*`([^`]+)`"),
	scan.Lazy("error\\[E0(?:026|559|560)\\].* named `([^`]+)`"),
	scan.Lazy("error: cannot find macro `([^`]+)`"),
	scan.Lazy(`error\[E0061\]: this (\w+(?: function)?) takes`),
	// Java
	scan.Lazy(`^symbol: +(?:class|method|variable|static) ([^\s(]+)`),
	scan.Lazy(`package (\S+) does not exist`),
	scan.Lazy(`(?:method|constructor) (\S+) in \w+ \S+ cannot be applied to given types`),
	// C, C++, Ruby, PHP and Perl
	scan.Lazy("undefined reference to [`'‘]([^'’(]+)"),
	scan.Lazy(`(?:implicit declaration of function|undeclared identifier|has no member named) ['‘]([^'’]+)`),
	scan.Lazy(`['‘]([^'’]+)['’] (?:undeclared|was not declared)`),
	scan.Lazy(`fatal error: (\S+): No such file`),
	scan.Lazy(`(?:cannot load such file --|uninitialized constant) (\S+)`),
	scan.Lazy(`Class "([^"]+)" not found`),
	scan.Lazy(`Can't locate (\S+) in @INC`),
}

// setupMistake matches messages that look like those above, but come from a mistake in the command or the set-up.
var setupMistake = scan.Lazy(`^requireStack: \[\]|ReferenceError: (?:require|module|exports|__dirname|describe|it|test|expect|window|document) is not`)

// otherCause matches a line that reports an error of its own.
var otherCause = scan.Lazy(`^(?:SyntaxError|IndentationError)\b|\berror TS\d+|syntax error|: (?:command )?not found$`)

// missingNames names what does not exist, if that is the only reason why anything could not run.
func missingNames(failures []*result.Failure) []string {
	var all []string
	seen := map[string]bool{}
	for _, f := range failures {
		if !f.Broken {
			continue
		}
		names := missingIn(f)
		if len(names) == 0 {
			return nil
		}
		for _, name := range names {
			if !seen[name] {
				seen[name] = true
				all = append(all, scan.Printable(name))
			}
		}
	}
	return all
}

// missingIn names what a failure says does not exist. It is nil if the failure has another cause too.
func missingIn(f *result.Failure) []string {
	var names []string
	for _, d := range f.Details {
		if setupMistake.Match(d.Text) {
			return nil
		}
		i := slices.IndexFunc(missingMessages, func(message scan.Pattern) bool { return message.Match(d.Text) })
		if i >= 0 {
			names = append(names, missingMessages[i].Groups(d.Text)[1])
		} else if otherCause.Match(d.Text) {
			return nil
		}
	}
	return names
}
