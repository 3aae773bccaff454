package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// This file looks, after a blow-up, for a force that makes the true motion grow without limit. The ledger cannot tell:
// under an unstable step a sound spring does as much work as one of the wrong sign. So the forces themselves are probed,
// about the last good state, for a push along the motion that grows with the speed or with the distance.

const (
	// A state beyond hugeState has run away, whatever its units. It is probed at that size, where nothing overflows.
	hugeState = 1e20
	// At hugeSpeed round-off can end a run in many ways, as by putting two bodies at one point.
	hugeSpeed = 1e12
	// A force grows without limit if it goes on growing over this factor, and so does a trial run.
	runawayFactor = 1e6
	// Growth explains a failure if it has this many e-foldings in a step, or has had this many in the run.
	foldingsInStep, foldingsInRun = 0.1, 3
)

// Diagnose implements engine.Diagnoser.
func (f flow) Diagnose(blowUp *engine.BlowUp) {
	_ = f.model.WithoutSideEffects(func() error {
		if p := newForceProbe(f.World); p != nil {
			p.diagnose(blowUp)
		}
		return nil
	})
}

// A forceProbe evaluates the forces near the present state. Its vectors have three numbers for each body, and three more for each that turns.
type forceProbe struct {
	*system
	t, dt        float64
	state        []float64
	pos, vel     []float64 // parts of that
	acceleration []float64
	hasRunAway   bool
}

// newForceProbe is nil if the forces cannot be evaluated.
func newForceProbe(w *World) *forceProbe {
	q := &w.query
	if q.prepare() != nil || len(w.layout.fields) == 0 {
		return nil
	}
	q.loadPresent(w.layout.movable)
	p := &forceProbe{system: &q.system, t: w.Time(), dt: w.DT(), state: slices.Clone(q.system.y)}
	n := p.problem.Pairs
	p.pos, p.vel = p.state[:n], p.state[n:2*n]
	p.shrink()
	rate := make([]float64, len(p.state))
	if n == 0 || p.rate(p.t, p.state, rate) != nil {
		return nil
	}
	p.acceleration = rate[n : 2*n]
	return p
}

func largest(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }

// shrink scales a huge state down. Bodies that have not run away stay as they are, or they would all meet at the origin.
func (p *forceProbe) shrink() {
	size := max(largest(p.pos), largest(p.vel))
	p.hasRunAway = size > hugeState
	if !p.hasRunAway {
		return
	}
	for i := 0; i < len(p.pos); i += 3 {
		pos, vel := p.pos[i:i+3], p.vel[i:i+3]
		factor := max(hugeState/size, min(1, hugeState/runawayFactor/max(largest(pos), largest(vel))))
		floats.Scale(factor, pos)
		floats.Scale(factor, vel)
	}
}

func (p *forceProbe) diagnose(blowUp *engine.BlowUp) {
	if numeric.FirstNotFinite(p.acceleration) >= 0 {
		p.blameUndefinedForce(blowUp)
		return
	}
	for _, g := range p.growths() {
		f, b := p.source(g)
		if !p.explains(g, f, blowUp) {
			continue
		}
		blowUp.What = f.title() + " fed in energy until the motion ran away"
		blowUp.Advice = fmt.Sprintf("it pushes %v outwards, and the harder the further that goes, so the true motion grows without limit; "+
			"check its sign, since a spring must pull back", b)
		if g.withSpeed {
			blowUp.Advice = fmt.Sprintf("it drives %v onwards, and the harder the faster that goes, so the true motion grows without limit; "+
				"check its sign, since drag or damping must oppose the velocity", b)
		}
		return
	}
}

// blameUndefinedForce names one that has no value in the starting state, to which no step has led.
func (p *forceProbe) blameUndefinedForce(blowUp *engine.BlowUp) {
	if p.world.model.Frames() > 0 {
		return
	}
	for _, f := range p.world.layout.fields {
		forces := p.forces(p.pos, p.vel, func(other *Force) bool { return other == f })
		if i := numeric.FirstNotFinite(forces); i >= 0 && f.flags&Scripted != 0 {
			b := p.bodyOf(i)
			blowUp.Advice = fmt.Sprintf("%s has no finite value for %v at the start, with pos = %v and vel = %v; "+
				"it divides by zero there, or takes the root or logarithm of a negative number", f.title(), b, b.Pos(), b.Vel())
			return
		}
	}
}

