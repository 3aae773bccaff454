package world_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

func forSeeds(t *testing.T, count uint64, test func(scene)) {
	for seed := range count {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(newScene(t, seed)) })
	}
}

// scatter fills a box with spheres of many sizes and masses, some points and some fixed boxes, none overlapping.
func (s scene) scatter(scale, restitution float64, mode world.Mode, obstacles bool) {
	half := lattice(2+s.random.IntN(60), scale, func(site vec.Vec3) {
		s.add(func(b *world.BodyDef) {
			b.Pos, b.Restitution = site.Add(s.vector(0.05*scale)), restitution
			switch kind := s.random.IntN(10); {
			case kind == 0 && obstacles:
				b.Fixed, b.Size = true, s.vector(0.85*scale).Abs()
				return
			case kind > 1:
				b.Radius = s.between(0.05, 0.44) * scale
			}
			b.Vel, b.Mass = s.vector(5*scale), math.Pow(10, s.between(-2, 2))
		})
	})
	s.box(half, mode, restitution)
	s.must(s.SetDT(math.Pow(10, s.between(-2.5, -0.5))))
}

func TestElasticScenesKeepEnergyAndStayApart(t *testing.T) {
	forSeeds(t, 40, func(s scene) {
		scale := math.Pow(10, s.between(-10, 10))
		s.scatter(scale, 1, world.Bounce, true)
		s.must(s.SetGravity(s.vector(5 * scale)))
		s.must(s.SetIntegrator(integrate.Find(integrate.Methods(), []string{"verlet", "rk4", "leapfrog", "dopri5"}[s.random.IntN(4)])))
		start, size := s.energy(), s.KineticEnergy()
		for range 30 {
			s.step(1)
			s.near("the energy", s.energy(), start, 1e-9*size)
			s.near("the overlap", s.deepestOverlap(), 0, 1e-10*scale)
			s.checkInside(1e-12 * scale)
		}
	})
}

func TestWrappedScenesKeepMomentum(t *testing.T) {
	forSeeds(t, 30, func(s scene) {
		restitution := min(s.between(0, 1.5), 1)
		s.scatter(1, restitution, world.Wrap, false)
		momentum, start := s.Momentum(), s.energy()
		for range 30 {
			before := s.energy()
			s.step(1)
			s.near("the change of momentum", s.Momentum().Sub(momentum).Len(), 0, 1e-10)
			s.near("the gain of energy", max(s.energy()-before, 0), 0, 1e-12*start)
			s.near("the overlap", s.deepestOverlap(), 0, 1e-4)
		}
		ledger, err := s.Ledger()
		s.must(err)
		s.near("the energy that the ledger cannot explain", ledger.Integrator, 0, 1e-6*start)
	})
}

func TestInelasticScenesSettleInsideTheBounds(t *testing.T) {
	forSeeds(t, 20, func(s scene) {
		s.scatter(1, max(s.between(-0.2, 0.8), 0), world.Bounce, true)
		s.must(s.SetGravity(vec.XY(0, -9.8)))
		s.must(s.SetDT(0.02))
		methods := integrate.Methods()
		s.must(s.SetIntegrator(integrate.Find(methods, []string{"verlet", "rk4", "semi_implicit_euler"}[s.random.IntN(3)])))
		start := s.energy()
		for range 150 {
			s.step(1)
			s.near("the gain of energy", max(s.energy()-start, 0), 0, 1e-9)
			s.near("the overlap", s.deepestOverlap(), 0, s.pileOverlap())
			s.checkInside(s.pileOverlap())
		}
	})
}

func TestTheLedgerExplainsASmoothPile(t *testing.T) {
	s := newScene(t, 1)
	half := lattice(100, 1.2, func(site vec.Vec3) {
		s.add(func(b *world.BodyDef) { b.Pos, b.Vel, b.Radius, b.Restitution = site, s.vector(1), 0.5, 0.5 })
	})
	s.box(half, world.Bounce, 0.5)
	s.must(s.SetGravity(vec.XY(0, -9.8)))
	s.step(200)
	ledger, err := s.Ledger()
	s.must(err)
	s.near("the share of the loss that the ledger cannot explain", ledger.Integrator/ledger.Total, 0, 0.01)
}

