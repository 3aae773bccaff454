package world_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/testsize"
)

var (
	sceneCount = flag.Uint64("scenes", uint64(testsize.Cases(150)), "how many random scenes to run")
	firstScene = flag.Uint64("first-scene", 0, "the seed of the first")
	withPiles  = flag.Bool("piles", false, "include the random scenes that are piles, which take seconds each")
	shrink     = flag.Bool("shrink", false, "print the fewest bodies with which a random scene still fails")
)

// The bounds of a sound run.
const (
	mostUnexplained = 0.01 // of the energy that the bodies have above the floor, and that motors have given or taken
	mostOverlap     = 0.05 // of the thinner body's width
	// mostEvaluations in a run. A quiet scene takes a few hundred.
	mostEvaluations = 1_000_000
	// An elastic impact may not be skipped, and a light body between heavy ones has thousands in a frame. Each is allowed this many more.
	evaluationsPerImpact = 20
)

var errStalled = errors.New("stalled")

// inspect runs a scene, and says what is wrong with it first.
func inspect(ctx context.Context, d *sceneDef) error {
	w, err := d.build()
	if err != nil {
		return err
	}
	isElastic := d.planes[0].Restitution == 1
	perImpact, mostInFrame := 0, mostEvaluations
	if isElastic {
		perImpact, mostInFrame = evaluationsPerImpact, 10*mostEvaluations
	}
	energy := w.KineticEnergy()
	for _, b := range d.bodies {
		if !b.Fixed && b.Motion == nil {
			energy -= b.Mass * d.gravity.Dot(b.Pos.Sub(d.planes[0].Point))
		}
	}
	var before world.Ledger
	motors := 0.0
	for range d.frames {
		places, kinetic := positions(w), w.KineticEnergy()
		limited := engine.LimitEvaluations(ctx, w.Core(), w.Stats().Evaluations+mostInFrame, errStalled)
		switch err := w.Step(limited, 1); {
		case err == nil:
		case strings.Contains(err.Error(), "has run out"):
			return nil // a body has been thrown up to its pulley
		case strings.Contains(err.Error(), "wedged with no room") && isElastic && d.kind == "aligned":
			return nil // it fits exactly, and would bounce for ever
		case strings.Contains(err.Error(), "friction jams") && d.planes[0].Friction >= 1:
			return nil // a body has locked between the driven platform and a wall
		default:
			return fmt.Errorf("at t = %g: %w", w.Time(), err)
		}
		ledger, err := w.Ledger()
		motors += math.Abs(ledger.Forces - before.Forces)
		switch {
		case err != nil:
		case w.Stats().Evaluations > mostEvaluations+perImpact*w.Stats().Collisions:
			err = errStalled
		case !(math.Abs(ledger.Integrator) <= mostUnexplained*(energy+motors)):
			err = fmt.Errorf("unexplained: %.3g of the energy; %+v", ledger.Integrator/(energy+motors), ledger)
		case ledger.Impacts > before.Impacts || ledger.Friction > before.Friction:
			err = fmt.Errorf("energy given back: %+v after %+v", ledger, before)
		default:
			err = errors.Join(findJump(w, places, kinetic), findOverlap(d, w))
		}
		if err != nil {
			return fmt.Errorf("at t = %g: %w", w.Time(), err)
		}
		before = ledger
	}
	return nil
}

func positions(w *world.World) (places []vec.Vec3) {
	for _, b := range w.Bodies() {
		places = append(places, b.Pos())
	}
	return places
}

// findJump allows a body all the kinetic energy, since one that is squeezed between two frames can be much faster than at either.
func findJump(w *world.World, before []vec.Vec3, kinetic float64) error {
	kinetic = max(kinetic, w.KineticEnergy())
	for i, b := range w.Bodies() {
		speed := math.Sqrt(2*kinetic/b.Traits().Mass) + w.DT()*w.Gravity().Len()
		if moved := b.Pos().Sub(before[i]).Len(); moved > 1.5*w.DT()*speed+b.Shape().Thickness()/4 && !b.Fixed() {
			return fmt.Errorf("jump: %v moved %g, at a speed of %g", b, moved, speed)
		}
	}
	return nil
}

