package skill

import "loopgate/gate/source"

var (
	// foreignFolders hold what nobody wrote as a part of a skill.
	foreignFolders = source.SetOf(".git node_modules __pycache__ .venv venv site-packages .pytest_cache .mypy_cache .ruff_cache")
	// bundledFolders are where a skill keeps its own files, so a file that is named there ought to exist.
	bundledFolders = source.SetOf("scripts references reference assets templates resources")
	// sampleFolders hold, inside a skill, material to copy or to read, which need not work where it lies.
	sampleFolders = source.SetOf("assets asset templates template examples example samples sample references reference resources docs evals fixtures snippets boilerplate vendor")
	// inputFolders are filled by the user, and workFolders by a run of the skill.
	inputFolders = source.SetOf("input inputs in source sources src raw uploads upload inbox incoming docs ~")
	workFolders  = source.SetOf("output outputs out drafts draft tmp temp work build dist data input inputs logs cache reports results")
	// projectFolders are usual in the project that a skill works on.
	projectFolders = source.SetOf("src lib docs test tests app public .github .claude")
)
