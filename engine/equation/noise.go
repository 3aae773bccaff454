package equation

import (
	"fmt"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// SetNoise makes the equation Itô's dy = f dt + σ dW, in which each variable has a Wiener process of its own. size writes σ.
// It must come before the first frame, and makes the integrator Euler's.
func (o *ODE) SetNoise(size Rate) error {
	f := o.flow
	n := len(f.values)
	f.noise = &noise{size: size, soFar: make([]float64, n)}
	f.problem.Noise = &integrate.Noise{Size: f.callNoise, Increments: make([]float64, n)}
	f.before, f.after = make([]float64, 4*n), make([]float64, 4*n)
	return o.SetIntegrator(integrate.Euler())
}

type noise struct {
	size     Rate
	onPath   bool      // SeekPath has come since the last Seek
	hasDrawn bool      // size has drawn a random number
	soFar    []float64 // the increments up to there
}

// HasNoise implements engine.Stochastic.
func (f *flow) HasNoise() bool { return f.noise != nil }

// SeekPath implements engine.Stochastic.
func (f *flow) SeekPath() {
	if f.phase != inStep || f.at <= f.from || f.at >= f.to {
		return
	}
	soFar := f.noise.soFar
	f.model.WienerIncrements(f.at, soFar)
	for i, whole := range f.problem.Noise.Increments {
		soFar[i] = whole - soFar[i]
	}
	f.stepper.AlongPath(f.at-f.from, soFar, f.values)
	f.noise.onPath = true
}

// planNoise sets the increments for a step from an offset to the end of the frame. One that follows a cut gets what the last step
// had not used, so an event leaves the frame's total as it was.
func (f *flow) planNoise(now float64) {
	increments := f.problem.Noise.Increments
	if now == 0 || f.noise.onPath {
		f.model.WienerIncrements(now, increments)
	} else {
		for i := range increments {
			increments[i] *= (f.to - now) / (f.to - f.from)
		}
	}
	f.noise.onPath = false
}

// callNoise is call for σ. It is not counted as an evaluation.
func (f *flow) callNoise(t float64, y, sigma []float64) error {
	now := f.model.BeginStage(t)
	f.stageValues = y
	err := f.noise.size(t, y, sigma)
	f.stageValues = nil
	if !f.noise.hasDrawn && f.model.StageHasDrawn() {
		f.noise.hasDrawn = true
		f.model.Log.Warn("noise draws a random number, but it should give only the size σ: the integrator draws dW, and scales it by √dt")
	}
	f.model.EndStage(now)
	if i := numeric.FirstNotFinite(sigma); i >= 0 && f.firstBadRate < 0 {
		f.firstBadRate, f.badRateValue = i, sigma[i]
		f.badRateOf = "the noise of "
	}
	return err
}

func errNotStochastic(method *integrate.Method) error {
	return fmt.Errorf(`%s assumes a smooth path, and with noise there is none: it would gain no accuracy, and might solve another equation `+
		`than Itô's; use "euler" or "milstein"`, method.Name)
}

func (f *flow) errCoupled(coupled *integrate.CoupledNoise) error {
	return fmt.Errorf(`milstein cannot step %s at t = %.10g: %w. Its strong order would then be no better than Euler's; use "euler"`,
		f.Name(coupled.Entry), f.model.Time(), coupled)
}
