package integrate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/internal/numeric"
)

const (
	// Steps are tried from leastReach to mostReach times the fastest time scale. A method that is stable at all of them has no limit.
	leastReach, mostReach = 0x1p-20, 0x1p12
	// eigenvalueNoise is the share of its size by which an eigenvalue of a Jacobian from differences may be off.
	eigenvalueNoise = 1e-6
	// slowShare of the fastest rate is where a rate may be only that noise, as magnified by a repeated eigenvalue of 0.
	slowShare = 1e-3
	// mostCoupled variables are tried at once, for a method that does not treat them alike.
	mostCoupled = 40
)

// StableStep is the longest step at which the method is stable on the problem as linearized about a state; see StepLimit.
// For a large problem it is good to about 1%, and heeds only the fastest motions.
func (m *Method) StableStep(p *Problem, t float64, y []float64) (float64, error) {
	const mostDense = 240 // variables
	n := len(y) - p.Quadratures
	if n == 0 || m.IsAlwaysStable() {
		return math.Inf(1), nil
	}
	if err := m.CheckSeparable(); err != nil && (n > mostCoupled || p.Quadratures > 0) {
		return 0, err
	}
	at := &linearization{Problem: p, t: t, y: y, n: n}
	at.rate = at.rateAt(make([]float64, n), 0)
	if at.err != nil || numeric.FirstNotFinite(at.rate) >= 0 {
		return 0, cmp.Or(at.err, errNoJacobian)
	}
	limit := NewStepLimit(m)
	if n <= mostDense {
		limit.Add(at.jacobian(), p.Pairs)
	} else {
		limit.addRates(at.fastestRates())
	}
	return limit.Longest, cmp.Or(at.err, limit.Err())
}

// StepLimit finds the longest step at which a method is stable on each of some linear equations, y′ = J·y. It tries
// the method itself, so it serves a script's own too. A solution that really grows may grow twice as fast in the method.
type StepLimit struct {
	// Longest is the limit for the equations so far. It is 0 if they grow at any step, as an oscillation does under Euler's method.
	Longest float64
	method  *Method
	coupled bool // it does not treat all variables alike
	err     error
	// sharedGrowth is the fastest true growth among the waves being added.
	sharedGrowth float64
}

// NewStepLimit returns the limit for no equations, which is infinite.
func NewStepLimit(method *Method) *StepLimit {
	return &StepLimit{Longest: math.Inf(1), method: method, coupled: method.Split || method.CheckSeparable() != nil}
}

// Err is the first error, which is that of a script's method or of a Jacobian that is not finite.
func (l *StepLimit) Err() error { return l.err }

// IsAlwaysStable reports whether the method is stable at any step on every decay and oscillation.
func (m *Method) IsAlwaysStable() bool {
	if !m.Implicit {
		return m.IsNone
	}
	const tolerance = 1e-6 // for an adaptive method, which solves its stages only roughly
	l := NewStepLimit(m)
	for _, rate := range [...]complex128{-1, -1 + 1i, -0.1 + 1i, 1i} {
		for h := 0.25; h <= mostReach; h *= 2 {
			if !(l.growth(rate, h) <= 1+tolerance) {
				return false
			}
		}
	}
	return true
}

// CheckSeparable fails for a script's method that treats some variables unlike others, as a hand-written Verlet does.
// Its stability on one mode at a time says nothing of that on a whole equation.
func (m *Method) CheckSeparable() error {
	const roundOff = 1e-9
	if !m.Multistep {
		return nil
	}
	one, other := NewStepper(m), NewStepper(m)
	_, err := one.Step(linearProblem(mat.NewDense(2, 2, []float64{-0.1, 0.3, 0.2, -0.4}), 0), 0, []float64{1, 2}, 1)
	_, errSwapped := other.Step(linearProblem(mat.NewDense(2, 2, []float64{-0.4, 0.2, 0.3, -0.1}), 0), 0, []float64{2, 1}, 1)
	if err == nil && errSwapped == nil && math.Abs(one.End()[0]-other.End()[1])+math.Abs(one.End()[1]-other.End()[0]) < roundOff {
		return nil
	}
	return fmt.Errorf("the step of %q depends on the number or the order of the variables, so its limit can be found only "+
		"for an ordinary equation of up to %d; try some steps with convergence instead", m.Name, mostCoupled)
}

