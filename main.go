// Loopgate supervises coding agents through five stages, and believes only what it ran itself.
package main

import (
	"os"

	"loopgate/ui/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
