package state

// Screen is the [ui] table of the configuration. It is read afresh whenever a screen opens.
type Screen struct {
	// Theme names a built-in theme or one of the user's. Empty follows the terminal's background.
	Theme string `toml:"theme"`
	// ASCII draws borders and marks with ASCII characters only.
	ASCII bool `toml:"ascii"`
	// Mouse and Notifications are on unless set to false.
	Mouse         *bool `toml:"mouse"`
	Notifications *bool `toml:"notifications"`
	// Keys gives actions other keys.
	Keys map[string]Names `toml:"keys"`
}
