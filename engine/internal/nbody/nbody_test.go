package nbody

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/vec"
)

type crew struct {
	*parallel.Team
	interruption error
}

func crewOf(threads int) *crew                             { return &crew{Team: parallel.NewTeam(threads)} }
func (c *crew) Threads() int                               { return c.Size() }
func (c *crew) ParallelFor(blocks int, task parallel.Task) { c.Run(blocks, task) }
func (c *crew) Interrupted() error                         { return c.interruption }

var gravity = Law{Constant: -1, Softening: 0.05}

// scatter is n points of unequal strengths, each put where place says.
func scatter(n int, place func(*rand.Rand) vec.Vec3) *Cloud {
	random, c := rand.New(rand.NewPCG(uint64(n), 1)), &Cloud{}
	for range n {
		c.Add(place(random), (0.5+random.Float64())/float64(n))
	}
	return c
}

func inCube(r *rand.Rand) vec.Vec3 { return vec.XYZ(r.Float64(), r.Float64(), r.Float64()) }

// inCluster draws from a Plummer sphere without its outermost twentieth.
func inCluster(r *rand.Rand) vec.Vec3 {
	direction := vec.XYZ(r.NormFloat64(), r.NormFloat64(), r.NormFloat64())
	return direction.Div(direction.Len() * math.Sqrt(math.Pow(0.95*r.Float64(), -2.0/3)-1))
}

// textbook is the force on one point, the sum of the sizes of its terms, and the point's share of the energy.
func textbook(c *Cloud, law Law, i int) (force vec.Vec3, size, energy float64) {
	for j := range c.Len() {
		offset := c.Pos(i).Sub(c.Pos(j))
		for axis := range 3 {
			if period := law.Period.At(axis); period > 0 {
				offset = offset.With(axis, math.Remainder(offset.At(axis), period))
			}
		}
		if r := math.Hypot(offset.Len(), law.Softening); j != i {
			pair := law.Constant * c.strength[i] * c.strength[j] / r
			force, size, energy = force.AddScaled(pair/(r*r), offset), size+math.Abs(pair)/(r*r), energy+pair/2
		}
	}
	return force, size, energy
}

// method is a Direct if theta is 0, and otherwise a Tree.
type method struct {
	theta  float64
	direct Direct
	tree   Tree
}

func (m *method) sum(crew parallel.Pool, c *Cloud, law Law, want Quantity) error {
	if m.theta == 0 {
		return m.direct.Sum(crew, c, law, want)
	}
	return m.tree.Sum(crew, c, law, m.theta, want)
}

// both finds the forces and the energy.
func (m *method) both(t testing.TB, crew parallel.Pool, c *Cloud, law Law) (energy float64) {
	if err := errors.Join(m.sum(crew, c, law, Forces), m.sum(crew, c, law, Energies)); err != nil {
		t.Fatal(err)
	}
	for _, term := range c.Energies() {
		energy += term
	}
	return energy
}

func TestDirectSumAndOpenedTreeAreExact(t *testing.T) {
	const roundOff = 1e-14
	for _, test := range []struct {
		law   Law
		theta float64
	}{
		{gravity, 0}, {Law{Constant: 9e9}, 0}, {Law{Constant: 2, Period: vec.XYZ(1, 0, 1.5)}, 0}, {gravity, 1e-9}, {Law{Constant: -3}, 1e-9},
	} {
		m := method{theta: test.theta}
		for _, n := range []int{700, 0, 1, 2, 3, 4, 5, 9, 13, 96, 97, 193, 290} {
			c := scatter(n, inCube)
			got, want := m.both(t, crewOf(2), c, test.law), 0.0
			for i := range n {
				force, size, energy := textbook(c, test.law, i)
				want += energy
				if !(c.Force(i).Sub(force).Len() <= roundOff*size) {
					t.Fatalf("%v: the force on point %d of %d is %v, want %v", test, i, n, c.Force(i), force)
				}
			}
			if !(math.Abs(got-want) <= roundOff*math.Abs(want)) {
				t.Errorf("%v: the energy of %d points is %.17g, want %.17g", test, n, got, want)
			}
		}
	}
}

// treeErrors is the root mean square of the relative errors of the forces, and the relative error of the energy.
func treeErrors(t testing.TB, c *Cloud, law Law, theta float64) (force, energy float64) {
	exact := &Cloud{x: c.x, y: c.y, z: c.z, strength: c.strength}
	energy = (&method{theta: theta}).both(t, crewOf(2), c, law)/new(method).both(t, crewOf(2), exact, law) - 1
	for i := range c.Len() {
		force += c.Force(i).Sub(exact.Force(i)).Len2() / exact.Force(i).Len2()
	}
	return math.Sqrt(force / float64(c.Len())), math.Abs(energy)
}

