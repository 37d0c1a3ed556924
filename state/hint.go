package state

import (
	"errors"
	"fmt"
)

// HintError pairs a failure with the next thing to try.
type HintError struct {
	Err  error
	Hint string
}

func (e *HintError) Error() string { return e.Err.Error() }
func (e *HintError) Unwrap() error { return e.Err }

// Hinted formats an error as fmt.Errorf does and attaches the hint.
func Hinted(hint, format string, args ...any) error {
	return &HintError{Err: fmt.Errorf(format, args...), Hint: hint}
}

// HintOf returns the hint in err's chain, or "".
func HintOf(err error) string {
	if hinted, ok := errors.AsType[*HintError](err); ok {
		return hinted.Hint
	}
	return ""
}
