package detect

import "loopgate/state"

// rustParts leaves clippy out: its findings change with the tool chain, not with the code.
func rustParts(files *files) []part {
	var parts []part
	for _, dir := range files.outermost("Cargo.toml") {
		found := part{dir: dir, tools: []string{"cargo"}, add: "cargo add", packages: crates}
		manifest := withoutComments(files.text(dir, "Cargo.toml"), "#")
		run := "cargo test --no-fail-fast"
		if mentions(manifest, "[workspace]") && !mentions(manifest, "default-members") {
			run += " --workspace"
		}
		found.addCheck("test", state.KindTest, run)
		parts = append(parts, found)
	}
	return parts
}
