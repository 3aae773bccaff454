package constraint

import (
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Pose is where a body is and how it moves.
type Pose struct {
	Pos vec.Vec3
	Motion
	Axes vec.Mat3
}

// VelocityAt is the velocity of the body's point at the end of a lever.
func (p *Pose) VelocityAt(lever vec.Vec3) vec.Vec3 { return p.Linear.Add(p.Angular.Cross(lever)) }

// CentripetalAt is that point's acceleration if the body has none of its own.
func (p *Pose) CentripetalAt(lever vec.Vec3) vec.Vec3 { return p.Angular.Cross(p.Angular.Cross(lever)) }

// Kind is what a row may do. Kinds are bits, so that they form sets.
type Kind uint8

// The kinds.
const (
	Bilateral  Kind = 1 << iota // pushes and pulls: a rod, or a freedom that a joint takes away
	Unilateral                  // pushes: a contact that has no manifold, or a taut rope
	Normal                      // pushes at one point of a manifold
	Friction                    // two follow each Normal row that has friction, and two more if it resists rolling
	Limit                       // of a joint
	Motor

	// PerStage rows are smooth, and are solved at every evaluation of the integrator, which keeps its order.
	PerStage = Bilateral | Unilateral
	// PerStep rows are not smooth. They are solved once, for the whole step's impulse.
	PerStep  = Normal | Friction | Limit | Motor
	AllKinds = PerStage | PerStep
)

// RowDef is one scalar constraint at an instant: a gap that must stay 0, or must not fall below it.
//
//	gap′ = J·v + Drift,  gap″ = J·a + Bias
//
// A Motor has no gap. Its Gap is the rate that it wants, and its Bias its greatest force.
type RowDef struct {
	Jacobian
	Kind      Kind
	Gap, Bias float64
	Drift     float64 // from a surface's own velocity, or from bodies besides the two
}

// Rate is gap′.
func (r *RowDef) Rate(a, b *Pose) float64 { return r.Along(&a.Motion, &b.Motion) + r.Drift }

// AtLevers is the Jacobian of a direction at the ends of two levers.
func AtLevers(direction, leverA, leverB vec.Vec3) Jacobian {
	return Jacobian{Linear: direction, TurnA: leverA.Cross(direction), TurnB: leverB.Cross(direction)}
}

// Neg is the Jacobian of the opposite direction.
func (j *Jacobian) Neg() Jacobian { return Jacobian{j.Linear.Neg(), j.TurnA.Neg(), j.TurnB.Neg()} }

// Anchors is a point on each of two bodies.
type Anchors struct {
	A, B           *Pose
	LeverA, LeverB vec.Vec3 // from each body's centre
	Offset         vec.Vec3 // from B's point to A's
}

// Velocity is the rate of change of Offset.
func (at *Anchors) Velocity() vec.Vec3 {
	return at.A.VelocityAt(at.LeverA).Sub(at.B.VelocityAt(at.LeverB))
}

func (at *Anchors) centripetal() vec.Vec3 {
	return at.A.CentripetalAt(at.LeverA).Sub(at.B.CentripetalAt(at.LeverB))
}

// Distance holds the points at a length, or within it. The gap is the slack, so the row's force is the tension.
//
//	gap = length − |Offset|
func (at *Anchors) Distance(length float64, kind Kind) RowDef {
	outside := geometry.RoundedBox{Radius: length}.Gap(at.Offset)
	inward := outside.Normal.Neg()
	bias := inward.Dot(at.centripetal()) - outside.Bend(at.Velocity())
	return RowDef{Jacobian: AtLevers(inward, at.LeverA, at.LeverB), Kind: kind, Gap: -outside.Width, Bias: bias}
}

// Translation keeps the points level along a unit vector n that is fixed in B.
//
//	gap = n·Offset
func (at *Anchors) Translation(n vec.Vec3) RowDef {
	bias := n.Dot(at.centripetal()) + 2*at.B.Angular.Cross(n).Dot(at.Velocity()) + at.B.CentripetalAt(n).Dot(at.Offset)
	return RowDef{Jacobian: AtLevers(n, at.LeverA, at.LeverB.Add(at.Offset)), Kind: Bilateral, Gap: n.Dot(at.Offset), Bias: bias}
}

// Perpendicular keeps p, fixed in A, at right angles to q, fixed in B. The span makes the angle a length, so that
// the solver can compare the row with others.
//
//	gap = span · p·q
func (at *Anchors) Perpendicular(p, q vec.Vec3, span float64) RowDef {
	spinA, spinB := at.A.Angular, at.B.Angular
	axis := p.Cross(q).Scale(span)
	axisRate := spinA.Cross(p).Cross(q).Add(p.Cross(spinB.Cross(q)))
	return RowDef{Jacobian: Jacobian{TurnA: axis, TurnB: axis}, Kind: Bilateral, Gap: span * p.Dot(q), Bias: span * axisRate.Dot(spinA.Sub(spinB))}
}
