package world

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// Rod holds its ends at an exact distance. If they are not at it, the next step moves them there first.
type Rod struct {
	Ends
	Length float64
}

// Rope keeps its ends from being farther apart than its length. Going taut is an impact.
type Rope struct {
	Ends
	Length      float64
	Restitution float64
	// Over is its pulleys, from A to the second end. Call Thread after setting them. With pulleys A may be nil, for the point Start.
	Over  []Pulley
	Start vec.Vec3
}

func init() {
	registerForce("rod", func(a *Archive, r *checkpoint.Record, rod *Rod) {
		a.exchangeEnds(r, &rod.Ends)
		r.Number("length", &rod.Length)
	})
	registerForce("rope", func(a *Archive, r *checkpoint.Record, rope *Rope) {
		hasNoBodyAtAnEnd := rope.A == nil
		r.Bool("between_points", &hasNoBodyAtAnEnd)
		if hasNoBodyAtAnEnd {
			rope.Ends = Ends{Point: rope.Point}
			r.Vec("start", &rope.Start)
			r.Vec("point", &rope.Point)
		} else {
			a.exchangeEnds(r, &rope.Ends)
		}
		checkpoint.List(r, "over", &rope.Over, a.exchangePulley)
		r.Number("length", &rope.Length)
		r.Number("restitution", &rope.Restitution)
	})
}

// Validate implements ForceDef.
func (r Rod) Validate(w *World) error { return r.validateLength(w, "rod", r.Length) }

// Validate implements ForceDef.
func (r Rope) Validate(w *World) error {
	if len(r.Over) > 0 {
		return cmp.Or(r.validatePulleys(w), checkRestitution(r.Restitution))
	}
	return cmp.Or(r.validateLength(w, "rope", r.Length), checkRestitution(r.Restitution))
}

func (e *Ends) validateLength(w *World, kind string, length float64) error {
	if err := e.Validate(w); err != nil {
		return err
	}
	if length == 0 {
		other := fmt.Sprint(e.Point)
		if e.B != nil {
			other = e.B.String()
		}
		return fmt.Errorf("the %s between %v and %s would have length 0, and so no direction; move them apart, or give a length", kind, e.A, other)
	}
	return checkPositive("length", length)
}

func (r Rod) properties() constraintProperties {
	return constraintProperties{name: "rod", disablesContact: !r.offCentre()}
}

func (r Rope) properties() constraintProperties {
	return constraintProperties{name: "rope", unilateral: true, restitution: r.Restitution, linked: r.linkedBodies()}
}

func (r Rod) span() float64  { return r.Length }
func (r Rope) span() float64 { return r.Length }

func (r Rod) appendRows(_ *constraintState, a, b *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef {
	at := r.anchors(a, b)
	return append(rows, at.Distance(r.Length, constraint.Bilateral))
}

func (r Rope) appendRows(c *constraintState, a, b *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef {
	if len(r.Over) > 0 {
		return append(rows, r.pulleyRow(c))
	}
	at := r.anchors(a, b)
	return append(rows, at.Distance(r.Length, constraint.Unilateral))
}

func (r Rod) misfit() string {
	return fmt.Sprintf("cannot be %g long: they are %g apart, and what else holds them does not let them move; "+
		"change a length, or move the bodies", r.Length, r.Distance())
}

func (r Rod) replace(f *Force) error { return r.reel(f, r.Length) }

func (r Rope) replace(f *Force) error {
	if len(r.Over) > 0 || r.Distance() <= r.Length {
		return nil
	}
	return r.reel(f, r.Length)
}

// reel readies a running rod or rope for a new length. Pulling along it has no torque, so as the ends are
// drawn from r to r′ their velocity across it grows by r/r′.
func (e *Ends) reel(f *Force, length float64) error {
	inverseMass := e.A.inverseMass() + e.B.inverseMass()
	if !f.world.started || f.constraint == nil || f.ends != *e || f.constraint.span() == length || inverseMass == 0 {
		return nil
	}
	offset, rate, _, _ := e.separation()
	across := rate.AddScaled(-rate.Dot(offset.Unit()), offset.Unit())
	impulse := across.Scale((offset.Len()/length - 1) / inverseMass)
	if err := e.A.Impulse(impulse); err != nil || e.B == nil {
		return err
	}
	return e.B.Impulse(impulse.Neg())
}