// A growth is a direction in which the forces push the harder, the faster or the further the bodies go.
type growth struct {
	direction []float64 // whose largest entry is 1
	withSpeed bool
	size      float64 // a speed or a distance like those of the motion
	rate      float64 // of e-folding: the least over all sizes from that one up
}

// growths lists those along the motion, the fastest first.
func (p *forceProbe) growths() (found []growth) {
	speed := p.speed()
	distance := max(largest(p.pos), speed*p.dt)
	for _, along := range [...][]float64{p.vel, p.acceleration, p.jerk(), p.pos} {
		if !(largest(along) > 0 && numeric.Finite(largest(along))) {
			continue
		}
		direction := floats.ScaleTo(make([]float64, len(along)), 1/largest(along), along)
		antidamping := growth{direction: direction, withSpeed: true, size: speed}
		antidamping.rate = p.leastSlope(antidamping)
		// Negative damping that turns positive further out, as Van der Pol's does, leads only to a limit cycle.
		if antidamping.rate > 0 && !(p.slope(antidamping, moved(p.pos, runawayFactor*distance, direction), runawayFactor) < 0) {
			found = append(found, antidamping)
		}
		repulsion := growth{direction: slices.Clone(direction), size: distance}
		clear(repulsion.direction[3*len(p.bodies):]) // No body can turn without limit from where it is.
		repulsion.rate = math.Sqrt(p.leastSlope(repulsion))
		if repulsion.rate > 0 {
			found = append(found, repulsion)
		}
	}
	slices.SortStableFunc(found, func(a, b growth) int { return cmp.Compare(b.rate, a.rate) })
	return found
}

// jerk is along the change of the acceleration over a step. A light body that runs away stands out in it before it has moved far.
func (p *forceProbe) jerk() []float64 {
	n := len(p.pos)
	ahead := slices.Concat(p.pos, moved(p.vel, p.dt, p.acceleration), p.state[2*n:])
	floats.AddScaled(ahead[:3*len(p.bodies)], p.dt, ahead[n:n+3*len(p.bodies)])
	rate := make([]float64, len(ahead))
	if p.rate(p.t, ahead, rate) != nil {
		return nil
	}
	return moved(rate[n:2*n], -1, p.acceleration)
}

// speed is the fastest body's, now or after a step.
func (p *forceProbe) speed() float64 {
	return min(max(largest(p.vel), p.dt*largest(p.acceleration)), hugeState)
}

func moved(from []float64, distance float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(from)), from, distance, direction)
}

func (p *forceProbe) leastSlope(g growth) float64 {
	return min(p.slope(g, p.pos, 1), p.slope(g, p.pos, math.Sqrt(runawayFactor)), p.slope(g, p.pos, runawayFactor))
}

// slope is the acceleration along a growth's direction for each unit of speed or distance, over a multiple of its size.
func (p *forceProbe) slope(g growth, pos []float64, multiple float64) float64 {
	return floats.Sum(p.pushes(g, pos, multiple, anyForce)) / (multiple * g.size * p.inertia(g.direction))
}

// pushes is how much each entry of the chosen forces rises along a growth's direction, from rest at some positions.
func (p *forceProbe) pushes(g growth, pos []float64, multiple float64, chosen func(*Force) bool) []float64 {
	rest := make([]float64, len(pos))
	var pushes []float64
	if g.withSpeed {
		pushes = p.forces(pos, moved(rest, multiple*g.size, g.direction), chosen)
	} else {
		pushes = p.forces(moved(pos, multiple*g.size, g.direction), rest, chosen)
	}
	floats.Sub(pushes, p.forces(pos, rest, chosen))
	floats.Mul(pushes, g.direction)
	return pushes
}

// forces are the chosen laws' forces and torques in a state, or NaN if a law fails there.
func (p *forceProbe) forces(pos, vel []float64, chosen func(*Force) bool) []float64 {
	n, linear := len(pos), 3*len(p.bodies)
	rate := make([]float64, len(p.state))
	if p.world.model.Interrupted() != nil || p.applyLaws(p.t, slices.Concat(pos, vel, p.state[2*n:]), rate, chosen) != nil {
		return slices.Repeat([]float64{math.NaN()}, n)
	}
	return slices.Concat(rate[n:n+linear], rate[2*n:3*n-linear])
}

