package state

// Mode is how much of the method a run goes through. It is fixed when the run starts.
type Mode string

// The modes.
const (
	ModeFull  Mode = "full"  // all five stages
	ModeGate  Mode = "gate"  // the user gave the gate, so there is no planner and no tester
	ModeQuick Mode = "quick" // no plan and no gate
	ModeCheck Mode = "check" // a finished change is judged, and nothing is written or delivered
)

// ImpliedMode is the run's mode if it names one, and otherwise the one that its inputs call for.
func (s *Started) ImpliedMode() Mode {
	switch {
	case s.Mode != "":
		return s.Mode
	case s.Change != nil:
		return ModeCheck
	case s.GateCommand != "":
		return ModeGate
	case s.Format1Quick:
		return ModeQuick
	}
	return ModeFull
}
