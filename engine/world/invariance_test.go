package world_test

import (
	"math"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/testsize"
)

// Each test changes random scenes, about a metre across, in a way that should not matter. The runs are short, so that most bodies
// have had only a few impacts. Even so a few scenes are chaotic, so the tolerance is for nine in ten.
const (
	invariantScenes = 40
	invariantTime   = 0.6
)

func briefScene(seed uint64, method *integrate.Method, kinds ...string) (*generator, *sceneDef) {
	g := newGenerator(seed)
	g.method = method
	g.massRatio = min(g.massRatio, 100)
	g.frames = int(math.Round(invariantTime / g.dt))
	g.fill(pick(g, kinds...))
	return g, &g.sceneDef
}

var smallKinds = []string{"drop", "bin", "stack", "linkage", "motors", "loop"}

// finish runs a scene, and gives the places of the bodies that move.
func finish(t *testing.T, d *sceneDef) (places []vec.Vec3) {
	t.Helper()
	w, err := d.build()
	if err == nil {
		err = w.Step(t.Context(), d.frames)
	}
	if err != nil {
		t.Fatal(d, err)
	}
	for _, b := range w.Bodies() {
		if !b.Fixed() {
			places = append(places, b.Pos())
		}
	}
	return places
}

func testInvariance(t *testing.T, tolerance float64, run func(seed uint64) (want, got []vec.Vec3)) {
	testsize.SkipUnderRaceDetector(t)
	t.Parallel()
	var errors []float64
	for seed := range uint64(invariantScenes) {
		want, got := run(seed)
		worst := 0.0
		for i := range want {
			worst = max(worst, got[i].Sub(want[i]).Len())
		}
		errors = append(errors, worst)
	}
	slices.Sort(errors)
	if got := errors[invariantScenes*9/10-1]; !(got <= tolerance) {
		t.Errorf("nine in ten agree to %.2g, want %g; all: %.1g", got, tolerance, errors)
	}
}

func testTransform(t *testing.T, tolerance float64, choose func(*generator) (turn vec.Rotation, scale float64, shift vec.Vec3)) {
	testInvariance(t, tolerance, func(seed uint64) (want, got []vec.Vec3) {
		g, d := briefScene(seed, integrate.Verlet(), smallKinds...)
		turn, scale, shift := choose(g)
		for _, place := range finish(t, d.transformed(turn, scale, shift)) {
			got = append(got, new(turn.Matrix()).Unapply(place.Sub(shift)).Div(scale))
		}
		return finish(t, d), got
	})
}

func TestMovingASceneChangesNothing(t *testing.T) {
	testTransform(t, 1e-6, func(g *generator) (vec.Rotation, float64, vec.Vec3) { return vec.NoRotation(), 1, g.vector(100) })
}

func TestTurningASceneChangesNothing(t *testing.T) {
	testTransform(t, 1e-4, func(g *generator) (vec.Rotation, float64, vec.Vec3) { return vec.Turn(g.axial(3)), 1, vec.Vec3{} })
}

func TestRescalingASceneChangesNothing(t *testing.T) {
	testTransform(t, 1e-6, func(g *generator) (vec.Rotation, float64, vec.Vec3) {
		return vec.NoRotation(), pick(g, 1e-3, 1e3), vec.Vec3{}
	})
}

func TestTilingAFloorChangesNothing(t *testing.T) {
	testInvariance(t, 1e-3, func(seed uint64) (want, got []vec.Vec3) {
		run := func(side float64) []vec.Vec3 {
			g, d := briefScene(seed, integrate.Verlet(), "drop")
			g.tile(side)
			d.dt, d.frames = d.dt/5, 5*d.frames
			return finish(t, d)
		}
		return run(2), run(0.25)
	})
}

func testFrameLength(t *testing.T, tolerance float64, kinds []string, prepare func(*sceneDef)) {
	testInvariance(t, tolerance, func(seed uint64) (want, got []vec.Vec3) {
		_, d := briefScene(seed, integrate.Dopri5(), kinds...)
		prepare(d)
		long := *d
		long.dt, long.frames = 3*d.dt, d.frames/3
		return finish(t, d), finish(t, &long)
	})
}

func TestAnAdaptiveMethodIgnoresTheFrameLength(t *testing.T) {
	testsize.SkipUnlessFull(t)
	testFrameLength(t, 1e-6, []string{"drop", "linkage", "loop"}, func(d *sceneDef) {
		for i := range d.planes {
			d.planes[i].Restitution, d.planes[i].Friction = 1, 0
		}
		for i := range d.bodies {
			d.bodies[i].Restitution, d.bodies[i].Friction = 1, 0
		}
		for i := range d.links {
			d.links[i].limits, d.links[i].motor = nil, nil
		}
	})
}

// Those are solved once a step, outside the method's control of error.
func TestRoughContactsDependLittleOnTheFrameLength(t *testing.T) {
	testFrameLength(t, 5e-3, smallKinds, func(*sceneDef) {})
}

// The distant bodies are a pile and a violent linkage, which need all the passes and the substeps that they can get.
func TestDistantBodiesChangeNothing(t *testing.T) {
	testInvariance(t, 1e-9, func(seed uint64) (want, got []vec.Vec3) {
		g, d := briefScene(seed, integrate.Find(integrate.Methods(), []string{"verlet", "rk4"}[seed%2]), smallKinds...)
		want = finish(t, d)
		const height, radius = 1000, 0.02
		shelf := g.body()
		shelf.Fixed, shelf.Pos, shelf.Size = true, vec.XY(0, height-0.5), vec.XYZ(4, 1, 4)
		g.bodies = append(g.bodies, shelf)
		for i := range 40 {
			ball := g.body()
			ball.Mass, ball.Restitution, ball.Radius = 1, 0, radius
			ball.Pos = vec.XY(0, height+radius*float64(2*i+1))
			g.bodies = append(g.bodies, ball)
		}
		bob := g.body()
		bob.Radius, bob.Pos, bob.Vel = radius, vec.XY(0.05, 2*height), vec.XY(0, 20)
		g.links = append(g.links, linkDef{kind: "rod", a: len(g.bodies), b: -1, at: vec.XY(0, 2*height)})
		g.bodies = append(g.bodies, bob)
		return want, finish(t, d)
	})
}
