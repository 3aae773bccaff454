package world

import (
	"errors"
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// Track holds the centre of body A on a smooth wire, like a bead. Reaching an end of the wire is an inelastic impact.
type Track struct {
	Ends
	Curve *curve.Curve
}

func init() {
	registerForce("track", func(a *Archive, r *checkpoint.Record, t *Track) {
		a.exchangeEnds(r, &t.Ends)
		curve.Exchange(r, "curve", &t.Curve)
		r.Require(t.Curve != nil, "curve")
	})
}

// Validate implements ForceDef.
func (t Track) Validate(w *World) error {
	if t.Curve == nil || t.Ends != (Ends{A: t.A}) {
		return errors.New("a track needs a curve and one body")
	}
	if s, pos, found := t.Curve.FirstCorner(); found {
		return fmt.Errorf("a track must be smooth, but this one has a corner at %v, where s = %.6g; round it off, or end the range there", pos, s)
	}
	if w.flat && !t.Curve.IsFlat() {
		return errors.New("in a world with dims = 2 a track must lie in the x-y plane, but this one has a z")
	}
	return t.Ends.Validate(w)
}

func (t Track) properties() constraintProperties {
	return constraintProperties{name: "track", perStep: t.Curve != nil && !t.Curve.IsClosed()}
}

func (t Track) span() float64 { return t.Curve.Size() }

func (t Track) misfit() string {
	return "cannot hold it, since what else holds it does not let it reach the curve; move the body, or change the curve"
}

// nearest keeps to the bead's branch of the wire, unless the bead has been put somewhere else.
func (t Track) nearest(c *constraintState, pos vec.Vec3) curve.Point {
	at := t.Curve.NearestFrom(c.coordinate, pos)
	if distance := at.Pos.Sub(pos).Len(); distance > mostDrift*t.span() || len(c.jacobians) == 0 {
		if best := t.Curve.Nearest(pos); best.Pos.Sub(pos).Len() < distance/2 {
			return best
		}
	}
	return at
}

func (t Track) coordinate(c *constraintState, a, _ *constraint.Pose) float64 {
	return t.nearest(c, a.Pos).Place
}

// With n across the wire, t along it and κ its curvature,
//
//	gap = n·(x − wire),  gap″ = n·a − (n·κ)(t·v)²
func (t Track) appendRows(c *constraintState, a, _ *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef {
	at := t.nearest(c, a.Pos)
	offset, speed := a.Pos.Sub(at.Pos), a.Linear.Dot(at.Tangent)
	across := func(n vec.Vec3) constraint.RowDef {
		return constraint.RowDef{Jacobian: constraint.Jacobian{Linear: n}, Kind: constraint.Bilateral, Gap: n.Dot(offset), Bias: -n.Dot(at.Curvature) * speed * speed}
	}
	normal := at.Tangent.Across()
	if len(c.jacobians) > 0 { // so that each row's force changes smoothly
		normal = constraint.Tangent(c.jacobians[0].Linear, at.Tangent)
	}
	rows = append(rows, across(normal))
	if !t.A.world.flat {
		rows = append(rows, across(at.Tangent.Cross(normal)))
	}
	if t.Curve.IsClosed() {
		return rows
	}
	toStart, toEnd := t.Curve.ToEnds(&at)
	return append(rows,
		constraint.RowDef{Jacobian: constraint.Jacobian{Linear: at.Tangent}, Kind: constraint.Limit, Gap: toStart + offset.Dot(at.Tangent)},
		constraint.RowDef{Jacobian: constraint.Jacobian{Linear: at.Tangent.Neg()}, Kind: constraint.Limit, Gap: toEnd - offset.Dot(at.Tangent)})
}
