package agent

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/graph"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// legExcess is the most by which straight legs lengthen a curve.
const legExcess = 1.0033

type scene struct {
	*world.World
	t testing.TB
}

func newScene(t testing.TB, dims int, high vec.Vec3) scene {
	s := scene{world.New(), t}
	ok(t, errors.Join(s.SetDims(dims), s.SetBounds(world.Bounds{Max: high})))
	return s
}

func (s scene) block(pos, size vec.Vec3, radius float64) {
	def := world.DefaultBody()
	def.Pos, def.Size, def.Radius, def.Fixed = pos, size, radius, true
	_, err := s.AddBody(def)
	ok(s.t, err)
}

// room is the distance from a point to the nearest obstacle or wall, worked out with none of the planner's geometry.
func (s scene) room(p vec.Vec3) float64 {
	room, high := math.Inf(1), s.Bounds().Max
	for axis := range 3 {
		if high.At(axis) > 0 {
			room = min(room, p.At(axis), high.At(axis)-p.At(axis))
		}
	}
	for _, b := range s.Bodies() {
		beyond := p.Sub(b.Pos()).Abs().Sub(b.Traits().Size.Scale(0.5))
		gap := beyond.Max(vec.Vec3{}).Len()
		if gap == 0 {
			gap = max(beyond.X, beyond.Y)
		}
		room = min(room, gap-b.Traits().Radius)
	}
	return room
}

func (s scene) leastRoom(p, q vec.Vec3, samples int) float64 {
	least := math.Inf(1)
	for i := range samples + 1 {
		least = min(least, s.room(p.AddScaled(float64(i)/float64(samples), q.Sub(p))))
	}
	return least
}

// length is that of the path, which must keep its clearance, or +Inf.
func (s scene) length(from, to vec.Vec3, clearance float64) float64 {
	s.t.Helper()
	def := PathDef{From: world.Place{Point: from}, To: world.Place{Point: to}, Clearance: clearance}
	waypoints, err := Path(s.t.Context(), s.World, def)
	if _, none := errors.AsType[NoPath](err); none {
		return math.Inf(1)
	}
	ok(s.t, err)
	if again, _ := Path(s.t.Context(), s.World, def); waypoints[0] != from || waypoints[len(waypoints)-1] != to || !slices.Equal(again, waypoints) {
		s.t.Fatalf("from %v to %v: got %v, and then %v", from, to, waypoints, again)
	}
	for i := 1; i < len(waypoints); i++ {
		if room := s.leastRoom(waypoints[i-1], waypoints[i], 100); room < clearance-1e-10*to.Sub(from).Len() {
			s.t.Fatalf("leg %d of %v has a clearance of %g, not %g", i, waypoints, room, clearance)
		}
	}
	return Length(waypoints)
}

func TestPathRoundASphereIsTwoTangentsAndAnArcAtAnyScaleAndAngle(t *testing.T) {
	for _, scale := range []float64{1e-9, 1, 1e11} {
		for _, along := range []vec.Vec3{vec.XY(1, 0), vec.XY(0, -1), vec.XYZ(0, 0, 1), vec.XYZ(2, -1, 2).Unit()} {
			s := newScene(t, 3, vec.Vec3{})
			s.block(vec.Vec3{}, vec.Vec3{}, 2*scale)
			want := 2 * (4 + 3*math.Asin(0.6))
			if got := s.length(along.Scale(-5*scale), along.Scale(5*scale), scale) / scale; got < want || got > want*legExcess {
				t.Errorf("scale %g, along %v: got %g, want %g", scale, along, got, want)
			}
		}
	}
}

func TestAGapIsOpenExactlyWhenItIsWideEnough(t *testing.T) {
	for name, build := range map[string]func(scene){ // each leaves a gap of 0.6
		"boxes":            func(s scene) { s.block(vec.XY(5, 2), vec.XY(1, 4), 0); s.block(vec.XY(5, 7.3), vec.XY(1, 5.4), 0) },
		"discs":            func(s scene) { s.block(vec.XY(5, 2), vec.Vec3{}, 2.5); s.block(vec.XY(5, 7.6), vec.Vec3{}, 2.5) },
		"disc and wall":    func(s scene) { s.block(vec.XY(5, 7), vec.Vec3{}, 3); s.block(vec.XY(5, 2.6), vec.Vec3{}, 2) },
		"corner to corner": func(s scene) { s.block(vec.XY(4.5, 2), vec.XY(1, 4), 0); s.block(vec.XY(5.86, 7.48), vec.XY(1, 6), 0) },
	} {
		s := newScene(t, 2, vec.XY(10, 10))
		build(s)
		for _, ends := range [][2]vec.Vec3{{vec.XY(0.5, 9), vec.XY(9.5, 9)}, {vec.XY(9.5, 0.5), vec.XY(0.5, 0.5)}, {vec.XY(0.5, 9), vec.XY(9.5, 0.5)}} {
			for clearance, open := range map[float64]bool{0: true, 0.299: true, 0.3: true, 0.300001: false} {
				if got := s.length(ends[0], ends[1], clearance); math.IsInf(got, 1) == open {
					t.Errorf("%s, %v, clearance %g: the length is %g", name, ends, clearance, got)
				}
			}
		}
	}
}

