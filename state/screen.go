package state

// Screen is the [ui] table of the configuration. It is read afresh whenever a screen opens.
type Screen struct {
	Theme string `toml:"theme"`
}