func linearProblem(jacobian *mat.Dense, pairs int) *Problem {
	return &Problem{Pairs: pairs, Rate: func(_ float64, y, dydt []float64) error {
		for i := range dydt {
			dydt[i] = numeric.Dot(jacobian.RawRowView(i), y)
		}
		return nil
	}}
}

// AddWaves includes the equations of waves of many lengths in one medium. As in von Neumann's condition, any may grow about
// as fast as the fastest really does. Otherwise a term of lower order would make some wave neutral, and no step stable.
func (l *StepLimit) AddWaves(jacobians []*mat.Dense, pairs int) {
	for _, jacobian := range jacobians {
		rates, _ := eigenvalues(jacobian)
		for _, rate := range rates {
			if real(rate) > eigenvalueNoise*cmplx.Abs(rates[0]) {
				l.sharedGrowth = max(l.sharedGrowth, real(rate))
			}
		}
	}
	for _, jacobian := range jacobians {
		l.Add(jacobian, pairs)
	}
	l.sharedGrowth = 0
}

// Add includes an equation. For a split method its first variables are so many pairs, as in a Problem.
func (l *StepLimit) Add(jacobian *mat.Dense, pairs int) {
	rates, ok := eigenvalues(jacobian)
	if !ok {
		l.err = cmp.Or(l.err, errNoJacobian)
		return
	}
	if l.coupled && len(rates) <= mostCoupled {
		l.addCoupled(jacobian, pairs, rates)
		return
	}
	l.addRates(rates)
}

var errNoJacobian = errors.New("the rate is not finite near the present state, so its stability cannot be judged; " +
	"look for 0/0, or the root or logarithm of a negative number")

// eigenvalues come in falling order of size.
func eigenvalues(m *mat.Dense) (values []complex128, ok bool) {
	var eigen mat.Eigen
	if numeric.FirstNotFinite(m.RawMatrix().Data) >= 0 || !eigen.Factorize(m, mat.EigenNone) {
		return nil, false
	}
	values = eigen.Values(nil)
	slices.SortFunc(values, func(a, b complex128) int { return cmp.Compare(cmplx.Abs(b), cmplx.Abs(a)) })
	return values, true
}

// addRates includes y′ = λ·y for each λ, of which the first is the largest.
func (l *StepLimit) addRates(rates []complex128) {
	for _, rate := range rates {
		size := cmplx.Abs(rate)
		if imag(rate) < 0 || size <= slowShare*cmplx.Abs(rates[0]) {
			continue
		}
		if math.Abs(real(rate)) <= eigenvalueNoise*size {
			rate = complex(0, size)
		} else if !oscillates(rate) {
			rate = complex(real(rate), 0)
		}
		switch {
		case !l.method.Split:
			l.addRate(rate)
		case imag(rate) == 0:
			l.addCoupled(mat.NewDense(2, 2, []float64{0, 1, 0, real(rate)}), 1, []complex128{rate})
		default:
			l.addCoupled(mat.NewDense(2, 2, []float64{0, 1, -size * size, 2 * real(rate)}), 1, []complex128{rate})
		}
	}
}

func (l *StepLimit) addRate(rate complex128) {
	const roundOff, looser = 1e-13, 1000
	within := func(tolerance float64) func(float64) bool {
		return func(h float64) bool { return l.growth(rate, h) <= (1+tolerance)*l.allowedGrowth(rate, h) }
	}
	if !l.shorten(cmplx.Abs(rate), within(roundOff)) {
		return
	}
	// Where the growth is slight but has no threshold, as Heun's on an oscillation, the limit found is only that of the tolerance.
	if within(looser * roundOff)(1.5 * l.Longest) {
		l.Longest = 0
	}
}

