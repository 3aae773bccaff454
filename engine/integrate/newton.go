package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// newton is the parts of Newton's method on the stages of an implicit Runge-Kutta step. The unknowns are the
// stages' departures from y₀:
//
//	Zᵢ = h Σⱼ aᵢⱼ f(t + cⱼ h, y₀ + Zⱼ)
//
// The linear system lists each variable's stages together, so that neighbours in y stay near the diagonal.
type newton struct {
	Tableau
	z, states, slopes [][]float64 // by stage
	jacobians         []jacobian  // one for each stage, or one for all
	matrix            newtonMatrix
	correction        []float64
}

func newNewton(tableau Tableau, jacobians int) newton {
	byStage := func() [][]float64 { return make([][]float64, len(tableau.B)) }
	return newton{Tableau: tableau, z: byStage(), states: byStage(), slopes: byStage(), jacobians: make([]jacobian, jacobians)}
}

// begin guesses Z = 0, which unlike an explicit prediction is safe however stiff the equation.
func (n *newton) begin(s *Stepper) {
	for _, vectors := range [...][][]float64{n.z, n.states, n.slopes} {
		resizeEach(vectors, len(s.start))
	}
	for _, z := range n.z {
		clear(z)
	}
	n.correction = scratch.Resize(n.correction, len(n.z)*s.controlled())
}

// evaluate fills the slopes, and reports whether they are finite. If not, s.worst is an entry that is not.
func (n *newton) evaluate(s *Stepper) (bool, error) {
	for i, state := range n.states {
		addScaled(state, s.start, 1, n.z[i])
		if err := s.problem.Rate(s.t+n.C[i]*s.h, state, n.slopes[i]); err != nil {
			return false, err
		}
		if entry := numeric.FirstNotFinite(n.slopes[i][:s.controlled()]); entry >= 0 {
			s.worst = entry
			return false, nil
		}
	}
	return true, nil
}

func (n *newton) factor(s *Stepper) { n.matrix.factor(s, n.A, n.jacobians) }

// increment is h Σⱼ aᵢⱼ kⱼ for one entry of stage i.
func (n *newton) increment(s *Stepper, i, entry int) (sum float64) {
	for j, a := range n.A[i] {
		sum += a * n.slopes[j][entry]
	}
	return s.h * sum
}

// solve finds the correction to Z, and returns its size as a multiple of what would not matter: a few roundings
// of each variable, the noise in its rate, and a share of the tolerance. It notes the largest entry in s.worst.
func (n *newton) solve(s *Stepper, share float64) (largest float64, _ error) {
	const roundings = 4 * numeric.Epsilon
	const tolerance = 1e-4 // the next iteration corrects the rest
	stages := len(n.z)
	for r := range n.correction {
		n.correction[r] = n.increment(s, r%stages, r/stages) - n.z[r%stages][r/stages]
	}
	if err := n.matrix.solve(n.correction, tolerance); err != nil {
		return 0, err
	}
	for r, correction := range n.correction {
		i, entry := r%stages, r/stages
		size := max(math.Abs(s.start[entry]), math.Abs(n.states[i][entry]+correction))
		scale := max(size, n.jacobians[i%len(n.jacobians)].scale[entry])
		negligible := roundings*scale + share*s.allowed(entry, size)
		if len(s.tolerance.noise) > 0 {
			negligible += s.tolerance.noise[entry]
		}
		ratio := math.Abs(correction) / max(negligible, tiny)
		if !numeric.Finite(ratio) {
			s.worst = entry
			return math.Inf(1), nil
		}
		if ratio > largest {
			largest, s.worst = ratio, entry
		}
	}
	return largest, nil
}

// correct adds a multiple of the correction to Z.
func (n *newton) correct(multiple float64) {
	for r, correction := range n.correction {
		n.z[r%len(n.z)][r/len(n.z)] += multiple * correction
	}
}

// sumQuadratures fills in Z for the quadratures, from the slopes.
func (n *newton) sumQuadratures(s *Stepper) {
	for i, z := range n.z {
		for entry := s.controlled(); entry < len(z); entry++ {
			z[entry] = n.increment(s, i, entry)
		}
	}
}
