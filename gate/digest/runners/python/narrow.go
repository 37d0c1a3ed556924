package python

import "loopgate/gate/digest/runners"

var pytestFlags = runners.Flags{
	Switches: "-q -qq -v -vv -x -s -l -ra -rA --quiet --verbose --exitfirst --strict-markers --strict-config --doctest-modules --disable-warnings",
	Valued:   "-c -k -m -n -o -p -r -W --tb --maxfail --durations --timeout --ignore --deselect --rootdir --import-mode --cov-report --junitxml",
}

// narrowPytest names the changed files in place of the folders that pytest would search.
func narrowPytest(call runners.Call, change runners.Change) runners.Narrowed {
	from, found := call.ArgumentsOf("pytest", "python", "python3", "uv", "poetry", "pdm", "pipenv")
	if !found {
		return runners.Narrowed{}
	}
	files := change.FilesNamed()
	return pytestFlags.Select(call, from, files, files).Apply(call)
}