func oscillates(z complex128) bool { return math.Abs(imag(z)) > eigenvalueNoise*cmplx.Abs(z) }

func (l *StepLimit) allowedGrowth(rate complex128, h float64) float64 {
	const mostShared = 0.05 // in a step
	exponent := 2 * h * max(real(rate), 0)
	if oscillates(rate) {
		exponent = max(exponent, min(2*h*l.sharedGrowth, mostShared))
	}
	return math.Exp(exponent)
}

// addCoupled uses the matrix of a whole step, since a split method does not treat the eigenvectors of J one at a time.
func (l *StepLimit) addCoupled(jacobian *mat.Dense, pairs int, rates []complex128) {
	const tolerance = 1e-4 // a repeated eigenvalue of 1, as of a free drift, is found no better
	n, _ := jacobian.Dims()
	var ofAny, ofOscillations float64 // the fastest growth
	for _, rate := range rates {
		ofAny = max(ofAny, real(rate))
		if oscillates(rate) {
			ofOscillations = max(ofOscillations, real(rate))
		}
	}
	p := linearProblem(jacobian, pairs)
	stepper, step, unit := NewStepper(l.method), mat.NewDense(n, n, nil), make([]float64, n)
	l.shorten(cmplx.Abs(rates[0]), func(h float64) bool {
		for i := range unit {
			clear(unit)
			unit[i] = 1
			if _, err := stepper.Step(p, 0, unit, h); err != nil {
				l.err = cmp.Or(l.err, err)
				return false
			}
			step.SetCol(i, stepper.End())
		}
		factors, ok := eigenvalues(step)
		return ok && !slices.ContainsFunc(factors, func(factor complex128) bool {
			rate := complex(ofOscillations, cmplx.Abs(rates[0]))
			if real(factor) > 0 && !oscillates(factor) { // steady growth excuses only steady growth
				rate = complex(ofAny, 0)
			}
			return cmplx.Abs(factor) > (1+tolerance)*l.allowedGrowth(rate, h)
		})
	})
}

// shorten lowers Longest to where an equation with this fastest rate stops being stable, and reports whether it did.
func (l *StepLimit) shorten(fastest float64, isStable func(h float64) bool) bool {
	const precision = 1e-9
	if l.Longest == 0 || fastest == 0 || l.Longest*fastest <= mostReach && isStable(l.Longest) {
		return false
	}
	low, high := 0.0, leastReach/fastest
	for isStable(high) {
		low, high = high, 2*high
		if high*fastest > mostReach {
			return false
		}
	}
	for low > 0 && high-low > precision*high {
		if middle := (low + high) / 2; isStable(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	if low >= l.Longest {
		return false
	}
	l.Longest = low
	return true
}

// growth is the factor by which a step of h multiplies the solution of y′ = λ·y, once a multistep method has settled.
func (l *StepLimit) growth(rate complex128, h float64) (factor float64) {
	const settlingSteps, farFromOne, anyError = 48, 1e50, 1e200
	z := rate * complex(h, 0)
	p := &Problem{RTol: 1, ATol: anyError, Rate: func(_ float64, y, dydt []float64) error {
		product := z * complex(y[0], y[1])
		dydt[0], dydt[1] = real(product), imag(product)
		return nil
	}}
	stepper, y, size := NewStepper(l.method), []float64{0.6, 0.8}, 1.0
	stepper.Hint = 1
	for step := 0; step == 0 || l.method.Multistep && step < settlingSteps && size < farFromOne && size > 1/farFromOne; step++ {
		if _, err := stepper.Resume(p, float64(step), y, 1); err != nil {
			if _, failed := errors.AsType[*Failure](err); !failed {
				l.err = cmp.Or(l.err, err)
			}
			return math.Inf(1)
		}
		y = stepper.End()
		factor = math.Hypot(y[0], y[1]) / size
		size = math.Hypot(y[0], y[1])
	}
	return factor
}
