package config

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/state"
	"loopgate/state/lazy"
)

// validate returns the first fault in values that are of the right type. It also tidies paths.
func validate(config *state.Config) *fault {
	return cmp.Or(
		validGlobs(top("copy"), config.Copy),
		validGlobs(top("protect"), config.Protect),
		validGlobs(top("high_risk"), config.HighRisk),
		validChoices(top("ask"), config.Ask, approvals()),
		validProgram(top("wrap"), config.Wrap),
		validVariables(top("pass_env"), config.PassEnv),
		validAgents(config.Agents),
		validChecks(config.Checks),
		validLimits(config.Limits),
		validPercent(top("coverage").key("lines"), config.Coverage.Lines),
		validPercent(top("coverage").key("branches"), config.Coverage.Branches),
		validApp(config.App),
		validProbes(config.Probes),
	)
}

func validPath(at address, name string) *fault {
	outside := !filepath.IsLocal(name) || strings.HasPrefix(name, "~/")
	if name != "" && outside {
		return at.fault("give a path from the repository's root, such as src/app", "%s: %q is outside the repository", at, name)
	}
	return nil
}

// validGlobs also cleans the globs in place. No path in git starts with "./", so such a glob would match nothing,
// and one that ends in "/" means everything below that folder.
func validGlobs(at address, globs []string) *fault {
	for i, glob := range globs {
		if found := validPath(at, glob); found != nil {
			return found
		}
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return at.fault("globs look like src/**/*.go; close each [ and {", "%s: %q is not a valid glob", at, glob)
		}
		if strings.HasPrefix(glob, "!") {
			return at.fault(`list only what should match; write \! for a name that starts with one`, "%s: %q cannot be negated", at, glob)
		}
		globs[i] = path.Clean(glob)
		if strings.HasSuffix(glob, "/") && at.last() != "copy" {
			globs[i] = path.Join(glob, "**")
		}
	}
	return nil
}

func validChoices[T ~string](at address, given, known []T) *fault {
	names := make([]string, len(known))
	for i, choice := range known {
		names[i] = string(choice)
	}
	for _, choice := range given {
		if !slices.Contains(known, choice) {
			return at.fault("choose from "+strings.Join(names, ", "),
				"%s: unknown value %q; the nearest is %q", at, choice, nearest(string(choice), names))
		}
	}
	return nil
}

func validProgram(at address, command []string) *fault {
	if len(command) > 0 && strings.TrimSpace(command[0]) == "" {
		return at.fault(`give the program, then its arguments: ["program", "--flag"]`, "%s names no program", at)
	}
	return nil
}

// validVariables quotes no entry, since what is wrong with one may be that it holds a key.
func validVariables(at address, names []string) *fault {
	if slices.ContainsFunc(names, func(name string) bool { return !isVariableName(name) }) {
		return at.fault(`give names only, such as ["OPENAI_API_KEY"]`, "%s has an entry that is not the name of a variable", at)
	}
	return nil
}

var variableName = lazy.Regexp(`^([A-Z_][A-Z0-9_]*|[a-z_]+)$`)

func isVariableName(name string) bool { return variableName().MatchString(name) }

func validLimits(limits state.Limits) *fault {
	at := top("limits")
	if limits.Strength < 0 {
		return at.key("strength").fault(`"0s" switches mutants off`, "limits.strength must not be negative")
	}
	return cmp.Or(
		validLimit(at.key("rounds"), float64(limits.Rounds)),
		validLimit(at.key("escape_after"), float64(limits.EscapeAfter)),
		validLimit(at.key("cost_usd"), limits.CostUSD),
		validLimit(at.key("tokens"), float64(limits.Tokens)),
		validLimit(at.key("wait"), float64(limits.Wait)),
		validLimit(at.key("time"), float64(limits.Time)),
		validLimit(at.key("turn"), float64(limits.Turn)),
		validLimit(at.key("check"), float64(limits.Check)),
	)
}

func validLimit(at address, limit float64) *fault {
	if limit > 0 && !math.IsInf(limit, 0) {
		return nil
	}
	return at.fault("every run is bounded: give a large value, or remove the line for the default", "%s must be finite and above zero", at)
}

func validPercent(at address, percent float64) *fault {
	inRange := percent >= 1 && percent <= 100
	if inRange || percent == 0 {
		return nil
	}
	return at.fault("write 90 for 90%, or 0 for no floor", "%s must be a percentage from 1 to 100, not %v", at, percent)
}
