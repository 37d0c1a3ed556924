package state

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Command is what a person tells a run. The method may refuse one, with a hint.
// Answer, Note, Pause, Unattended, Ruling and GoBack are journaled as they come.
type Command interface{ command() }

// Note is a remark for the next turn.
type Note struct {
	Text string `json:"text"`
}

// Pause holds the run before its next step, or lets it go on.
type Pause struct {
	On bool `json:"on"`
}

// Unattended switches the taking of recommended answers on or off.
type Unattended struct {
	On bool `json:"on"`
}

// Ruling is the person's word on one finding of the checker or the audit, or on
// one Reason. It holds for the rest of the run.
type Ruling struct {
	// ID is that of the Objection, Finding or Reason.
	ID string `json:"id"`
	// Overruled means that it no longer stands in the way. Otherwise it is upheld:
	// an objection blocks, and a reason stays open even when the verdict is approved.
	Overruled bool `json:"overruled"`
	// Text is the finding's own, which the checker is shown with the ruling.
	Text string `json:"text"`
}

// GoBack sends the run back, interrupting the step under way. It is a regression
// whose trigger is the person: to implement with Comments, to gate with unguarded
// lines as Comments, or to any earlier stage with a Fact.
type GoBack struct {
	To       Stage     `json:"to"`
	Fact     string    `json:"fact,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
}

// Interrupt ends the turn under way, keeps its edits and pauses the run.
type Interrupt struct{}

// RaiseLimit sets a limit to Value, or with no Value raises it by its configured amount.
type RaiseLimit struct {
	Limit LimitName
	Value string
}

// EditPlan replaces the plan that waits for approval.
type EditPlan struct {
	Plan FrameReply `json:"plan"`
}

// EditFile replaces one file of Tree, which must still be the work. The result is verified afresh.
type EditFile struct {
	Tree, Path string
	Content    []byte
}

// Restore makes frozen work the current work. The result is verified afresh.
type Restore struct {
	Ref string
}

func (Answer) command()     {}
func (Note) command()       {}
func (Pause) command()      {}
func (Unattended) command() {}
func (Ruling) command()     {}
func (GoBack) command()     {}
func (Interrupt) command()  {}
func (RaiseLimit) command() {}
func (EditPlan) command()   {}
func (EditFile) command()   {}
func (Restore) command()    {}

var commandTypes = []Command{
	Answer{}, Note{}, Pause{}, Unattended{}, Ruling{}, GoBack{}, Interrupt{}, RaiseLimit{}, EditPlan{}, EditFile{}, Restore{},
}

// Wrapped is a command on its way to another process, as {"TypeName": {…}}.
type Wrapped struct{ Command Command }

// MarshalJSON implements json.Marshaler.
func (w Wrapped) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]Command{reflect.TypeOf(w.Command).Name(): w.Command})
}

// UnmarshalJSON implements json.Unmarshaler.
func (w *Wrapped) UnmarshalJSON(data []byte) error {
	var byName map[string]json.RawMessage
	if err := json.Unmarshal(data, &byName); err != nil {
		return err
	}
	for _, sample := range commandTypes {
		if fields, named := byName[reflect.TypeOf(sample).Name()]; named {
			command := reflect.New(reflect.TypeOf(sample))
			err := json.Unmarshal(fields, command.Interface())
			w.Command, _ = reflect.TypeAssert[Command](command.Elem())
			return err
		}
	}
	return fmt.Errorf("unknown command %.80s", data)
}
