package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/constraint"
)

// Gear makes one hinge or slider move at a multiple of another's speed. It acts along their axes alone, as a belt or a shaft would,
// so the bearings do not feel the push of any teeth. The joints' bodies do not collide.
type Gear struct {
	First, Second *Force
	Ratio         float64
}

func init() {
	registerForce("gear", func(a *Archive, r *checkpoint.Record, g *Gear) {
		a.forces.Refer(r, "first", &g.First)
		a.forces.Refer(r, "second", &g.Second)
		r.Number("ratio", &g.Ratio)
	})
}

// Validate implements ForceDef.
func (g Gear) Validate(w *World) error {
	for _, f := range [...]*Force{g.First, g.Second} {
		switch {
		case f == nil || !f.Alive() || f.world != w:
			return errors.New("a gear needs two joints of this world that have not been removed")
		case !f.hasAxis():
			return fmt.Errorf("a gear joins hinges and sliders, but %q is neither", f.Name())
		}
	}
	if g.First == g.Second {
		return errors.New("a gear needs two different joints")
	}
	return checkFinite("ratio", g.Ratio)
}

// Flags implements ForceDef.
func (Gear) Flags() Flags { return AppliesTorque }

func (g Gear) properties() constraintProperties {
	p := constraintProperties{name: "gear", disablesContact: true, needs: []*Force{g.First, g.Second}}
	for _, f := range p.needs {
		if f != nil && f.forceSetting != nil {
			p.linked = appendLinked(p.linked, f.ends.A, f.ends.B)
		}
	}
	return p
}

func (Gear) linkEnds() Ends                                                          { return Ends{} }
func (Gear) replace(*Force) error                                                    { return nil }
func (Gear) finishStep(*constraintState) error                                       { return nil }
func (Gear) coordinate(*constraintState, *constraint.Pose, *constraint.Pose) float64 { return 0 }
func (Gear) misfit() string                                                          { return Ends{}.misfit() }
func (g Gear) span() float64                                                         { return g.Second.constraint.span() }

// The row holds the speeds and has no gap, so turning a wheel by hand only slips the teeth.
func (g Gear) appendRows(c *constraintState, _, _ *constraint.Pose, rows []constraint.RowDef) []constraint.RowDef {
	row := constraint.RowDef{Kind: constraint.Bilateral}
	add := func(f *Force, scale float64) {
		j := f.def.(Joint)
		a, b := c.poseOf(j.A), c.poseOf(j.B)
		free := j.freedom(&f.state, &a, &b)
		scale *= g.Second.def.(Joint).unit() / j.unit()
		row.Bias += scale * free.Bias
		c.addTerm(&row, j.A, &a, constraint.Term{Linear: free.Linear.Scale(scale), Turn: free.TurnA.Scale(scale)}, a.Pos)
		c.addTerm(&row, j.B, &b, constraint.Term{Linear: free.Linear.Scale(-scale), Turn: free.TurnB.Scale(-scale)}, b.Pos)
	}
	add(g.Second, 1)
	add(g.First, -g.Ratio)
	return append(rows, row)
}

// isGeared reports whether a gear needs the force.
func (f *Force) isGeared() bool {
	return slices.ContainsFunc(f.world.forces.Live(), func(other *Force) bool { return slices.Contains(other.needs, f) && other.Alive() })
}
