package world

import (
	"math"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// path is one body's motion from an offset in the frame to the end of the step.
type path struct {
	start, length float64
	pos, vel      geometry.Path
	// The terms in θ and θ² of its share of the work of its island's contacts:
	impacts, friction [2]float64
	// The integrator's own result, which the polynomials meet only to round-off.
	endPos, endVel vec.Vec3
}

func (p *path) theta(offset float64) float64 { return (offset - p.start) / p.length }

func (p *path) at(offset float64) (pos, vel vec.Vec3) {
	theta := p.theta(offset)
	return p.pos.At(theta), p.vel.At(theta)
}

func (p *path) acceleration(offset float64) vec.Vec3 {
	return p.vel.Slope(p.theta(offset)).Div(p.length)
}

// book enters the work of contacts that has been done on the path by an offset.
func (p *path) book(offset float64, account *energyAccount) {
	if theta := p.theta(offset); p.impacts != [2]float64{} || p.friction != [2]float64{} {
		account.impacts.Add(theta * (p.impacts[0] + theta*p.impacts[1]))
		account.friction.Add(theta * (p.friction[0] + theta*p.friction[1]))
	}
}

// endAt changes the path as a constant force would, so that it ends in a given state.
func (p *path) endAt(pos, vel vec.Vec3) {
	p.pos.Degree, p.vel.Degree = max(p.pos.Degree, 2), max(p.vel.Degree, 1)
	p.pos.Terms[2] = p.pos.Terms[2].Add(pos.Sub(p.pos.At(1)))
	p.vel.Terms[1] = p.vel.Terms[1].Add(vel.Sub(p.vel.At(1)))
	p.endPos, p.endVel = pos, vel
}

// accelerate adds a constant acceleration.
func (p *path) accelerate(by vec.Vec3) {
	p.endAt(p.pos.At(1).AddScaled(p.length*p.length/2, by), p.vel.At(1).AddScaled(p.length, by))
}

// curveTerms is the curve of a system's step, by degree and body.
type curveTerms struct {
	degree         int
	pos, vel       [geometry.MaxDegree + 1][]vec.Vec3
	endPos, endVel []vec.Vec3

	// The method's own curve, whose degree may be too high for a path:
	full *integrate.Curve
	work [integrate.MaxDegree + 1][]float64
}

// view returns the curve that paths are made of.
func (t *curveTerms) view(s *system, curve *integrate.Curve) *integrate.Curve {
	t.full = curve
	for k := range curve.Degree + 1 {
		_, _, t.work[k] = s.linearParts(curve.Terms[k])
	}
	curve = curve.Quartic(&s.quartic)
	t.degree = curve.Degree
	for k := range curve.Degree + 1 {
		t.pos[k], t.vel[k], _ = s.linearParts(curve.Terms[k])
	}
	t.endPos, t.endVel, _ = s.linearParts(s.stepper.End())
	return curve
}

// fullAt is one body's motion on the method's own curve.
func (t *curveTerms) fullAt(s *system, i int32, theta float64) (pos, vel vec.Vec3) {
	for k := t.full.Degree; k >= 0; k-- {
		positions, velocities, _ := s.linearParts(t.full.Terms[k])
		pos, vel = positions[i].AddScaled(theta, pos), velocities[i].AddScaled(theta, vel)
	}
	return pos, vel
}

// position fills in one body's position, which must be zero, and returns the degree of its velocity.
func (t *curveTerms) position(i int32, length float64, pos *geometry.Path) (degree int) {
	degree = t.degree
	for degree > 0 && t.vel[degree][i] == (vec.Vec3{}) {
		degree--
	}
	// The path sets off along the velocity whatever the method, or a body could be found
	// running into a surface that it is leaving. With no acceleration the rest is round-off.
	drift := t.vel[0][i].Scale(length)
	pos.Degree = 1
	pos.Terms[0], pos.Terms[1] = t.pos[0][i], drift
	if degree == 0 {
		return 0
	}
	for k := 2; k <= t.degree; k++ {
		pos.Terms[k] = t.pos[k][i]
	}
	pos.Degree = max(t.degree, 2)
	pos.Terms[2] = pos.Terms[2].Add(t.pos[1][i].Sub(drift))
	return degree
}

// extract takes one body's path from the terms of a step.
func (p *path) extract(t *curveTerms, i int32, start, length float64) {
	*p = path{}
	p.start, p.length = start, length
	p.endPos, p.endVel = t.endPos[i], t.endVel[i]
	p.vel.Degree = t.position(i, length, &p.pos)
	for k := range p.vel.Degree + 1 {
		p.vel.Terms[k] = t.vel[k][i]
	}
}

// redirect makes the path and its work go on from a new position and velocity, with the accelerations that it had.
func (p *path) redirect(offset, end float64, pos, vel vec.Vec3, work workList) {
	from, share := p.theta(offset), (end-offset)/p.length
	for i := range work {
		work[i].terms = [len(work[i].terms)]float64{1: work[i].at(p.theta(end)) - work[i].at(from)}
	}
	for _, terms := range [...]*[2]float64{&p.impacts, &p.friction} {
		*terms = [...]float64{share * (terms[0] + 2*from*terms[1]), share * share * terms[1]}
	}
	p.pos.Clip(from, share)
	p.vel.Clip(from, share)
	p.start, p.length = offset, end-offset
	p.pos.Degree = max(p.pos.Degree, 1)
	p.pos.Terms[0], p.pos.Terms[1], p.vel.Terms[0] = pos, vel.Scale(p.length), vel
	p.endPos, p.endVel = p.pos.At(1), p.vel.At(1)
}

// rotationPath is a body's rotation from an offset in the frame to the end of the step.
type rotationPath struct {
	start, length float64
	from          attitude
	conserving    *Body // whose energy is to be kept, or nil
	phi, impulse  geometry.Path
	exactEnd      attitude // zero unless the solver has set it
}

func (p *rotationPath) at(offset float64) attitude {
	theta := (offset - p.start) / p.length
	if theta == 0 || p.phi.Degree == 0 {
		return p.from
	}
	if math.Abs(theta-1) < touchTolerance && p.exactEnd != (attitude{}) {
		return p.exactEnd
	}
	return p.from.advanced(p.phi.At(theta), p.impulse.At(theta), p.conserving)
}

func (p *rotationPath) end() attitude {
	if p.phi.Degree == 0 {
		return p.from
	}
	return p.from.advanced(p.phi.At(1), p.impulse.At(1), p.conserving)
}

// turnTo is the φ that ends in a rotation near the path's own end.
func (p *rotationPath) turnTo(rotation vec.Rotation) vec.Vec3 {
	phi := p.phi.At(1)
	for range 2 {
		reached := p.from.rotation.Then(vec.Turn(phi))
		axis, angle := reached.Inverse().Then(rotation).AxisAngle()
		rest := axis.Scale(angle)
		phi = phi.Add(rest).AddScaled(-0.5, phi.Limit(1).Cross(rest))
	}
	return phi
}

// endAt is path.endAt.
func (p *rotationPath) endAt(end attitude) {
	p.conserving = nil
	p.phi.Terms[2] = p.phi.Terms[2].Add(p.turnTo(end.rotation).Sub(p.phi.At(1)))
	p.impulse.Terms[1] = p.impulse.Terms[1].Add(end.momentum.Sub(p.from.momentum).Sub(p.impulse.At(1)))
	p.phi.Degree, p.impulse.Degree = max(p.phi.Degree, 2), max(p.impulse.Degree, 1)
	p.exactEnd = end
}

// mostSpin bounds the angle turned in a unit of time.
func (p *rotationPath) mostSpin() float64 { return p.phi.MostSpeed() / p.length }

func (p *rotationPath) extract(s *system, curve *integrate.Curve, index int32, start, length float64) {
	*p = rotationPath{start: start, length: length, from: s.rotations[index].start, conserving: s.conserving(index)}
	p.phi.Degree, p.impulse.Degree = curve.Degree, curve.Degree
	for k := 1; k <= curve.Degree; k++ {
		phi, _, impulse := s.angularParts(curve.Terms[k])
		p.phi.Terms[k], p.impulse.Terms[k] = phi[index], impulse[index]
	}
}

// redirect makes the path go on from a body's present attitude at its present spin.
func (p *rotationPath) redirect(b *Body, offset, end float64) {
	*p = rotationPath{start: offset, length: end - offset, from: b.angular.attitude, conserving: b}
	p.phi.Degree = 1
	p.phi.Terms[1] = b.angular.spin.Scale(p.length)
}

// advanced is the attitude after a turn and an angular impulse. If conserving is not nil and there was no impulse,
// that body's energy is kept too, by the least further turn. The turn is about ω × L, along which the energy
// E = ½ L·I⁻¹L changes as dE/dφ = ω × L, and it is of the size of the method's own error, so the order stays.
func (a attitude) advanced(phi, impulse vec.Vec3, conserving *Body) attitude {
	next := attitude{a.rotation.Then(vec.Turn(phi)), a.momentum.Add(impulse)}
	if conserving == nil || impulse != (vec.Vec3{}) {
		return next
	}
	spin := func(a attitude) vec.Vec3 { return conserving.spinFrom(new(a.rotation.Matrix()), a.momentum) }
	energy := spin(a).Dot(a.momentum) / 2
	for range 8 {
		omega := spin(next)
		excess, slope := omega.Dot(a.momentum)/2-energy, omega.Cross(a.momentum)
		if math.Abs(excess) <= roundOff*energy {
			return next
		}
		if slope != (vec.Vec3{}) {
			next.rotation = next.rotation.Then(vec.Turn(slope.Scale(-excess / slope.Len2()).Limit(min(phi.Len2(), 0.5))))
		}
	}
	// The step is far too long for the wobble. A turn about L alone follows the mean motion, and keeps the energy.
	axis := a.momentum.Unit()
	return attitude{a.rotation.Then(vec.Turn(axis.Scale(phi.Dot(axis)))), a.momentum}
}
