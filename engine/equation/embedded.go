package equation

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
)

// Embedded is an ODE's engine.Flow and State, for the system of another kind of model to embed.
type Embedded struct{ *flow }

// Structure is what that system knows of its equation.
type Structure struct {
	Size int
	Rate Rate
	// Name describes an entry of the state, for messages.
	Name    func(i int) string
	Pairs   []Pair
	Stencil integrate.Stencil
	// Scale gives each entry's typical size, as integrate.Problem's does, in the state's own order.
	Scale func(y, sizes []float64)
}

// NewEmbedded has a state of zeros. The embedding system must check the stability of its steps.
func NewEmbedded(model *engine.Model, s Structure) (*Embedded, error) {
	f := newFlow(&State{model: model, values: make([]float64, s.Size), describe: s.Name}, s.Rate)
	f.problem.Stencil = s.Stencil
	f.problem.Scale = s.Scale
	f.peaks = nil
	f.loops.Pool = model
	if s.Pairs == nil {
		return &Embedded{f}, nil
	}
	return &Embedded{f}, f.setPairs(s.Pairs)
}

// Start is the state that a reset goes back to, once that has been marked.
func (e *Embedded) Start() []float64 { return e.start }

// PlannedEnd is the state at the end of the step that Plan has made.
func (e *Embedded) PlannedEnd() []float64 { return e.endState }

// Spread is the greatest of some finite values less the least.
func (e *Embedded) Spread(values []float64) float64 {
	low, high := e.loops.Range(values)
	return high - low
}

// AtStage counts an evaluation, and makes it with the model reading as at time t and in the state y.
func (e *Embedded) AtStage(t float64, y []float64, evaluate func() error) error {
	e.model.CountEvaluation()
	now := e.model.BeginStage(t)
	e.stageValues = y
	err := evaluate()
	e.stageValues = nil
	e.model.EndStage(now)
	return err
}
