package world_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// scene builds a world for a test, which fails at the first error.
type scene struct {
	*world.World
	testing.TB
	random *rand.Rand
}

func newScene(t testing.TB, seed uint64) scene {
	return scene{world.New(), t, rand.New(rand.NewPCG(seed, 1))}
}

func (s scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s scene) between(low, high float64) float64 { return low + (high-low)*s.random.Float64() }

func (s scene) vector(size float64) vec.Vec3 {
	return vec.XYZ(s.between(-size, size), s.between(-size, size), s.between(-size, size))
}

func (s scene) add(change func(*world.BodyDef)) *world.Body {
	s.Helper()
	def := world.DefaultBody()
	change(&def)
	b, err := s.AddBody(def)
	s.must(err)
	return b
}

func (s scene) force(law world.ForceDef) {
	s.Helper()
	_, err := s.AddForce(law)
	s.must(err)
}

func (s scene) step(frames int) {
	s.Helper()
	s.must(s.Step(s.Context(), frames))
}

func (s scene) energy() float64 {
	s.Helper()
	energy, err := s.Energy()
	s.must(err)
	return energy
}

func (s scene) near(what string, got, want, tolerance float64) {
	s.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		s.Fatalf("%s is %.15g at t = %g, want %.15g within %g", what, got, s.Time(), want, tolerance)
	}
}

// box bounds the world by a cube about the origin.
func (s scene) box(half float64, mode world.Mode, restitution float64) {
	corner := vec.XYZ(half, half, half)
	s.must(s.SetBounds(world.Bounds{Min: corner.Neg(), Max: corner, Mode: mode, Restitution: restitution, Friction: world.Unset}))
}

// lattice calls place for the first n sites of a cubic lattice about the origin, and returns half of its width.
func lattice(n int, spacing float64, place func(site vec.Vec3)) float64 {
	side := int(math.Ceil(math.Cbrt(float64(n)) - 1e-9))
	for i := range n {
		middle := float64(side-1) / 2
		place(vec.XYZ(float64(i%side)-middle, float64(i/side/side)-middle, float64(i/side%side)-middle).Scale(spacing))
	}
	return float64(side) * spacing / 2
}

// gas is n spheres that fill a tenth of a box.
func (s scene) gas(n int) {
	half := lattice(n, 1.7, func(site vec.Vec3) {
		s.add(func(b *world.BodyDef) { b.Pos, b.Vel, b.Radius = site, s.vector(3), 0.5 })
	})
	s.box(half, world.Bounce, 1)
	s.must(s.SetDT(1.0 / 60))
}

// deepestOverlap is the most by which two spheres overlap.
func (s scene) deepestOverlap() (deepest float64) {
	bodies := s.Bodies()
	for i, a := range bodies {
		for _, b := range bodies[:i] {
			if ra, rb := a.Traits().Radius, b.Traits().Radius; ra > 0 && rb > 0 {
				deepest = max(deepest, ra+rb-s.Offset(a.Pos(), b.Pos()).Len())
			}
		}
	}
	return deepest
}

// pileOverlap is the manual's bound for a pile, whose slow impacts wait for the end of the step.
func (s scene) pileOverlap() float64 { return 8 * s.Gravity().Len() * s.DT() * s.DT() }

// checkInside fails if a body reaches beyond the bounds by more than slack.
func (s scene) checkInside(slack float64) {
	s.Helper()
	for _, b := range s.Bodies() {
		t, axes := b.Traits(), b.Rotation().Matrix()
		reach := b.Pos().Abs().AddScaled(t.Size.X/2, axes.X.Abs()).AddScaled((t.Size.Y+t.Length)/2, axes.Y.Abs()).AddScaled(t.Size.Z/2, axes.Z.Abs())
		if s.Dims() == 2 {
			reach.Z = 0
		}
		s.near(b.String()+"'s reach beyond the bounds", max(max(reach.X, reach.Y, reach.Z)+t.Radius-s.Bounds().Max.X, 0), 0, slack)
	}
}
