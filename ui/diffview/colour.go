package diffview

import (
	"loopgate/loop/view/diff"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/syntax"
)

// A long file is coloured in chunks as they come into view. Each is lexed from
// a little earlier, so that a comment or string that began above it is usually seen.
const (
	chunkLines = 600
	leadIn     = 60
)

type chunk struct {
	side  diff.Side
	index int
}

// Job colours one chunk. Run it off the update loop, then Apply it there.
type Job struct {
	file    *File
	chunk   chunk
	colours [][]paint.Range
}

// Run does the work.
func (j *Job) Run() {
	first := j.chunk.index*chunkLines + 1
	from := max(first-leadIn, 1)
	var lines []string
	for n := from; n < first+chunkLines && n <= j.file.Len(j.chunk.side); n++ {
		lines = append(lines, j.file.code(j.chunk.side, n).String())
	}
	j.colours = syntax.Colours(j.file.Path, lines)[first-from:]
}

// Apply hands the colours to the file.
func (j *Job) Apply() { j.file.colours[j.chunk] = j.colours }

// Job returns the colouring that was asked for last, or nil.
func (m *Model) Job() *Job {
	if len(m.jobs) == 0 {
		return nil
	}
	job := m.jobs[len(m.jobs)-1]
	m.jobs = m.jobs[:len(m.jobs)-1]
	return job
}

// coloured returns a line with its syntax colours, or plain until they are known.
func (m *Model) coloured(f *File, side diff.Side, number int) paint.Line {
	line := f.code(side, number)
	if line.Empty() {
		return line
	}
	key := chunk{side, (number - 1) / chunkLines}
	index := (number - 1) % chunkLines
	colours, asked := f.colours[key]
	if !asked {
		f.colours[key] = nil
		m.jobs = append(m.jobs, &Job{file: f, chunk: key})
	}
	if index >= len(colours) {
		return line
	}
	return line.Marked(colours[index], func(style *paint.Style, role themes.Role) { style.Fore = role })
}
