package probe

// FindBrowser returns the browser that page probes would use.
func FindBrowser(setting, dir string) (string, error) { return findBrowser(setting, dir) }
