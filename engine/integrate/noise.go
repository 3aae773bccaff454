package integrate

import "github.com/simsh/simsh/engine/internal/scratch"

// Noise makes a Problem the Itô equation dyᵢ = fᵢ dt + σᵢ dWᵢ, in which each entry has a Wiener process of its own.
// Only a Stochastic method heeds it.
type Noise struct {
	// Size writes σ(t, y). It must not keep or change y.
	Size func(t float64, y, sigma []float64) error
	// Increments are the changes of W over the step to be taken.
	Increments []float64
}

// noiseTerms are those of a stochastic step, each taken at its start.
type noiseTerms struct {
	sigma      []float64
	correction []float64 // σ ∂σ/∂y / 2; empty in Euler's method
}

// startNoise evaluates σ.
func (s *Stepper) startNoise() error {
	s.noise.sigma = scratch.Resize(s.noise.sigma, len(s.start))
	return s.problem.Noise.Size(s.t, s.start, s.noise.sigma)
}

// AlongPath writes to y the state a time τ into the last stochastic step, by when W has changed by w. Unlike Curve, which is
// a straight line, it has the right variance.
//
//	y = y₀ + f τ + σ w + σ ∂σ/∂y (w² − τ)/2
func (s *Stepper) AlongPath(tau float64, w, y []float64) {
	for i, sigma := range s.noise.sigma {
		change := tau*s.rate[i] + sigma*w[i]
		if len(s.noise.correction) > 0 {
			change += s.noise.correction[i] * (w[i]*w[i] - tau)
		}
		y[i] = s.start[i] + change
	}
}