func TestTreeErrorFallsAtLeastAsThetaSquared(t *testing.T) {
	c := scatter(4000, inCluster)
	for _, theta := range []float64{1, 0.5, 0.25, 0.125} {
		most := 1.5e-3 * (theta / 0.5) * (theta / 0.5) * max(theta/0.5, 1)
		if force, energy := treeErrors(t, c, gravity, theta); !(force > 0 && force < most && energy < most/5) {
			t.Errorf("at theta = %g the forces are out by %.2g and the energy by %.2g; the most is %.2g", theta, force, energy, most)
		}
	}
}

// The errors of flat cells, each about θ²/8, all have one sign.
func TestTreeErrorInADisc(t *testing.T) {
	c := scatter(1500, func(r *rand.Rand) vec.Vec3 { return inCluster(r).With(2, 0) })
	for _, theta := range []float64{0.5, 0.25} {
		if force, _ := treeErrors(t, c, gravity, theta); !(force < theta*theta/8) {
			t.Errorf("at theta = %g the forces are out by %.2g", theta, force)
		}
	}
}

func TestTreeCopesWithAwkwardClouds(t *testing.T) {
	for name, place := range map[string]func(*rand.Rand) vec.Vec3{
		"far from origin": func(r *rand.Rand) vec.Vec3 { return inCluster(r).Add(vec.XYZ(1e11, -1e11, 0)) },
		"two far apart":   func(r *rand.Rand) vec.Vec3 { return inCluster(r).Add(vec.XY(1e6*float64(r.IntN(2)), 0)) },
		"every scale":     func(r *rand.Rand) vec.Vec3 { return inCluster(r).Scale(math.Exp(40 * r.Float64())) },
	} {
		if force, energy := treeErrors(t, scatter(1500, place), gravity, 0.5); !(force < 1e-2 && energy < 2e-3) {
			t.Errorf("%s: the forces are out by %.2g and the energy by %.2g", name, force, energy)
		}
	}
}

func TestTreeOfPointsThatCoincideIsExact(t *testing.T) {
	c := scatter(1500, func(r *rand.Rand) vec.Vec3 { return vec.XY(math.Exp(float64(r.IntN(2))), 0.1) })
	if force, energy := treeErrors(t, c, gravity, 0.5); !(force < 1e-14 && energy < 1e-14) {
		t.Errorf("the forces are out by %.2g and the energy by %.2g", force, energy)
	}
}

func TestBitsDependOnNeitherThreadsNorVectorInstructions(t *testing.T) {
	for _, test := range []struct {
		law   Law
		theta float64
	}{{gravity, 0}, {Law{Constant: 2, Period: vec.XYZ(1, 1, 0)}, 0}, {gravity, 0.5}} {
		results := func(threads int, plain bool) (bits []uint64) {
			m, c := method{theta: test.theta}, scatter(1103, inCube)
			m.direct.kernel.plain, m.tree.kernel.plain = plain, plain
			m.both(t, crewOf(threads), c, test.law)
			for _, x := range slices.Concat(c.fx, c.fy, c.fz, c.energy) {
				bits = append(bits, math.Float64bits(x))
			}
			return bits
		}
		want := results(1, true)
		for _, threads := range []int{1, 2, 3, 8} {
			if !slices.Equal(results(threads, false), want) {
				t.Errorf("%v: %d threads differ from one without vector instructions", test, threads)
			}
		}
	}
}

func TestInterruptionEndsASum(t *testing.T) {
	for _, theta := range []float64{0, 0.5} {
		c, stopped := scatter(500, inCube), &crew{parallel.NewTeam(2), context.Canceled}
		if err := (&method{theta: theta}).sum(stopped, c, gravity, Forces); !errors.Is(err, context.Canceled) || c.Force(0).Len() != 0 {
			t.Errorf("at theta = %g the sum went on, and gave %v", theta, err)
		}
	}
}

func BenchmarkSum(b *testing.B) {
	for _, test := range []struct {
		n     int
		theta float64
	}{{3, 0}, {10, 0}, {2048, 0}, {20_480, 0}, {50_000, 0.5}, {500_000, 0.5}} {
		for want, name := range []string{"forces", "energies"} {
			b.Run(fmt.Sprintf("n=%d/theta=%g/%s", test.n, test.theta, name), func(b *testing.B) {
				m, c, crew := method{theta: test.theta}, scatter(test.n, inCluster), crewOf(1)
				for b.Loop() {
					_ = m.sum(crew, c, gravity, Quantity(want))
				}
			})
		}
	}
}
