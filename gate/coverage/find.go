package coverage

import (
	"os"
	"path/filepath"
)

var usualPlaces = []string{
	"coverage/lcov.info", "lcov.info", "coverage.lcov", "coverage.info", "coverage/tests.lcov",
	"coverage.xml", "coverage/cobertura-coverage.xml", "coverage/coverage.xml", "cobertura.xml", "target/site/cobertura/coverage.xml",
	"cover.out", "coverage.out", "coverage.txt", "c.out", "profile.cov",
}

// Find returns the path, dir included, of a readable profile at a usual place below dir, or "".
func Find(dir string) string {
	for _, place := range usualPlaces {
		file := filepath.Join(dir, place)
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		raw, _ := os.ReadFile(file)
		if parsed, _ := parse(raw); len(parsed) > 0 {
			return file
		}
	}
	return ""
}
