package constraint

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

const lanes = 4

type (
	numbers [lanes]float64
	triples [3]numbers
)

func (t *triples) at(lane int) vec.Vec3 { return vec.XYZ(t[0][lane], t[1][lane], t[2][lane]) }

func (t *triples) set(lane int, v vec.Vec3) { t[0][lane], t[1][lane], t[2][lane] = v.X, v.Y, v.Z }

// bundle is four points with no body in common, laid out for vector instructions. generate/main.go has its fields
// in the same order. A lane that is not in use is zero, and between grounds.
type bundle struct {
	axes [3]triples // the normal and the tangents
	a, b side
	// The rest is along those axes. diagonal is the diagonal of J M⁻¹ Jᵀ, mass its inverse, step the last change in λ,
	// and search the search direction.
	diagonal, target     triples
	mass, slipMass       numbers
	coupling             [2]numbers // the rate along each tangent that a unit normal λ gives
	friction             numbers
	lambda, step, search triples
	nodeA, nodeB         [lanes]int32
}

type side struct {
	lever       triples
	inverseMass numbers
	compliance  [6]numbers // the inverse inertia's xx, yy, zz, xy, xz and yz
}

// sums is what a kernel is given, and what it adds up, in each lane.
type sums struct{ beta, one, energy, largest numbers }

// kernel is an operation that is applied to each point of some bundles.
type kernel uint8

const (
	warmStart    kernel = iota // works out the masses, and applies the impulse in step
	sweep                      // satisfies the point
	sweepNormals               // satisfies it without friction
	measure                    // leaves in step the change of its rates
)

func (k kernel) runPlain(bundles []bundle, change []Motion, s *sums) {
	for i := range bundles {
		for lane := range lanes {
			switch p := &bundles[i]; k {
			case warmStart:
				p.warmStart(lane, change, s)
			case sweep:
				p.sweep(lane, change, s)
			case sweepNormals:
				_, step := p.solveNormal(lane, p.relative(lane, change), s)
				p.push(lane, change, p.axes[0].at(lane).Scale(step))
			case measure:
				v := p.relative(lane, change)
				p.step.set(lane, vec.XYZ(v.Dot(p.axes[0].at(lane)), v.Dot(p.axes[1].at(lane)), v.Dot(p.axes[2].at(lane))))
			}
		}
	}
}

// greater is quicker than max, and treats NaN as the vector instruction does.
func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func (p *bundle) warmStart(lane int, change []Motion, s *sums) {
	var spinA, spinB vec.Vec3 // under a unit normal λ
	for i := range p.axes {
		axis := p.axes[i].at(lane)
		turnA, turnB := p.a.lever.at(lane).Cross(axis), p.b.lever.at(lane).Cross(axis)
		ownA, ownB := p.a.spin(lane, turnA), p.b.spin(lane, turnB)
		p.diagonal[i][lane] = p.a.inverseMass[lane] + p.b.inverseMass[lane] + turnA.Dot(ownA) + turnB.Dot(ownB)
		if i == 0 {
			spinA, spinB = ownA, ownB
		} else {
			p.coupling[i-1][lane] = turnA.Dot(spinA) + turnB.Dot(spinB)
		}
	}
	diagonal := p.diagonal.at(lane)
	p.mass[lane] = 0
	p.slipMass[lane] = 0
	if diagonal.X > 0 {
		// One step size for both tangents, or sliding friction would not point against the slip.
		p.mass[lane], p.slipMass[lane] = 1/diagonal.X, 1/greater(diagonal.Y, diagonal.Z)
	}
	s.largest[lane] = greater(greater(p.target[0][lane], p.lambda[0][lane]*diagonal.X), s.largest[lane])
	p.push(lane, change, p.impulse(lane, p.step.at(lane)))
	p.step.set(lane, vec.Vec3{})
	p.search.set(lane, vec.Vec3{})
}

func (p *bundle) sweep(lane int, change []Motion, s *sums) {
	v := p.relative(lane, change)
	normal, step := p.solveNormal(lane, v, s)
	var from, to [2]float64
	for i := range to {
		from[i] = p.extrapolate(lane, i+1, s)
		to[i] = from[i] + (p.target[i+1][lane]-v.Dot(p.axes[i+1].at(lane))-step*p.coupling[i][lane])*p.slipMass[lane]
	}
	share := 1.0
	if bound, length := normal*p.friction[lane], math.Sqrt(to[0]*to[0]+to[1]*to[1]); length > bound {
		share = bound / length
	}
	moved := p.set(lane, 1, from[0], to[0]*share, s) + p.set(lane, 2, from[1], to[1]*share, s)
	s.largest[lane] = greater(moved, s.largest[lane])
	p.push(lane, change, p.impulse(lane, p.step.at(lane)))
}

// solveNormal finds the normal λ for a relative velocity, and the step to it.
func (p *bundle) solveNormal(lane int, v vec.Vec3, s *sums) (normal, step float64) {
	from := p.extrapolate(lane, 0, s)
	normal = greater(from+(p.target[0][lane]-v.Dot(p.axes[0].at(lane)))*p.mass[lane], 0)
	s.largest[lane] = greater(p.set(lane, 0, from, normal, s), s.largest[lane])
	return normal, p.step[0][lane]
}

// extrapolate extrapolates an axis's λ along its search direction, as extrapolateMotions has done for the bodies.
func (p *bundle) extrapolate(lane, axis int, s *sums) float64 {
	ahead := s.beta[lane] * p.search[axis][lane]
	p.search[axis][lane] = ahead + p.step[axis][lane]
	return ahead + p.lambda[axis][lane]
}

// set changes an axis's λ, and returns by how much that moves the axis.
func (p *bundle) set(lane, axis int, from, to float64, s *sums) float64 {
	step := to - from
	moved := step * p.diagonal[axis][lane]
	p.lambda[axis][lane], p.step[axis][lane] = to, step
	s.energy[lane] += step * moved
	return math.Abs(moved)
}

func (p *bundle) impulse(lane int, along vec.Vec3) vec.Vec3 {
	return p.axes[0].at(lane).Scale(along.X).AddScaled(along.Y, p.axes[1].at(lane)).AddScaled(along.Z, p.axes[2].at(lane))
}

// relative is the velocity of A's point less that of B's.
func (p *bundle) relative(lane int, change []Motion) vec.Vec3 {
	a, b := &change[p.nodeA[lane]], &change[p.nodeB[lane]]
	return a.Linear.Add(a.Angular.Cross(p.a.lever.at(lane))).Sub(b.Linear.Add(b.Angular.Cross(p.b.lever.at(lane))))
}

func (p *bundle) push(lane int, change []Motion, impulse vec.Vec3) {
	a, b := &change[p.nodeA[lane]], &change[p.nodeB[lane]]
	a.Linear = a.Linear.AddScaled(p.a.inverseMass[lane], impulse)
	a.Angular = a.Angular.Add(p.a.spin(lane, p.a.lever.at(lane).Cross(impulse)))
	b.Linear = b.Linear.AddScaled(-p.b.inverseMass[lane], impulse)
	b.Angular = b.Angular.Sub(p.b.spin(lane, p.b.lever.at(lane).Cross(impulse)))
}

func (s *side) spin(lane int, turn vec.Vec3) vec.Vec3 {
	c := &s.compliance
	xy, xz, yz := c[3][lane], c[4][lane], c[5][lane]
	return vec.XYZ(turn.Dot(vec.XYZ(c[0][lane], xy, xz)), turn.Dot(vec.XYZ(xy, c[1][lane], yz)), turn.Dot(vec.XYZ(xz, yz, c[2][lane])))
}
