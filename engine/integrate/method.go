// Package integrate advances y′ = f(t, y) by one step, and says where y was in between.
// Every method works on a flat []float64, so worlds and equations share them all.
package integrate

import (
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine/internal/bulk"
)

// Problem is the equation y′ = f(t, y).
type Problem struct {
	// Rate writes f(t, y) to dydt. It must not keep or change y.
	Rate func(t float64, y, dydt []float64) error

	// Stages, if not nil, is a quicker way to the same bits as the calls of Rate in an explicit Runge-Kutta step.
	Stages StagesFunc

	// Noise is nil unless the equation is stochastic.
	Noise *Noise

	// Pairs says that y[:Pairs] are positions and y[Pairs:2*Pairs] their velocities. Split methods
	// move the positions by the velocities, and treat any later entries like velocities.
	Pairs int

	// VelocityFree promises that the rates of y[Pairs:] depend on time and the positions alone,
	// which saves split methods some evaluations and changes results only by round-off.
	VelocityFree bool

	// Gyroscopic says that a force turns the velocities without doing work, as a magnetic one does.
	// Verlet and leapfrog then solve their kicks to round-off, or that force would slowly add energy.
	Gyroscopic bool

	// Quadratures counts the entries at the end of y, such as work done, that no rate depends on.
	// They take no part in error control or in Newton's iteration.
	Quadratures int

	// QuarticCurve says that the caller will use Curve.Quartic, so an adaptive method must keep that within the tolerance too.
	QuarticCurve bool

	// Stencil, if not nil, gives implicit methods a sparse Jacobian, which lifts the limit of Fits.
	Stencil Stencil

	// Loops shares the arithmetic on a long state among threads, if it is given a Pool.
	Loops bulk.Shared

	// Floor, if not nil, is for a rate that is a small difference of large terms, as under a constraint. For a step
	// of h from y it raises each of sizes, which are 0, to the change that those terms alone would make in the variable.
	// Implicit methods take anything far below that for round-off.
	Floor func(h float64, y, rate, sizes []float64)

	// Exempt, if not nil, is called when an adaptive method's step of h has failed. It may set to +Inf the tolerances of
	// variables whose error a shorter step would not reduce.
	Exempt func(h float64, tolerances []float64)

	// RTol and ATol bound an adaptive method's error in one step by ATol + RTol·|y|.
	RTol, ATol float64

	// ScaledATol multiplies ATol by a variable's typical size where that is below 1. Scale then writes those sizes,
	// for a step from y and for every variable that is not a quadrature.
	ScaledATol bool
	Scale      func(y, sizes []float64)
}

// kickPasses is the most evaluations for a kick that depends on its own result, given the least that keep the order.
func (p *Problem) kickPasses(least int) int {
	const toRoundOff = 50 // at one radian a step, each halves the error
	if p.Gyroscopic {
		return toRoundOff
	}
	return least
}

// Method is an integrator with its description.
type Method struct {
	Name    string
	Aliases []string
	Title   string // as a textbook would write it
	Order   int    // of the global error; 0 if unknown
	About   string // its character, and when to use it

	Split    bool // needs Problem.Pairs
	Adaptive bool // chooses its own steps
	Implicit bool // solves an equation at each step, by Newton's method
	IsNone   bool // see None

	Multistep  bool // uses its Memory of earlier steps
	Stochastic bool // heeds Problem.Noise
	reusesRate bool // starts from the rate at the end of the last step, if the problem is VelocityFree

	// StabilityLimit is the longest stable step, in units of the fastest time scale. It is given for the models' default methods.
	StabilityLimit float64

	newScheme func() scheme
}

// Fits says why the method cannot take a problem with this many variables besides its quadratures, or is nil.
func (m *Method) Fits(variables int) error {
	const mostImplicit = 1000 // where one step of radau5 needs 80 MB, and up to 2·10¹⁰ operations
	if m.Implicit && variables > mostImplicit {
		return fmt.Errorf("%s is implicit: each step would build and solve a dense Jacobian of %d by %d variables, and the limit is %d; "+
			"use an explicit integrator, such as rk4 or dopri5, or fewer variables", m.Name, variables, variables, mostImplicit)
	}
	return nil
}

// scheme is a method's arithmetic and scratch space.
type scheme interface {
	// step fills s.end from s.start. An adaptive scheme may shorten s.h, and sets s.Hint.
	step(s *Stepper) error
	// interpolate fills s.curve for the step just taken.
	interpolate(s *Stepper) error
}

// Methods lists the built-in integrators in the order in which a course meets them.
func Methods() []*Method {
	return []*Method{
		Euler(), SemiImplicitEuler(), Midpoint(), Heun(), AdamsBashforth2(), Verlet(), Leapfrog(), RK4(), Yoshida4(),
		BackwardEuler(), ImplicitMidpoint(), Dopri5(), Dop853(), Radau5(), Milstein(),
	}
}

// Find is the method among methods with the given name or alias, or nil.
func Find(methods []*Method, name string) *Method {
	for _, method := range methods {
		if method.Name == name || slices.Contains(method.Aliases, name) {
			return method
		}
	}
	return nil
}
