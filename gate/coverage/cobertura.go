package coverage

import (
	"encoding/xml"
	"fmt"
	"path"
	"strings"

	"loopgate/state"
)

type cobertura struct {
	XMLName xml.Name `xml:"coverage"`
	Sources []string `xml:"sources>source"`
	Classes []struct {
		File  string `xml:"filename,attr"`
		Lines []struct {
			Number     int    `xml:"number,attr"`
			Hits       string `xml:"hits,attr"`
			Conditions string `xml:"condition-coverage,attr"`
		} `xml:"lines>line"`
	} `xml:"packages>package>classes>class"`
}

func parseCobertura(raw []byte) (profile, error) {
	var report cobertura
	if err := xml.Unmarshal(raw, &report); err != nil {
		return nil, err
	}
	parsed := profile{}
	for _, class := range report.Classes {
		name := class.File
		// With several sources, nothing says which one a file is in.
		if len(report.Sources) == 1 && !path.IsAbs(name) {
			name = path.Join(strings.TrimSpace(report.Sources[0]), name)
		}
		record := parsed.record(name)
		for _, measured := range class.Lines {
			line := lineOf(record.lines, measured.Number)
			line.hit = line.hit || ran(measured.Hits)
			var percent float64
			var branches state.Ratio
			_, err := fmt.Sscanf(measured.Conditions, "%f%% (%d/%d)", &percent, &branches.Hit, &branches.Total)
			if err == nil && branches.Hit <= branches.Total {
				line.count(branches)
			}
		}
	}
	return parsed, nil
}
