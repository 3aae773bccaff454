package world

import (
	"math"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Within a step a body's orientation is exp(φ)·q₀, where the vector φ starts at zero. To the integrator φ and φ̇
// are one more position and velocity, so every method applies and keeps its order. The torque is summed beside
// them, and gives the angular momentum at the end of the step: with no torque that is exactly what it was.

// turn is a turning body in a stage.
type turn struct {
	body  *Body
	start attitude
	// fast is set for a body that turns through more than a radian a step. The series below would not hold,
	// so φ̇ is taken as its spin, which is exact while that keeps its direction.
	fast bool

	now  attitude // at the present evaluation
	axes vec.Mat3
	spin vec.Vec3
}

// turning is what the threads need for a loop over a stage's turns.
type turning struct {
	stage   *stage
	y, dydt []float64
}

func (s *stage) shareTurns(do func(d *desk, first, end int), y, dydt []float64) {
	if len(s.turns) > 0 {
		s.world.turning = turning{s, y, dydt}
		s.world.share(len(s.turns), bodiesInBlock, do)
	}
}

func (d *desk) loadTurns(first, end int) {
	job := &d.world.turning
	s := job.stage
	phi, pace, _ := s.turnParts(job.y)
	for lane := first; lane < end; lane++ {
		t := &s.turns[lane]
		axes := t.start.rotation.Matrix()
		phi[lane], pace[lane] = vec.Vec3{}, t.body.spinFrom(&axes, t.start.momentum)
		t.fast = pace[lane].Len()*s.world.DT() > 1 && !s.world.Integrator().Adaptive
	}
}

func (d *desk) evaluateTurns(first, end int) {
	job := &d.world.turning
	s := job.stage
	phi, pace, impulse := s.turnParts(job.y)
	for lane := first; lane < end; lane++ {
		// An implicit method nudges every variable, and the least tilt out of a flat world would lock its hinges.
		s.turns[lane].evaluate(s.world.aboutZ(phi[lane]), pace[lane], impulse[lane])
	}
}

func (d *desk) curveTurns(first, end int) {
	job := &d.world.turning
	s := job.stage
	phi, pace, _ := s.turnParts(job.y)
	_, curvature, _ := s.turnParts(job.dydt)
	for lane := first; lane < end; lane++ {
		t := &s.turns[lane]
		curvature[lane] = t.curvature(phi[lane], pace[lane], t.acceleration(s.torque[lane]))
	}
}

func (t *turn) evaluate(phi, pace, impulse vec.Vec3) {
	t.now = attitude{t.start.rotation.Then(vec.Turn(phi)), t.start.momentum.Add(impulse)}
	t.axes, t.spin = t.now.rotation.Matrix(), pace
	if !t.fast {
		// ω = φ̇ + (1 − cos θ)/θ² φ×φ̇ + (θ − sin θ)/θ³ φ×(φ×φ̇),  θ = |φ|
		x, cross := min(phi.Len2(), 9), phi.Cross(pace)
		first := (1 - x/12*(1-x/30*(1-x/56*(1-x/90*(1-x/132*(1-x/182)))))) / 2
		second := (1 - x/20*(1-x/42*(1-x/72*(1-x/110*(1-x/156*(1-x/210)))))) / 6
		t.spin = pace.AddScaled(first, cross).AddScaled(second, phi.Cross(cross))
	}
}

// acceleration is ω̇ under a torque, by Euler's equations: I ω̇ = τ − ω × Iω.
func (t *turn) acceleration(torque vec.Vec3) vec.Vec3 {
	return t.body.spinFrom(&t.axes, torque.Sub(t.spin.Cross(t.body.momentumFrom(&t.axes, t.spin))))
}

// curvature is φ̈ for a given ω̇: the derivative of
//
//	φ̇ = ω − ½ φ×ω + c φ×(φ×ω),  c = 1/θ² − cot(θ/2)/2θ
func (t *turn) curvature(phi, pace, acceleration vec.Vec3) vec.Vec3 {
	if t.fast {
		return acceleration
	}
	x := min(phi.Len2(), 9)
	c := 1.0/12 + x*(1.0/720+x*(1.0/30240+x*(1.0/1209600+x/47900160)))
	rising := 2 * phi.Dot(pace) * (1.0/720 + x*(2.0/30240+x*(3.0/1209600+x*4/47900160)))
	cross, crossRate := phi.Cross(t.spin), pace.Cross(t.spin).Add(phi.Cross(acceleration))
	return acceleration.AddScaled(-0.5, crossRate).AddScaled(c, pace.Cross(cross).Add(phi.Cross(crossRate))).AddScaled(rising, phi.Cross(cross))
}

// turnPath is a body's rotation from an offset in the frame to the end of the step.
type turnPath struct {
	start, length float64
	from          attitude
	keeper        *Body // whose energy is to be kept, or nil
	phi, impulse  geometry.Path
}

func (p *turnPath) at(offset float64) attitude {
	theta := (offset - p.start) / p.length
	if theta == 0 || p.phi.Degree == 0 {
		return p.from
	}
	return p.from.advanced(p.phi.At(theta), p.impulse.At(theta), p.keeper)
}

// advanced is the attitude after a turn and an angular impulse. If keeper is not nil and there was no impulse,
// that body's energy is kept too, by the least further turn. The turn is about ω × L, along which the energy
// E = ½ L·I⁻¹L changes as dE/dφ = ω × L, and it is of the size of the method's own error, so the order stays.
func (a attitude) advanced(phi, impulse vec.Vec3, keeper *Body) attitude {
	next := attitude{a.rotation.Then(vec.Turn(phi)), a.momentum.Add(impulse)}
	if keeper == nil || impulse != (vec.Vec3{}) {
		return next
	}
	spin := func(a attitude) vec.Vec3 { return keeper.spinFrom(new(a.rotation.Matrix()), a.momentum) }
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

// keeper is the body if it is to keep its energy while it tumbles freely: under a method whose point is that energy
// does not drift, or when it turns too fast for any method to follow.
func (s *stage) keeper(lane int32) *Body {
	t, method := &s.turns[lane], s.stepper.Method()
	if t.fast || method.Split && method.Order > 1 {
		return t.body
	}
	return nil
}

// sweep bounds the angle turned in a unit of time.
func (p *turnPath) sweep() float64 { return p.phi.Pace() / p.length }

func (p *turnPath) extract(s *stage, curve *integrate.Curve, lane int32, start, length float64) {
	*p = turnPath{start: start, length: length, from: s.turns[lane].start, keeper: s.keeper(lane)}
	p.phi.Degree, p.impulse.Degree = curve.Degree, curve.Degree
	for k := 1; k <= curve.Degree; k++ {
		phi, _, impulse := s.turnParts(curve.Terms[k])
		p.phi.Terms[k], p.impulse.Terms[k] = phi[lane], impulse[lane]
	}
}

// redirect makes the path go on from a body's present attitude at its present spin.
func (p *turnPath) redirect(b *Body, offset, end float64) {
	r := b.rotor
	*p = turnPath{start: offset, length: end - offset, from: r.attitude, keeper: b}
	p.phi.Degree, p.phi.Terms[1] = 1, r.spin.Scale(p.length)
}

func (s *stage) endAttitude(lane int32) attitude {
	phi, _, impulse := s.turnParts(s.stepper.End())
	return s.turns[lane].start.advanced(phi[lane], impulse[lane], s.keeper(lane))
}

// turnPathOf fills p with the rotation last planned for a body. One that has none stays as it is.
func (w *World) turnPathOf(b *Body, p *turnPath) {
	s := &w.step
	switch piece := s.flights[b.slot].turnPiece; {
	case piece > 0:
		*p = s.turnPieces[piece-1]
	case b.turns() && b.rotor.row >= 0:
		p.extract(&w.main, s.curve, b.rotor.row, s.start, s.length)
	default:
		*p = turnPath{start: s.start, length: s.length, from: upright()}
		if b.rotor != nil {
			p.from = b.rotor.attitude
		}
	}
}

// inFlight reports whether a body's present state is on its path, and not in the body.
func (w *World) inFlight(b *Body) bool {
	return w.step.curve != nil && b.moves() && b.Alive() && !w.step.flights[b.slot].touched
}

// underWay reports whether a body's state at an offset must be read from its path. At the step's start it need not.
func (w *World) underWay(b *Body, offset float64) bool {
	return w.inFlight(b) && (offset != w.step.start || w.step.flights[b.slot].piece != 0)
}

func (w *World) attitudeAt(b *Body, offset float64) attitude {
	switch {
	case b.rotor == nil:
		return upright()
	case !b.turns() || !w.underWay(b, offset):
		return b.rotor.attitude
	}
	var p turnPath
	w.turnPathOf(b, &p)
	return p.at(offset)
}

// attitudeOf is a body's attitude as the code now running should see it.
func (w *World) attitudeOf(b *Body) attitude {
	s := w.stage
	if s == nil {
		return w.attitudeAt(b, w.step.now)
	}
	if w.noteReading(b); b.turns() && s.has(b) {
		return s.turns[b.rotor.lane].now
	}
	return w.attitudeAt(b, s.t-w.step.frame.Start)
}
