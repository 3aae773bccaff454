package impact

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

func TestEventsComeOutInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var queue Queue[struct{}]
	for range 500 {
		queue.Push(Event[struct{}]{Time: float64(random.IntN(4)), Bodies: [2]int32{random.Int32N(4), random.Int32N(4) - 1}, Rank: random.Int64N(4)})
	}
	for last := math.Inf(-1); len(queue) > 0; {
		e := queue.Pop()
		key := 1000*e.Time + float64(100*e.Bodies[0]+10*e.Bodies[1]) + float64(e.Rank)
		if key < last {
			t.Fatalf("%+v came after the key %g", e, last)
		}
		last = key
	}
}

// strikeFloor drops a body of unit mass on the floor, which it meets at the end of a lever.
func strikeFloor(before constraint.Motion, inertia float64, lever vec.Vec3, restitution, friction float64) (after constraint.Motion, work float64) {
	var problem constraint.Solver
	var solver Solver
	problem.Reset()
	identity := vec.Identity()
	body := problem.AddBody(1, identity.Stretch(vec.XYZ(1, 1, 1).Div(inertia)))
	for i, direction := range []vec.Vec3{vec.XY(0, 1), vec.XY(1, 0), vec.XYZ(0, 0, 1)} {
		jacobian, kind := constraint.AtLevers(direction, lever, vec.Vec3{}), constraint.Friction
		row := problem.AddRow(body, constraint.Ground, &jacobian)
		if i == 0 {
			row.Least, row.Friction, kind = 0, friction, constraint.Normal
		}
		solver.Rows = append(solver.Rows, Row{Kind: kind, Rate: jacobian.Along(&before, &constraint.Motion{}), Touching: true, Struck: true})
		if friction == 0 {
			break
		}
	}
	solver.Solve(&problem, restitution, 1e-14, 1000)
	for i := range solver.Rows {
		work += solver.Work(&problem, i)
	}
	change := solver.Changes[body]
	return constraint.Motion{Linear: before.Linear.Add(change.Linear), Angular: before.Angular.Add(change.Angular)}, work
}

func TestAnImpactOffCentreHasItsClosedForm(t *testing.T) {
	const inertia, arm, restitution = 0.25, 0.5, 0.6
	after, _ := strikeFloor(constraint.Motion{Linear: vec.XY(0, -2)}, inertia, vec.XY(arm, -1), restitution, 0)
	impulse := Impulse(2, restitution, 1+arm*arm/inertia)
	if math.Abs(impulse-1.6) > 1e-15 || math.Abs(after.Linear.Y-(impulse-2)) > 1e-14 || math.Abs(after.Angular.Z-impulse*arm/inertia) > 1e-14 {
		t.Errorf("got %+v for an impulse of %g", after, impulse)
	}
}

func TestNoImpactAddsEnergy(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	vector := func() vec.Vec3 { return vec.XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	for trial := range 500 {
		before, inertia, friction := constraint.Motion{Linear: vector(), Angular: vector()}, 0.1+random.Float64(), float64(trial%3)/2
		energy := func(m constraint.Motion) float64 { return (m.Linear.Len2() + inertia*m.Angular.Len2()) / 2 }
		after, work := strikeFloor(before, inertia, vector(), 1, friction)
		if gain := energy(after) - energy(before); gain > 1e-12 || friction == 0 && gain < -1e-12 || math.Abs(gain-work) > 1e-12 {
			t.Fatalf("trial %d: gained %g, with work %g", trial, gain, work)
		}
	}
}
