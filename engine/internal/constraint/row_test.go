package constraint

import (
	"math"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

// Two bodies drift and spin steadily. Each row's Jacobian and bias must be the first and second derivatives of its gap.
func TestRowsHaveTheDerivativesOfTheirGaps(t *testing.T) {
	anchorsAt := func(time float64) *Anchors {
		pose := func(pos, vel, spin vec.Vec3) *Pose {
			return &Pose{pos.AddScaled(time, vel), Motion{vel, spin}, vec.Turn(spin.Scale(time)).Matrix()}
		}
		a := pose(vec.XYZ(1, 2, 3), vec.XYZ(0.3, -0.2, 0.5), vec.XYZ(0.7, 0.1, -0.4))
		b := pose(vec.XYZ(0, 1, 2), vec.XYZ(-0.1, 0.4, 0.2), vec.XYZ(-0.2, 0.9, 0.3))
		leverA, leverB := a.Axes.Apply(vec.XYZ(0.2, 0.1, 0)), b.Axes.Apply(vec.XYZ(0, -0.3, 0.4))
		return &Anchors{a, b, leverA, leverB, a.Pos.Add(leverA).Sub(b.Pos.Add(leverB))}
	}
	for name, rowOf := range map[string]func(*Anchors) RowDef{
		"distance":      func(at *Anchors) RowDef { return at.Distance(2, Bilateral) },
		"translation":   func(at *Anchors) RowDef { return at.Translation(at.B.Axes.Y) },
		"perpendicular": func(at *Anchors) RowDef { return at.Perpendicular(at.A.Axes.X, at.B.Axes.Z, 0.5) },
	} {
		const time, h = 0.8, 1e-4
		at := anchorsAt(time)
		before, row, after := rowOf(anchorsAt(time-h)), rowOf(at), rowOf(anchorsAt(time+h))
		if got, want := row.Along(&at.A.Motion, &at.B.Motion), (after.Gap-before.Gap)/(2*h); math.Abs(got-want) > 1e-7 {
			t.Errorf("%s: the rate is %g, want %g", name, got, want)
		}
		if want := (after.Gap - 2*row.Gap + before.Gap) / (h * h); math.Abs(row.Bias-want) > 1e-6 {
			t.Errorf("%s: the bias is %g, want %g", name, row.Bias, want)
		}
	}
}
