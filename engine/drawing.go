package engine

import (
	"cmp"
	"errors"
	"math/rand/v2"
)

// ErrDrawing refuses a change to a model that is being drawn.
var ErrDrawing = errors.New("a function that draws must not change the model, because it is called only when there is a picture; " +
	`make the change in on("update", …)`)

// drawing is the state of a call of WhileDrawing.
type drawing struct {
	random  rand.PCG
	refusal error
}

// WhileDrawing runs draw with every change of the model refused. The result is ErrDrawing even if draw ignores a refusal.
// Random is meanwhile a stream of its own, which is the same for every picture.
func (m *Model) WhileDrawing(draw func() error) error {
	outer := m.drawing
	defer func() { m.drawing = outer }()
	m.drawing = &drawing{}
	m.drawing.random.Seed(mix(m.seed), goldenGamma)
	err := draw()
	return cmp.Or(err, m.drawing.refusal)
}

// CheckNotDrawing comes before a change to the model, which must not be made if there is an error.
func (m *Model) CheckNotDrawing() error {
	for ; m != nil; m = m.Host() { // An attached model is a part of its host.
		if m.drawing == nil {
			continue
		}
		if !m.Inspected() {
			m.drawing.refusal = ErrDrawing
		}
		return ErrDrawing
	}
	return nil
}

// CheckNotDrawing comes before a change to the part.
func (h *Handle) CheckNotDrawing() error {
	if h.membership == nil {
		return nil
	}
	return h.model.CheckNotDrawing()
}