func TestChainsKeepTheirLengthsAndEnergy(t *testing.T) {
	forSeeds(t, 10, func(s scene) {
		s.must(s.SetGravity(vec.XY(0, -9.8)))
		s.must(s.SetIntegrator(integrate.RK4()))
		s.must(s.SetDT(0.002))
		var rods []world.Rod
		var last *world.Body
		for tip := (vec.Vec3{}); len(rods) < 6; {
			tip = tip.Add(s.vector(1).Unit())
			bead := s.add(func(b *world.BodyDef) { b.Pos, b.Mass = tip, s.between(0.5, 2) })
			rods, last = append(rods, world.Rod{Ends: world.Ends{A: bead, B: last}, Length: 1}), bead
			s.force(rods[len(rods)-1])
		}
		start := s.energy()
		s.step(500)
		s.near("the energy", s.energy(), start, 1e-3)
		for _, rod := range rods {
			s.near("a rod's length", rod.Distance(), 1, 1e-12)
		}
	})
}

// With few bodies every pair is tried. Far-off ones that never touch anything bring in the grid and the horizons.
func TestTheIndexFindsWhatTryingEveryPairFinds(t *testing.T) {
	forSeeds(t, 20, func(s scene) {
		seed := s.random.Uint64()
		hits := func(bystanders int) (times []float64) {
			s := newScene(s.TB, seed)
			lattice(12, 1, func(site vec.Vec3) {
				s.add(func(b *world.BodyDef) {
					b.Pos, b.Vel, b.Radius = site, site.Scale(-20).Add(s.vector(5)), s.between(0.1, 0.45)
				})
			})
			lattice(bystanders, 0.01, func(site vec.Vec3) {
				s.add(func(b *world.BodyDef) { b.Pos, b.Radius, b.Group = site, 1e-3, "dust" })
			})
			s.must(s.Ignore("dust", ""))
			s.must(s.SetDT(0.5))
			s.Listen(world.Collision, func(hit world.Hit) error { times = append(times, hit.Time); return nil })
			s.step(1)
			return times
		}
		few, many := hits(0), hits(500)
		s.near("the number of impacts", float64(len(many)), float64(max(len(few), 1)), 0)
		for i := range few {
			s.near("an impact's time", many[i], few[i], 1e-7)
		}
	})
}

func TestWatchingAndResettingChangeNothing(t *testing.T) {
	forSeeds(t, 12, func(s scene) {
		s.scatter(1, s.between(0.3, 1), world.Bounce, true)
		s.must(s.SetGravity(vec.XY(0, -9.8)))
		s.must(s.SetDT(0.02))
		s.must(s.SetIntegrator(integrate.Find(integrate.Methods(), []string{"verlet", "rk4", "euler", "dopri5"}[s.random.IntN(4)])))
		s.force(world.Custom{Force: world.PerBody(func(b *world.Body, _ float64) vec.Vec3 { return b.Pos().Scale(-0.01) })})
		run := func() (state []vec.Vec3) {
			s.must(s.Reset(s.Context()))
			s.step(40)
			for _, b := range s.Bodies() {
				state = append(state, b.Pos(), b.Vel())
			}
			return state
		}
		plain := run()
		look := func() error {
			_, err := s.Bodies()[0].Force()
			s.energy()
			return err
		}
		_, err := s.Every(0.013, look)
		s.must(err)
		_, err = s.When(func() (float64, error) { return s.Momentum().X, nil }, look, 0)
		s.must(err)
		s.Listen(world.Collision, func(world.Hit) error { return look() })
		for i, watched := range run() {
			s.near("the change made by watching", watched.Sub(plain[i]).Len(), 0, 0)
		}
	})
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	s := newScene(t, 1)
	s.gas(200)
	s.force(world.Drag{Linear: 1e-6})
	s.step(300)
	ctx := t.Context()
	if allocations := testing.AllocsPerRun(50, func() { _ = s.Step(ctx, 1) }); allocations != 0 {
		t.Errorf("a step makes %g allocations", allocations)
	}
}
