package agent

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func boids(t testing.TB, count int) *world.World {
	w, random, side := world.New(), rand.New(rand.NewPCG(1, 2)), math.Sqrt(32*float64(count))
	ok(t, w.SetBounds(world.Bounds{Max: vec.XY(side, side), Mode: world.Wrap}))
	ok(t, w.SetDT(1))
	for range count {
		def := world.DefaultBody()
		def.Pos, def.Vel = vec.XY(random.Float64(), random.Float64()).Scale(side), vec.Polar(1, 2*math.Pi*random.Float64())
		_, err := w.AddBody(def)
		ok(t, err)
	}
	_, err := AddFlock(w, FlockDef{Radius: 10, Cohesion: 0.005, Alignment: 0.1, Separation: 0.02, Personal: 4, Speed: 1})
	ok(t, err)
	return w
}

func TestAFlocksFrameAllocatesNothing(t *testing.T) {
	w := boids(t, 200)
	ok(t, w.Step(t.Context(), 100))
	few := testing.AllocsPerRun(30, func() { ok(t, w.Step(t.Context(), 1)) })
	if many := testing.AllocsPerRun(30, func() { ok(t, w.Step(t.Context(), 10)) }); many > few {
		t.Errorf("ten frames allocate %g times, and one %g", many, few)
	}
}

func BenchmarkFlock(b *testing.B) {
	w := boids(b, 5000)
	for b.Loop() {
		ok(b, w.Step(b.Context(), 1))
	}
}
