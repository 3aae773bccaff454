package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// Radau5 is the adaptive three-stage Radau IIA method.
func Radau5() *Method {
	return &Method{
		Name: "radau5", Title: "Radau IIA", Order: 5, Adaptive: true, Implicit: true,
		About: "Fits a cubic that obeys the equation at three points of the step, by Newton's method, and chooses its own steps " +
			"to stay within rtol and atol. A step costs more than dopri5's, but can be far longer than the fastest decay. " +
			"Use it on stiff equations: chemical kinetics, circuits, heat flow.",
		newScheme: newRadau5,
	}
}

const (
	sqrt6 = 2.44948974278317809819728407470589139
	// radauGamma is the real eigenvalue of the method's matrix.
	radauGamma = 0.27488882959567736775
	// An iteration that needs more than radauIterations goes better on a shorter step.
	radauIterations = 8
	// A Jacobian under which the corrections shrink by the factor fastContraction is good for the next step too.
	fastContraction = 1e-3
)

// radauFilter is the tableau whose Newton matrix is I − γhJ.
var radauFilter = [][]float64{{radauGamma}}

type radau5 struct {
	newton
	filter        newtonMatrix // I − γhJ
	current       bool         // the Jacobian is from the start of this step
	contraction   float64      // of the last iteration
	state, defect []float64
}

func newRadau5() scheme {
	b := []float64{(16 - sqrt6) / 36, (16 + sqrt6) / 36, 1.0 / 9}
	return &radau5{newton: newNewton(Tableau{
		A: [][]float64{
			{(88 - 7*sqrt6) / 360, (296 - 169*sqrt6) / 1800, (-2 + 3*sqrt6) / 225},
			{(296 + 169*sqrt6) / 1800, (88 + 7*sqrt6) / 360, (-2 - 3*sqrt6) / 225},
			b,
		},
		B: b,
		C: []float64{(4 - sqrt6) / 10, (4 + sqrt6) / 10, 1},
	}, 1)}
}

func (r *radau5) step(s *Stepper) error {
	if err := s.startRate(); err != nil {
		return err
	}
	r.current = false
	if !s.continues {
		r.contraction = 1
		r.jacobians[0].inwards = false
	}
	return s.adapt(r, 4)
}

func (r *radau5) attempt(s *Stepper) (float64, error) {
	isRetry := r.current
	if !r.current && r.contraction > fastContraction {
		if err := r.jacobians[0].estimate(s, s.t, s.start, s.rate); err != nil {
			return 0, err
		}
		r.current = true
	}
	if converged, err := r.converge(s); !converged {
		r.discardJacobian()
		return math.Inf(1), err
	}
	if s.problem.Quadratures > 0 {
		if _, err := r.evaluate(s); err != nil {
			return 0, err
		}
		r.sumQuadratures(s)
	}
	addScaled(s.end, s.start, 1, r.z[2])
	r.collocate(s)
	ratio, err := r.estimateError(s)
	if isRetry && ratio > 1 {
		r.discardJacobian()
	}
	return ratio, err
}

// discardJacobian has the next attempt estimate it again. The differences of one from this very state may span a jump
// in the rate, so the new ones go to the other side.
func (r *radau5) discardJacobian() {
	r.contraction = 1
	if r.current {
		r.current = false
		r.jacobians[0].inwards = !r.jacobians[0].inwards
	}
}

// converge iterates with one Jacobian. If corrections shrink by a factor q, those to come sum to q/(1 − q) of the last.
func (r *radau5) converge(s *Stepper) (bool, error) {
	r.begin(s)
	r.factor(s)
	// The end of the step is far better than the tolerance, the more so the tighter that is. Newton's method must keep up.
	share, previous := math.Sqrt(min(s.problem.RTol, 1e-4))/10, math.Inf(1)
	for iteration := range radauIterations {
		if defined, err := r.evaluate(s); !defined {
			return false, err
		}
		size, err := r.solve(s, share)
		if err != nil {
			return false, err
		}
		q := size / previous
		if !(q < 1) {
			break
		}
		r.correct(1)
		// The first correction is the whole step, so the second says little about how the rest will shrink.
		r.contraction = q
		previous = size
		if size <= 1 || iteration > 1 && size*q/(1-q) <= 1 {
			return true, nil
		}
	}
	return false, nil
}

// collocate makes the curve the cubic through y₀ and the three stages.
func (r *radau5) collocate(s *Stepper) {
	terms := s.shapeCurve(3)
	weightedSum(terms[1], []float64{(13 + 7*sqrt6) / 3, (13 - 7*sqrt6) / 3, 1.0 / 3}, r.z)
	weightedSum(terms[2], []float64{(-23 - 22*sqrt6) / 3, (-23 + 22*sqrt6) / 3, -8.0 / 3}, r.z)
	weightedSum(terms[3], []float64{(10 + 15*sqrt6) / 3, (10 - 15*sqrt6) / 3, 10.0 / 3}, r.z)
}

// estimateError judges the cubic u, which is less accurate than its end, by how far it fails the equation:
//
//	error ≈ (I − γhJ)⁻¹ γ (u′(θ) − h f(u(θ)))
//
// Hairer and Wanner look at θ = 0. There a stiff variable is right however long the step, so this also looks where
// such a variable strays furthest. The weights turn each defect into the largest error along the cubic.
func (r *radau5) estimateError(s *Stepper) (largest float64, _ error) {
	const tolerance = 1e-2 // an estimate needs few digits
	n, terms := s.controlled(), &s.curve.Terms
	r.filter.factor(s, radauFilter, r.jacobians)
	r.state = scratch.Resize(r.state, len(s.start))
	r.defect = append(r.defect[:0], s.rate...)
	for _, sample := range [...]struct{ theta, weight float64 }{{0, 0.25}, {0.86, 1.2}} {
		theta := sample.theta
		if theta > 0 {
			s.curve.At(theta, r.state)
			if err := s.problem.Rate(s.t+theta*s.h, r.state, r.defect); err != nil {
				return 0, err
			}
		}
		for i := range n {
			r.defect[i] = terms[1][i] + theta*(2*terms[2][i]+3*theta*terms[3][i]) - s.h*r.defect[i]
		}
		if err := r.filter.solve(r.defect[:n], tolerance); err != nil {
			return 0, err
		}
		largest = max(largest, s.errorRatio(sample.weight*radauGamma, r.defect))
	}
	return largest, nil
}

func (*radau5) interpolate(*Stepper) error { return nil }

func (r *radau5) damping(s *Stepper, entry int) float64 {
	return 1 + s.h*math.Abs(r.jacobians[0].diagonal(entry))
}
