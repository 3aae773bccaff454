package world_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// timeFrames times single frames, after some that let the scene mix and the buffers grow.
func (s scene) timeFrames(b *testing.B, warming int) {
	s.step(warming)
	b.ReportAllocs()
	for b.Loop() {
		s.step(1)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(s.Bodies())), "ns/body")
}

func BenchmarkGas(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := newScene(b, 1)
			s.gas(n)
			s.timeFrames(b, 30)
		})
	}
}

func BenchmarkPoints(b *testing.B) {
	s := newScene(b, 1)
	lattice(10_000, 1, func(site vec.Vec3) { s.add(func(b *world.BodyDef) { b.Pos, b.Vel = site, s.vector(1) }) })
	s.must(s.SetGravity(vec.XY(0, -9.8)))
	s.timeFrames(b, 1)
}

func BenchmarkPileOfSmoothSpheres(b *testing.B) {
	s := newScene(b, 1)
	half := lattice(1000, 1.2, func(site vec.Vec3) {
		s.add(func(b *world.BodyDef) { b.Pos, b.Vel, b.Radius, b.Restitution = site, s.vector(1), 0.5, 0.5 })
	})
	s.box(half, world.Bounce, 0.5)
	s.must(s.SetGravity(vec.XY(0, -9.8)))
	s.must(s.SetDT(1.0 / 60))
	s.timeFrames(b, 120)
}

// BenchmarkFlatPile drops 500 bodies into a bin, and lets them settle.
func BenchmarkFlatPile(b *testing.B) {
	pentagon := make([]vec.Vec3, 5)
	for i := range pentagon {
		pentagon[i] = vec.Polar(0.65, 2*math.Pi*float64(i)/5)
	}
	for _, def := range []shape.Def{{Size: vec.XY(1, 1)}, {Polygon: &pentagon}} {
		b.Run(new(must(def.Build(true))).Kind().String(), func(b *testing.B) {
			for b.Loop() {
				s := newScene(b, 1)
				s.must(errors.Join(s.SetDims(2), s.SetGravity(vec.XY(0, -9.8)), s.SetDT(1.0/60)))
				s.box(19, world.Bounce, 0)
				for i := range 500 {
					s.add(func(b *world.BodyDef) {
						b.Def, b.Friction, b.Restitution = def, 0.5, 0
						b.Pos, b.Rotation = vec.XY(1.5*float64(i%25)-18, 1.5*float64(i/25)-18), vec.Turn(vec.Vec3{Z: s.between(0, 7)})
					})
				}
				s.step(300)
			}
		})
	}
}