func TestNoPathSlipsBetweenObstaclesThatTouch(t *testing.T) {
	s := newScene(t, 2, vec.XY(10, 10))
	s.block(vec.XY(5, 1), vec.XY(2, 2), 0)
	s.block(vec.XY(5, 3), vec.XY(2, 2), 0)
	s.block(vec.XY(7, 5), vec.XY(2, 2), 0)
	s.block(vec.XY(7, 7), vec.Vec3{}, 1)
	s.block(vec.XY(7, 9), vec.Vec3{}, 1)
	for y := 0.0; y <= 10; y++ {
		if got := s.length(vec.XY(1, y), vec.XY(9, y), 0); !math.IsInf(got, 1) {
			t.Errorf("at y = %g there is a path of length %g", y, got)
		}
	}
}

// TestNoWalkOnALatticeBeatsThePath checks random scenes, with obstacles that overlap and line up.
func TestNoWalkOnALatticeBeatsThePath(t *testing.T) {
	const side, spacing = 41, 0.25
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 24 {
		s, clearance := newScene(t, 2, vec.XY(10, 10)), []float64{0, 0.1, 0.25}[round%3]
		draw := func(most int) float64 { return float64(1+random.IntN(most))/2 + float64(round%2)*random.Float64()/2 }
		for range 7 {
			s.block(vec.XY(draw(18), draw(18)), vec.XY(draw(6), draw(6)), 0)
			s.block(vec.XY(draw(18), draw(18)), vec.Vec3{}, draw(2))
		}
		var lattice graph.Graph[vec.Vec3]
		for i := range side * side {
			p := vec.XY(float64(i%side), float64(i/side)).Scale(spacing)
			for _, move := range []vec.Vec3{{X: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: 2, Y: 1}, {X: 1, Y: 2}, {X: 2, Y: -1}, {X: 1, Y: -2}} {
				// Between samples the room can be less by half their spacing.
				if q, length := p.AddScaled(spacing, move), move.Len()*spacing; s.room(p) > clearance && s.leastRoom(p, q, 3) > clearance+length/6 {
					ok(t, errors.Join(lattice.SetEdge(p, q, length), lattice.SetEdge(q, p, length)))
				}
			}
		}
		for nodes, trips := lattice.Nodes(), 0; trips < 12; trips++ {
			from, to := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
			_, walk := lattice.Path(from, to)
			there, back := s.length(from, to, clearance), s.length(to, from, clearance)
			if there > walk*legExcess || there > back*legExcess || back > there*legExcess {
				t.Fatalf("round %d, %v to %v: the path is %g long, %g back, and the walk %g", round, from, to, there, back, walk)
			}
			if !math.IsInf(walk, 1) && there > to.Sub(from).Len() {
				compared++
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d paths had to arc", compared)
	}
}

func TestPathsInThreeDimensionsKeepTheirClearance(t *testing.T) {
	random, found := rand.New(rand.NewPCG(3, 4)), 0
	point := func() vec.Vec3 { return vec.XYZ(random.Float64(), random.Float64(), random.Float64()).Scale(10) }
	for range 300 {
		s := newScene(t, 3, vec.XYZ(10, 10, 10))
		for range 10 {
			s.block(point(), point().Scale(0.5), 0)
			s.block(point(), vec.Vec3{}, 1.5)
		}
		if from, to := point(), point(); s.room(from) > 0.6 && !math.IsInf(s.length(from, to, 0.2), 1) {
			found++
		}
	}
	if found < 20 {
		t.Errorf("only %d paths were found", found)
	}
}

func BenchmarkPathAmong400Obstacles(b *testing.B) {
	s, random := newScene(b, 2, vec.XY(100, 100)), rand.New(rand.NewPCG(1, 2))
	point := func() vec.Vec3 { return vec.XY(5+90*random.Float64(), 5+90*random.Float64()) }
	for range 200 {
		s.block(point(), vec.XY(3, 2), 0)
		s.block(point(), vec.Vec3{}, 1)
	}
	for b.Loop() {
		_, err := Path(b.Context(), s.World, PathDef{From: world.Place{Point: vec.XY(1, 1)}, To: world.Place{Point: vec.XY(99, 99)}, Clearance: 0.3})
		ok(b, err)
	}
}
