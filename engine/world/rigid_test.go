package world_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/testsize"
)

// jumble fills a box with turned and spinning solids of every shape, none overlapping. One world in four is flat.
func (s scene) jumble(most int, restitution, friction float64) {
	flat := s.random.IntN(4) == 0
	if flat {
		s.must(s.SetDims(2))
	}
	half := lattice(max(2+s.random.IntN(most), 4), 1, func(site vec.Vec3) {
		if flat && site.Z != 0 && site.Z != 0.5 {
			return
		}
		s.add(func(b *world.BodyDef) {
			b.Pos, b.Vel, b.Spin, b.Mass = site, s.vector(3), s.vector(5), math.Pow(10, s.between(-1, 1))
			b.Rotation, b.Restitution, b.Friction = vec.Turn(s.vector(3)), restitution, friction
			if flat {
				b.Rotation = vec.Turn(vec.Vec3{Z: s.between(-3, 3)})
			}
			switch s.random.IntN(3) {
			case 0:
				b.Radius = s.between(0.1, 0.45)
			case 1:
				b.Size = vec.XYZ(s.between(0.15, 0.55), s.between(0.15, 0.55), s.between(0.15, 0.55))
			default:
				b.Radius, b.Length = s.between(0.08, 0.2), s.between(0.1, 0.55)
			}
		})
	})
	s.box(half, world.Bounce, restitution)
}

// spare is the energy above that of everything lying on the floor.
func (s scene) spare() float64 {
	energy := s.energy()
	for _, b := range s.Bodies() {
		energy -= b.Traits().Mass * s.Gravity().Y * s.Bounds().Max.Y
	}
	return energy
}

func TestElasticSolidsKeepTheirEnergy(t *testing.T) {
	forSeeds(t, 12, func(s scene) {
		s.jumble(20, 1, 0)
		s.must(s.SetIntegrator(integrate.RK4()))
		start := s.energy()
		for range 150 {
			s.step(1)
			s.near("the energy", s.energy(), start, 1e-4*start)
			s.checkInside(1e-3)
		}
	})
}

func TestRoughSolidsGainNoEnergyAndStayIn(t *testing.T) {
	forSeeds(t, 16, func(s scene) {
		s.jumble(40, []float64{0, 0, 0.3, 0.7, 1}[s.random.IntN(5)], []float64{0, 0.2, 0.5, 1}[s.random.IntN(4)])
		s.must(s.SetGravity(vec.XY(0, -9.8)))
		s.must(s.SetDT(1.0 / 60))
		s.must(s.SetIntegrator(integrate.Find(integrate.Methods(), []string{"verlet", "rk4", "semi_implicit_euler"}[s.random.IntN(3)])))
		start := s.spare()
		for least := start; s.Frames() < 180; {
			s.step(1)
			least = min(least, s.spare())
			s.near("the gain of energy", s.spare()-least, 0, 0.01*start)
			s.checkInside(s.pileOverlap())
		}
	})
}

func TestBoxesComeToRestInAPile(t *testing.T) {
	forSeeds(t, 2, func(s scene) {
		half := lattice(27, 1, func(site vec.Vec3) {
			s.add(func(b *world.BodyDef) {
				b.Pos, b.Rotation, b.Size = site.Add(s.vector(0.03)), vec.Turn(s.vector(3)), vec.XYZ(0.5, 0.5, 0.5)
				b.Mass, b.Restitution, b.Friction = math.Pow(100, s.random.Float64()), 0.2, 0.6
			})
		})
		s.box(half, world.Bounce, 1)
		s.must(s.SetGravity(vec.XY(0, -9.8)))
		s.step(600)
		for _, b := range s.Bodies() {
			s.near(b.String()+"'s speed", b.Vel().Len(), 0, 1e-4)
		}
		ledger, err := s.Ledger()
		s.must(err)
		s.near("the share of the loss that the ledger cannot explain", ledger.Integrator/ledger.Total, 0, 0.01)
	})
}

// pile is boxes and spheres in eight layers over the floor of a bin, with side² in each.
func (s scene) pile(side int, restitution float64) {
	half := 0.75 * float64(side)
	for i := range 8 * side * side {
		x, y, z := i%side, i/side/side, i/side%side
		s.add(func(b *world.BodyDef) {
			b.Pos = vec.XYZ(1.5*float64(x)+0.75-half+s.between(-0.2, 0.2), 1.5*float64(y)+1, 1.5*float64(z)+0.75-half+s.between(-0.2, 0.2))
			b.Restitution, b.Friction = restitution, 0.5
			if (x+y+z)%2 == 0 {
				b.Size = vec.XYZ(1, 1, 1)
			} else {
				b.Radius = 0.5
			}
		})
	}
	s.must(s.SetBounds(world.Bounds{Min: vec.XYZ(-half, 0, -half), Max: vec.XYZ(half, 24, half), Restitution: restitution, Friction: world.Unset}))
	s.must(s.SetGravity(vec.XY(0, -9.81)))
	s.must(s.SetDT(1.0 / 60))
}

func TestALargePileSettlesAndBearsItsWeight(t *testing.T) {
	testsize.SkipUnlessFull(t)
	s := newScene(t, 1)
	s.pile(6, 0)
	s.step(700) // the last balls may roll for ten seconds
	weight, borne := 9.81*float64(len(s.Bodies())), 0.0
	s.near("the mean square speed", 2*s.KineticEnergy()/float64(len(s.Bodies())), 0, 1e-3)
	s.near("the overlap", s.deepestOverlap(), 0, s.pileOverlap())
	for _, b := range s.Bodies() {
		contacts, err := b.Contacts()
		s.must(err)
		for _, contact := range contacts {
			if contact.Other == nil {
				borne += contact.Force.Y
			}
		}
	}
	s.near("the weight on the bin", borne, weight, 0.01*weight)
	ledger, err := s.Ledger()
	s.must(err)
	s.near("the share of the loss that the ledger cannot explain", ledger.Integrator/ledger.Total, 0, 0.01)

	s.must(s.SetThreads(1))
	ctx := t.Context()
	if allocations := testing.AllocsPerRun(50, func() { _ = s.Step(ctx, 1) }); allocations != 0 {
		t.Errorf("a step makes %g allocations", allocations)
	}
}

// BenchmarkPile drops boxes and spheres into a bin, for five seconds.
func BenchmarkPile(b *testing.B) {
	for _, side := range []int{16, 51} {
		b.Run(fmt.Sprint(8*side*side), func(b *testing.B) {
			for b.Loop() {
				s := newScene(b, 1)
				s.pile(side, 0)
				s.step(300)
				height, count := 0.0, float64(len(s.Bodies()))
				for _, body := range s.Bodies() {
					height += body.Pos().Y
				}
				b.ReportMetric(height/count, "height")
				b.ReportMetric(math.Sqrt(2*s.KineticEnergy()/count), "speed")
			}
		})
	}
}
