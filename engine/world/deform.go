package world

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/portable"
)

// Deform makes a body look squashed after an impact. It does not change the motion. The zero value is a rigid look.
//
//	factor = clamp(1 − Softness·speed, Least, 1), then recovering the share Recovery of the rest every Interval
type Deform struct{ Softness, Least, Recovery, Interval float64 }

// DefaultDeform loses a fifth of its size for each m/s, down to 70%, and recovers a tenth every 0.1 s.
func DefaultDeform() Deform { return Deform{Softness: 0.2, Least: 0.7, Recovery: 0.1, Interval: 0.1} }

func (d Deform) check() error {
	if d == (Deform{}) {
		return nil
	}
	if !(d.Least > 0 && d.Least <= 1 && d.Recovery >= 0 && d.Recovery <= 1) {
		return fmt.Errorf("deform's min must be above 0 and at most 1, and its recovery from 0 to 1, not %g and %g", d.Least, d.Recovery)
	}
	return cmp.Or(checkNonNegative("softness", d.Softness), checkPositive("interval", d.Interval))
}

// dent is the share of its size that a body had lost along each axis at a time.
type dent struct {
	depth vec.Vec3
	time  float64
}

// Scale is the factor on the body's size along each axis of the world.
func (b *Body) Scale() vec.Vec3 { return vec.XYZ(1, 1, 1).Sub(b.dentNow()) }

func (b *Body) dentNow() vec.Vec3 {
	d := b.traits.Deform
	if b.extra == nil || d == (Deform{}) {
		return vec.Vec3{}
	}
	return b.extra.dent.depth.Scale(portable.Pow(1-d.Recovery, max(b.world.Time()-b.extra.dent.time, 0)/d.Interval))
}

// recordImpactForDrawing makes a dent, shared among the axes by the squares of the normal's components,
// and a corner in the trail. b may be nil.
func (b *Body) recordImpactForDrawing(normal vec.Vec3, speed float64) {
	if b == nil {
		return
	}
	if d := b.traits.Deform; d != (Deform{}) {
		depth := vec.XYZ(normal.X*normal.X, normal.Y*normal.Y, normal.Z*normal.Z).Scale(min(d.Softness*speed, 1-d.Least))
		b.ensureExtra().dent = dent{depth.Max(b.dentNow()), b.world.Time()}
	}
	b.extendTrail(true)
}
