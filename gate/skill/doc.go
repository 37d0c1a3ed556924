// Package skill judges Agent Skills: statically, by reading their instructions,
// scripts and configuration, and dynamically, by having an agent run their cases.
//
// [Judge] works in three stages:
//
//  1. It finds the skills and loads each one: its documents, its scripts, the paths that
//     its steps read and write (the flow), and the other skills that it uses.
//  2. It applies the static rules, which are in the files rule_*.go.
//  3. Given an agent, it runs each case in a copy of the skill and judges the run, in the files case_*.go.
//
// The packages below this one know nothing of rules. Package document reads instructions,
// script reads scripts, datafile reads JSON, YAML and TOML, and paths compares paths.
package skill
