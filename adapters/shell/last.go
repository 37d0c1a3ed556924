package shell

import "strings"

// RoughLastCommand returns what follows the last operator between commands, even one inside quotes.
// Arguments that are appended to the text go to this command. It is "" if the text ends in an operator.
func RoughLastCommand(text string) string {
	return text[strings.LastIndexAny(text, ";&|")+1:]
}
