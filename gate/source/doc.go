// Package source holds what loopgate knows of source files, with no I/O: their language and role,
// their tokens, their structure, and the tests that Rust keeps inside them.
//
// Structure comes in two forms, both a [Code]:
//
//   - [Parse] keeps the tokens as they are written, and pairs the brackets. It suits a reader that edits or interprets the text.
//   - [Normalize] also adds the braces and semicolons that a language leaves to its layout, and finds the functions.
//     It suits a rule that is written once for all languages.
//
// A [Run] is any stretch of a Code's tokens. [Run.Match] and [Pattern] find sequences of tokens in it.
package source
