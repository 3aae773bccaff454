package world

import (
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// Within a step a body's orientation is exp(φ)·q₀, where the vector φ starts at zero. To the integrator φ and φ̇
// are one more position and velocity, so every method applies and keeps its order. The torque is summed beside
// them, and gives the angular momentum at the end of the step: with no torque that is exactly what it was.

// rotationState is a turning body in a system.
type rotationState struct {
	body  *Body
	start attitude
	// fast is set for a body that turns through more than a radian a step. The series below would not hold,
	// so φ̇ is taken as its spin, which is exact while that keeps its direction.
	fast bool

	now  attitude // at the present stage
	axes vec.Mat3
	spin vec.Vec3
}

// rotationLoop is what the threads need for a loop over a system's rotations.
type rotationLoop struct {
	*system
	y, dydt []float64
}

func (s *system) forEachRotation(do blockFunc, y, dydt []float64) {
	if len(s.rotations) > 0 {
		s.world.workers.rotations = rotationLoop{s, y, dydt}
		s.world.workers.parallelFor(len(s.rotations), bodiesInBlock, do)
	}
}

func loadRotations(wk *worker, first, end int) {
	loop, model := &wk.world.workers.rotations, wk.world.model
	phi, phiRate, _ := loop.angularParts(loop.y)
	for i := first; i < end; i++ {
		r := &loop.rotations[i]
		axes := r.start.rotation.Matrix()
		phi[i], phiRate[i] = vec.Vec3{}, r.body.spinFrom(&axes, r.start.momentum)
		r.fast = phiRate[i].Len()*loop.length > wk.world.step.freeTurn && !model.Integrator().Adaptive
	}
}

func evaluateRotations(wk *worker, first, end int) {
	loop := &wk.world.workers.rotations
	phi, phiRate, impulse := loop.angularParts(loop.y)
	for i := first; i < end; i++ {
		// An implicit method nudges every variable, and the least tilt out of a flat world would lock its hinges.
		loop.rotations[i].evaluate(wk.world.aboutZ(phi[i]), phiRate[i], impulse[i])
	}
}

func accelerateRotations(wk *worker, first, end int) {
	loop := &wk.world.workers.rotations
	phi, phiRate, _ := loop.angularParts(loop.y)
	_, phiAcceleration, _ := loop.angularParts(loop.dydt)
	for i := first; i < end; i++ {
		r := &loop.rotations[i]
		phiAcceleration[i] = r.phiAcceleration(phi[i], phiRate[i], r.acceleration(loop.torque[i]))
	}
}

func (r *rotationState) evaluate(phi, phiRate, impulse vec.Vec3) {
	r.now = attitude{r.start.rotation.Then(vec.Turn(phi)), r.start.momentum.Add(impulse)}
	r.axes = r.now.rotation.Matrix()
	r.spin = phiRate
	if !r.fast {
		r.spin = spinOf(phi, phiRate)
	}
}

// ω = φ̇ + (1 − cos θ)/θ² φ×φ̇ + (θ − sin θ)/θ³ φ×(φ×φ̇),  θ = |φ|
func spinOf(phi, phiRate vec.Vec3) vec.Vec3 {
	x, cross := min(phi.Len2(), 9), phi.Cross(phiRate)
	first := (1 - x/12*(1-x/30*(1-x/56*(1-x/90*(1-x/132*(1-x/182)))))) / 2
	second := (1 - x/20*(1-x/42*(1-x/72*(1-x/110*(1-x/156*(1-x/210)))))) / 6
	return phiRate.AddScaled(first, cross).AddScaled(second, phi.Cross(cross))
}

// acceleration is ω̇ under a torque, by Euler's equations: I ω̇ = τ − ω × Iω.
func (r *rotationState) acceleration(torque vec.Vec3) vec.Vec3 {
	return r.body.spinFrom(&r.axes, torque.Sub(r.spin.Cross(r.body.momentumFrom(&r.axes, r.spin))))
}

// phiAcceleration is φ̈ for a given ω̇: the derivative of
//
//	φ̇ = ω − ½ φ×ω + c φ×(φ×ω),  c = 1/θ² − cot(θ/2)/2θ
func (r *rotationState) phiAcceleration(phi, phiRate, acceleration vec.Vec3) vec.Vec3 {
	if r.fast {
		return acceleration
	}
	x := min(phi.Len2(), 9)
	c := 1.0/12 + x*(1.0/720+x*(1.0/30240+x*(1.0/1209600+x/47900160)))
	cRate := 2 * phi.Dot(phiRate) * (1.0/720 + x*(2.0/30240+x*(3.0/1209600+x*4/47900160)))
	cross, crossRate := phi.Cross(r.spin), phiRate.Cross(r.spin).Add(phi.Cross(acceleration))
	return acceleration.AddScaled(-0.5, crossRate).
		AddScaled(c, phiRate.Cross(cross).Add(phi.Cross(crossRate))).
		AddScaled(cRate, phi.Cross(cross))
}

// conserving is the body of a rotation if it is to keep its energy while it tumbles freely, and otherwise nil. That is so under
// a method whose point is that energy does not drift, and when it turns too fast for any method to follow.
func (s *system) conserving(index int32) *Body {
	r, method := &s.rotations[index], s.stepper.Method()
	if r.fast || method.Split && method.Order > 1 {
		return r.body
	}
	return nil
}

func (s *system) endAttitude(index int32) attitude {
	phi, _, impulse := s.angularParts(s.stepper.End())
	return s.rotations[index].start.advanced(phi[index], impulse[index], s.conserving(index))
}

func (s *system) anyFastRotation() bool {
	return slices.ContainsFunc(s.rotations, func(r rotationState) bool { return r.fast && r.body.wobbles() })
}
