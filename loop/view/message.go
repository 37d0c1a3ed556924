package view

import "fmt"

// Outputs is a set of the places where a message is shown.
type Outputs uint8

// The outputs.
const (
	Plain  Outputs = 1 << iota // the lines for a pipe or a log
	Screen                     // the live view's stream
	Report                     // the report's timeline

	Everywhere = Plain | Screen | Report
)

// Message is one thing that is said of an event.
type Message struct {
	In   Outputs
	Tone Tone
	// Text starts in lower case and has no full stop, unless it quotes a sentence.
	Text string
	// Names ends the text with a branch or some files, which an output may set apart.
	Names string
	// Details are further lines. The screen leaves them out.
	Details []string
	// Label says whose words these are, or of what sort. Only the report shows it.
	Label string
	// AboutRun is set for a message that belongs to no stage. A log does not indent it.
	AboutRun bool
	// Subject is what the message is about, for an output that has a layout of its own for that.
	// It is an event, a *state.Turn, a *state.Decision, a Finding, or nil.
	Subject any
}

// String is the message on one line, without its details.
func (m Message) String() string {
	if m.Names == "" {
		return m.Text
	}
	return m.Text + " " + m.Names
}

// messages collects what is said of one event.
type messages []*Message

// say adds a message, and returns it so that the caller can fill in its other fields.
func (ms *messages) say(in Outputs, tone Tone, format string, args ...any) *Message {
	message := &Message{In: in, Tone: tone, Text: fmt.Sprintf(format, args...)}
	*ms = append(*ms, message)
	return message
}

func (m *Message) about(subject any) *Message {
	m.Subject = subject
	return m
}

func (m *Message) labelled(label string) *Message {
	m.Label = label
	return m
}

// shownIn returns the messages that an output shows.
func (ms messages) shownIn(output Outputs) []Message {
	var shown []Message
	for _, message := range ms {
		if message.In&output != 0 {
			shown = append(shown, *message)
		}
	}
	return shown
}