func findOverlap(d *sceneDef, w *world.World) error {
	bodies := w.Bodies()
	solids := make([]narrowphase.Solid, len(bodies))
	for i, b := range bodies {
		solids[i].Place(b.Shape(), b.Pos(), new(b.Rotation().Matrix()))
		width := 2 * b.Shape().Thickness()
		for _, plane := range d.planes {
			if depth := b.Support(plane.Normal.Neg()) - plane.Normal.Dot(b.Pos().Sub(plane.Point)); !b.Fixed() && depth > mostOverlap*width {
				return fmt.Errorf("escape: %v is %.3g of its width into a plane", b, depth/width)
			}
		}
		for _, wall := range w.Walls() {
			if err := findEscape(b, &solids[i], wall.Def().Curve); err != nil {
				return err
			}
		}
		for j, other := range bodies[:i] {
			isJoined := slices.ContainsFunc(d.links, func(l linkDef) bool { return l.a == i && l.b == j && l.kind != "rope" || l.kind == "gear" && i == 1 })
			isNear := b.Pos().Sub(other.Pos()).Len() < b.Shape().BoundingRadius()+other.Shape().BoundingRadius()
			if isJoined || !isNear || b.Fixed() && other.Fixed() || width == 0 || other.Shape().Thickness() == 0 {
				continue
			}
			if depth := -narrowphase.Separation(&solids[i], &solids[j]) / min(width, 2*other.Shape().Thickness()); depth > mostOverlap {
				return fmt.Errorf("overlap: %v and %v by %.3g of a width", b, other, depth)
			}
		}
	}
	return nil
}

// findEscape is for a closed wall, which any ray from inside meets.
func findEscape(b *world.Body, solid *narrowphase.Solid, wall *curve.Curve) error {
	const mostBehind = 1e-4 // of the wall's size, for a point
	away := b.Pos().Sub(wall.Nearest(b.Pos()).Pos)
	if _, _, isInside := wall.RayCast(b.Pos(), away.Unit(), 0, math.Inf(1)); !isInside && away.Len() > mostBehind*wall.Size() {
		return fmt.Errorf("escape: %v is %g outside the wall", b, away.Len())
	}
	if depth := -narrowphase.CurveSeparation(solid, wall, new([]narrowphase.Point)) / (2 * b.Shape().Thickness()); depth > mostOverlap && !math.IsInf(depth, 1) {
		return fmt.Errorf("overlap: %v is %.3g of its width into the wall", b, depth)
	}
	return nil
}

// shrunk takes bodies out of a failing scene while it still fails.
func shrunk(ctx context.Context, d *sceneDef) *sceneDef {
	for i := len(d.bodies) - 1; i >= 0; i-- {
		if smaller := d.without(i); inspect(ctx, smaller) != nil {
			d = smaller
		}
	}
	return d
}

// regressions are seeds that once failed, each for a cause of its own.
var regressions = []uint64{
	165, 448, 537, 1029, 2040, 2934, 3119, 3408, 3835, 4319, 4423, 5296, 5474, 6102, 6800, 6827, 9532, 9597, 3449,
	1309, 1315, 1415, 2625, 3936, 4026, 4348, 4784, 8841, 100258, 100617, 100849, 101506, 102146, 102191, 201487,
}

func TestScenesThatOnceFailed(t *testing.T) {
	testsize.SkipUnlessFull(t)
	for _, seed := range regressions {
		d := randomScene(seed)
		if err := inspect(t.Context(), d); err != nil {
			t.Errorf("seed %d, %v: %v", seed, d, err)
		}
	}
}

func TestRandomScenesAreSound(t *testing.T) { inspectAll(t, *firstScene) }

func TestRandomApparatusIsSound(t *testing.T) { inspectAll(t, firstApparatusSeed+*firstScene) }

func TestRandomAlignedScenesAreSound(t *testing.T) { inspectAll(t, firstAlignedSeed+*firstScene) }

func inspectAll(t *testing.T, first uint64) {
	testsize.SkipUnderRaceDetector(t)
	var next atomic.Uint64
	var group sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			for i := next.Add(1) - 1; i < *sceneCount; i = next.Add(1) - 1 {
				seed := first + i
				d := randomScene(seed)
				if d.kind == "pile" && !*withPiles {
					continue
				}
				err := inspect(t.Context(), d)
				if err != nil && *shrink {
					d = shrunk(t.Context(), d)
					err = fmt.Errorf("%w%s", inspect(t.Context(), d), d.listing())
				}
				if err != nil {
					t.Errorf("seed %d, %v: %v", seed, d, err)
				}
			}
		})
	}
	group.Wait()
}
