package integrate

import (
	"math"
	"slices"
)

const (
	// mostIterations is enough for Newton's method to come down a steep power or exponential from far away.
	mostIterations = 100
	// goodContraction is the factor by which corrections must shrink for an old Jacobian to be kept.
	goodContraction = 0.1
	// mostNoise is the most noise that is accepted in a rate, as a share of the largest that its variable has been.
	// Near y = 0 the noise in 1 − exp(y) is far above the round-off in y, and no iteration gets below it.
	mostNoise = 1e-8
)

// implicit is a Runge-Kutta method with a fixed step, whose stages are solved to round-off.
type implicit struct {
	newton
	largest []float64 // each variable so far; it decides only whether a step fails
}

func newImplicit(tableau Tableau) *implicit {
	return &implicit{newton: newNewton(tableau, len(tableau.B))}
}

func (m *implicit) step(s *Stepper) error {
	if len(m.largest) != len(s.start) {
		m.largest = make([]float64, len(s.start))
	}
	for i, y := range s.start {
		m.largest[i] = max(m.largest[i], math.Abs(y))
	}
	if err := m.converge(s); err != nil {
		return err
	}
	m.sumQuadratures(s)
	// A stiff rate magnifies the round-off in Z, so Z itself is used where b is a multiple of a row of A.
	for i, row := range m.A {
		if slices.EqualFunc(row, m.B, func(a, b float64) bool { return a == m.C[i]*b }) && m.C[i] != 0 {
			addScaled(s.end, s.start, 1/m.C[i], m.z[i])
			return nil
		}
	}
	combine(s.end, s.start, s.h, m.B, m.slopes)
	return nil
}

func (m *implicit) converge(s *Stepper) error {
	m.begin(s)
	m.setLeastDifferences(false)
	previous := math.Inf(1)
	taken := 0.0
	stale := true
	widened := false
	for iteration := range mostIterations {
		defined, err := m.evaluate(s)
		switch {
		case err != nil:
			return err
		case !defined && iteration == 0:
			return &Failure{Reason: "the rate is not finite", Entry: s.worst}
		case !defined: // the correction went too far, so take half of it back
			taken /= 2
			m.correct(-taken)
			continue
		}
		var size float64
		if !stale {
			size, err = m.solve(s, 0)
		}
		if err == nil && (stale || size > max(1, goodContraction*previous)) {
			size, err = m.solveAfresh(s)
		}
		if err != nil {
			return err
		}
		if math.IsInf(size, 0) {
			break
		}
		m.correct(1)
		// Noise in the rate stalls the iteration, and spoils the Jacobian first. So larger differences get one try.
		noisy := size > goodContraction*previous && m.withinNoise()
		if size <= 1 || noisy && widened && (size >= previous || iteration == mostIterations-1) {
			return nil
		}
		previous = size
		taken = 1
		stale = noisy && !widened
		if stale {
			m.setLeastDifferences(true)
			previous = math.Inf(1)
			widened = true
		}
	}
	return &Failure{Reason: "Newton's method found no solution of the implicit equation", Entry: s.worst}
}

// solveAfresh is solve with new Jacobians.
func (m *implicit) solveAfresh(s *Stepper) (float64, error) {
	for i := range m.jacobians {
		if err := m.jacobians[i].estimate(s, s.t+m.C[i]*s.h, m.states[i], m.slopes[i]); err != nil {
			return 0, err
		}
	}
	m.factor(s)
	return m.solve(s, 0)
}

// setLeastDifferences makes each finite difference at least as long as the last correction or, if on is false, lifts that.
func (m *implicit) setLeastDifferences(on bool) {
	for i := range m.jacobians {
		j := &m.jacobians[i]
		j.least = j.least[:0]
		for r := i; on && r < len(m.correction); r += len(m.z) {
			j.least = append(j.least, math.Abs(m.correction[r]))
		}
	}
}

func (m *implicit) withinNoise() bool {
	for r, correction := range m.correction {
		i, entry := r%len(m.z), r/len(m.z)
		if math.Abs(correction) > max(mostNoise*m.largest[entry], mostNoise*nearZero*m.jacobians[i].scale[entry]) {
			return false
		}
	}
	return true
}

func (*implicit) interpolate(s *Stepper) error {
	if s.method.Order > 2 {
		return s.hermiteAfresh()
	}
	s.straight()
	return nil
}
