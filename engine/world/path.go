package world

import (
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// path is one body's motion from an offset in the frame to the end of the step.
type path struct {
	start, length float64
	pos, vel      geometry.Path
	work          [integrate.MaxDegree + 1]float64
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

func (p *path) workAt(offset float64) (work float64) {
	for k := len(p.work) - 1; k >= 1; k-- {
		work = (work + p.work[k]) * p.theta(offset)
	}
	return work
}

// terms is the curve of a stage's step, by degree and lane.
type terms struct {
	degree         int
	pos, vel       [integrate.MaxDegree + 1][]vec.Vec3
	work           [integrate.MaxDegree + 1][]float64
	endPos, endVel []vec.Vec3
}

func (t *terms) view(s *stage, curve *integrate.Curve) {
	t.degree = curve.Degree
	for k := range curve.Degree + 1 {
		t.pos[k], t.vel[k], t.work[k] = s.parts(curve.Terms[k])
	}
	t.endPos, t.endVel, _ = s.parts(s.stepper.End())
}

// position fills in one body's position, which must be zero, and returns the degree of its velocity.
func (t *terms) position(lane int32, length float64, pos *geometry.Path) (degree int) {
	for degree = t.degree; degree > 0 && t.vel[degree][lane] == (vec.Vec3{}); {
		degree--
	}
	// The path sets off along the velocity whatever the method, or a body could be found
	// running into a surface that it is leaving. With no acceleration the rest is round-off.
	drift := t.vel[0][lane].Scale(length)
	if pos.Degree, pos.Terms[0], pos.Terms[1] = 1, t.pos[0][lane], drift; degree == 0 {
		return 0
	}
	for k := 2; k <= t.degree; k++ {
		pos.Terms[k] = t.pos[k][lane]
	}
	pos.Degree, pos.Terms[2] = max(t.degree, 2), pos.Terms[2].Add(t.pos[1][lane].Sub(drift))
	return degree
}

// extract takes one body's path from the terms of a step.
func (p *path) extract(t *terms, lane int32, start, length float64) {
	*p = path{}
	p.start, p.length, p.endPos, p.endVel = start, length, t.endPos[lane], t.endVel[lane]
	p.vel.Degree = t.position(lane, length, &p.pos)
	for k := range p.vel.Degree + 1 {
		p.vel.Terms[k] = t.vel[k][lane]
	}
	for k := 0; k <= t.degree && len(t.work[0]) > 0; k++ {
		p.work[k] = t.work[k][lane]
	}
}

// redirect makes the path go on from a new position and velocity with the accelerations that it had.
func (p *path) redirect(offset, end float64, pos, vel vec.Vec3) {
	from, share := p.theta(offset), (end-offset)/p.length
	p.work = [len(p.work)]float64{1: p.workAt(end) - p.workAt(offset)}
	p.pos.Clip(from, share)
	p.vel.Clip(from, share)
	p.start, p.length = offset, end-offset
	p.pos.Degree = max(p.pos.Degree, 1)
	p.pos.Terms[0], p.pos.Terms[1], p.vel.Terms[0] = pos, vel.Scale(p.length), vel
	p.endPos, p.endVel = p.pos.At(1), p.vel.At(1)
}

// coast is the motion at an offset of a body that only gravity has moved since the step began.
//
//	x = x₀ + t (v₀ + t g/2),  v = v₀ + t g
func (s *step) coast(b *Body, offset float64) (pos, vel vec.Vec3) {
	t := offset - s.start
	return b.pos.AddScaled(t, b.vel.AddScaled(t/2, s.gravity)), b.vel.AddScaled(t, s.gravity)
}

func (s *step) coastRoute(b *Body, route *geometry.Path) {
	if route.Degree, route.Terms[0], route.Terms[1] = 1, b.pos, b.vel.Scale(s.length); s.gravity != (vec.Vec3{}) {
		route.Degree, route.Terms[2] = 2, s.gravity.Scale(s.length*s.length/2)
	}
}

// pathOf is the path last planned for a body, which may be put in room. One that has none stands still.
func (w *World) pathOf(b *Body, room *path) *path {
	s := &w.step
	switch piece := s.flights[b.slot].piece; {
	case piece > 0:
		return &s.pieces[piece-1]
	case s.coasting && b.moves():
		*room = path{}
		room.start, room.length = s.start, s.length
		s.coastRoute(b, &room.pos)
		room.vel.Degree, room.vel.Terms[0], room.vel.Terms[1] = room.pos.Degree-1, b.vel, s.gravity.Scale(s.length)
		room.endPos, room.endVel = s.coast(b, s.start+s.length)
	case b.row >= 0:
		room.extract(&s.terms, b.row, s.start, s.length)
	default:
		*room = path{start: s.start, length: s.length, endPos: b.pos, endVel: b.vel}
		room.pos.Terms[0], room.vel.Terms[0] = b.pos, b.vel
	}
	return room
}

// routeOf fills in a route, which must be zero, with the part of a body's path from the present moment to an offset.
func (w *World) routeOf(b *Body, until float64, route *geometry.Path) {
	s := &w.step
	start, length := s.start, s.length
	switch piece := s.flights[b.slot].piece; {
	case piece > 0:
		p := &s.pieces[piece-1]
		*route, start, length = p.pos, p.start, p.length
	case s.coasting && b.moves():
		s.coastRoute(b, route)
	case b.row >= 0:
		s.terms.position(b.row, length, route)
	default:
		route.Terms[0] = b.pos
	}
	if s.now != start || until-s.now != length {
		route.Clip((s.now-start)/length, (until-s.now)/length)
	}
}

// motionAt is a body's position and velocity at an offset in the step. Between steps, and for a body touched
// at this instant, they are in the body itself.
func (w *World) motionAt(b *Body, offset float64) (pos, vel vec.Vec3) {
	if !w.underWay(b, offset) {
		return b.pos, b.vel
	}
	pos, vel = w.onPath(b, offset)
	return w.bounds.wrap(pos), vel
}

// onPath is the motion of a body in flight, before any wrapping.
func (w *World) onPath(b *Body, offset float64) (pos, vel vec.Vec3) {
	if s := &w.step; s.coasting && s.flights[b.slot].piece == 0 {
		return s.coast(b, offset)
	}
	return w.pathOf(b, new(path)).at(offset)
}

func (w *World) accelerationOf(b *Body) vec.Vec3 {
	if s := &w.step; s.coasting && s.flights[b.slot].redone == 0 {
		return s.gravity
	}
	return w.pathOf(b, new(path)).acceleration(w.step.now)
}

// motionOf is a body's position and velocity as the code now running should see them. b may be nil.
func (w *World) motionOf(b *Body) (pos, vel vec.Vec3) {
	s := w.stage
	switch {
	case b == nil:
		return pos, vel
	case s == nil:
		return w.motionAt(b, w.step.now)
	}
	if w.noteReading(b); s.has(b) {
		return s.pos[b.lane], s.vel[b.lane]
	}
	return w.motionAt(b, s.t-w.step.frame.Start)
}
