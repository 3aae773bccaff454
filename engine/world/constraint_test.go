package world

import (
	"math"
	"testing"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// level keeps its ends at one height. It is the example in docs/architecture.md.
type level struct{ Ends }

func (level) properties() constraintProperties { return constraintProperties{name: "level"} }

func (level) span() float64 { return 1 }

func (l level) appendRows(_ *constraintState, a, b *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef {
	at := l.anchors(a, b)
	return append(rows, at.Translation(vec.XY(0, 1)))
}

// One of two bodies is struck from below, and both must rise as one body of their total mass.
func TestANewConstraintHoldsInImpactsAndInFlight(t *testing.T) {
	c := newCrowd(t, Bounce, vec.Vec3{})
	c.ok(c.SetGravity(vec.XY(0, -10)))
	add := func(pos, vel vec.Vec3, mass float64) *Body {
		def := DefaultBody()
		def.Pos, def.Vel, def.Mass, def.Radius = pos, vel, mass, 0.1
		b, err := c.AddBody(def)
		c.ok(err)
		return b
	}
	near, far := add(vec.XY(0, 0), vec.Vec3{}, 1), add(vec.XY(5, 0), vec.Vec3{}, 2)
	add(vec.XY(0, -1.2), vec.XY(0, 4), 1)
	_, err := c.AddForce(level{Ends{A: near, B: far}})
	c.ok(err)
	c.ok(c.Run(t.Context(), 1))
	// The impact is at t = 0.25 s, and gives the pair 2·1·4/(1+3) = 2 m/s.
	for _, b := range []*Body{near, far} {
		if want := 2*0.75 - 5; math.Abs(b.Pos().Y-want) > 1e-9 {
			t.Errorf("%v is at y = %g, want %g", b, b.Pos().Y, want)
		}
	}
}