// inertia is twice the kinetic energy of some velocities and spins.
func (p *forceProbe) inertia(direction []float64) (sum float64) {
	for i, v := range vectors(direction) {
		if i < len(p.bodies) {
			sum += p.masses[i] * v.Len2()
		} else {
			r := &p.rotations[i-len(p.bodies)]
			sum += v.Dot(r.body.momentumFrom(&r.axes, v))
		}
	}
	return sum
}

func (p *forceProbe) bodyOf(entry int) *Body {
	if i := entry / 3; i >= len(p.bodies) {
		return p.rotations[i-len(p.bodies)].body
	}
	return p.bodies[entry/3]
}

// source finds by bisection the force that adds most to a growth, and the body that it pushes hardest. No link can add to one.
func (p *forceProbe) source(g growth) (*Force, *Body) {
	pushesOf := func(forces []*Force) []float64 {
		isChosen := map[*Force]bool{}
		for _, f := range forces {
			isChosen[f] = true
		}
		return p.pushes(g, p.pos, runawayFactor, func(f *Force) bool { return isChosen[f] })
	}
	suspects := p.world.layout.fields
	for len(suspects) > 1 {
		first, second := suspects[:len(suspects)/2], suspects[len(suspects)/2:]
		suspects = second
		if floats.Max(pushesOf(first)) > floats.Max(pushesOf(second)) {
			suspects = first
		}
	}
	pushes := pushesOf(suspects)
	if !(floats.Sum(pushes) > 0) {
		return nil, nil
	}
	return suspects[0], p.bodyOf(floats.MaxIdx(pushes))
}

// explains reports whether a growth is why the run failed. A slow one may be there by chance, or by design, when a force divides by zero.
func (p *forceProbe) explains(g growth, f *Force, blowUp *engine.BlowUp) bool {
	if f == nil || f.flags&Scripted == 0 {
		return false
	}
	w := p.world
	hasDoneWork := f.flags&DoesWork == 0 || !(w.account.workIn(f.channel).Value() <= 0) // The work may have overflowed.
	switch {
	case g.withSpeed && (largest(p.vel) > hugeSpeed || blowUp.TooFast) && g.rate*p.t >= foldingsInRun && hasDoneWork:
		return true
	case p.hasRunAway:
		return p.runsAway(g)
	case !g.withSpeed && w.Bounds().Min != w.Bounds().Max:
		return false
	}
	return g.rate*p.dt >= foldingsInStep && p.runsAway(g)
}

// runsAway follows the motion with short steps, to see that nothing holds the growth back: a rod, a magnetic field, or a change of sign in time.
func (p *forceProbe) runsAway(g growth) bool {
	const mostSteps, fewestSteps, mostNumbers, tolerance = 2000, 100, 2e6, 1e-3
	speed := max(largest(p.vel), min(largest(p.acceleration)/g.rate, hugeState))
	// The clock starts from 0, so that it can show the shortest of steps.
	problem := integrate.Problem{
		Rate:  func(t float64, y, rate []float64) error { return p.rate(p.t+t, y, rate) },
		Pairs: p.problem.Pairs, Quadratures: p.problem.Quadratures,
		RTol: tolerance, ATol: tolerance * tolerance * min(speed, speed/g.rate),
	}
	stepper, y := integrate.NewStepper(integrate.Dopri5()), p.state
	t, h := 0.0, 1/g.rate
	for range min(max(mostNumbers/len(y), fewestSteps), mostSteps) {
		taken, err := stepper.Step(&problem, t, y, h)
		if err != nil {
			return false
		}
		y = stepper.End()
		t += taken
		h = 4 * taken
		if largest(y[problem.Pairs:2*problem.Pairs]) > runawayFactor*speed {
			return true
		}
	}
	return false
}

// title is how a message names a force, with the place of a script's function.
func (f *Force) title() string {
	title := "the force"
	if f.Kind() == "torque" {
		title = "the torque"
	}
	if f.givenName != "" {
		title += fmt.Sprintf(" %q", f.givenName)
	}
	origin := ""
	switch law := f.def.(type) {
	case Custom:
		origin = law.Origin
	case PairForce:
		origin = law.Origin
	}
	if origin != "" {
		title += " (" + origin + ")"
	}
	return title
}
