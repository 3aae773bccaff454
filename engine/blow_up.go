package engine

import (
	"errors"
	"fmt"
)

// BlowUp is the error of a run that the integrator cannot take further. The model keeps its last good state.
type BlowUp struct {
	What       string // such as `x became infinite`
	Time       float64
	Integrator string // empty if the model has none
	Advice     string
	// TooFast says that the motion was too fast for the step, and not that a value was undefined.
	TooFast bool
}

func (b *BlowUp) Error() string {
	text := fmt.Sprintf("%s in the step from t = %.10g", b.What, b.Time)
	if b.Integrator != "" {
		text += " with " + b.Integrator
	}
	if b.Advice != "" {
		text += ": " + b.Advice
	}
	return text
}

func (m *Model) diagnose(err error) {
	system, canDiagnose := m.system.(Diagnoser)
	blowUp, blewUp := errors.AsType[*BlowUp](err)
	// One from a callback, which has run another model, is wrapped.
	if canDiagnose && blewUp && err == error(blowUp) { //nolint:errorlint // See above.
		system.Diagnose(blowUp)
	}
}
