package picture

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

func TestTrailsAndLinksBreakAtSeams(t *testing.T) {
	m, def := world.New(), world.DefaultBody()
	def.Pos, def.Vel = vec.XY(0.55, 0.5), vec.XY(1, 0)
	def.Trail = math.Inf(1)
	err := m.SetBounds(world.Bounds{Max: vec.XY(1, 1), Mode: world.Wrap})
	b, errBody := m.AddBody(def)
	_, errSpring := m.AddForce(world.Spring{Ends: world.Ends{A: b, Point: vec.XY(0.1, 0.5)}})
	if err := errors.Join(err, errBody, errSpring, m.Run(t.Context(), 2.35)); err != nil {
		t.Fatal(err)
	}
	sc, err := sceneOf(m, &shapeCache{}, false, false)
	if err != nil || len(sc.Bodies[0].Trail) != 3 || len(sc.Primitives) != 3 || math.Abs(sc.Primitives[0].Points[1].X-1.1) > 1e-9 {
		t.Fatalf("%d pieces of trail, primitives %v, error %v", len(sc.Bodies[0].Trail), sc.Primitives, err)
	}
	for _, piece := range sc.Bodies[0].Trail {
		if !slices.IsSortedFunc(piece, func(a, b scene.Vector) int { return int(math.Round(1e6 * (a.X - b.X))) }) {
			t.Errorf("a piece jumps back: %v", piece)
		}
	}
}

func TestAJointHasAPinAndArmsOnlyOutsideItsBodies(t *testing.T) {
	m, def := world.New(), world.DefaultBody()
	def.Radius = 1
	near, errNear := m.AddBody(def)
	def.Pos = vec.XY(4, 0)
	far, errFar := m.AddBody(def)
	joint := world.Joint{Ends: world.Ends{A: near, B: far}, Kind: world.Hinge}
	errAnchor := joint.Anchor(vec.XY(1, 0), vec.XYZ(0, 0, 1))
	_, errJoint := m.AddForce(joint)
	sc, err := sceneOf(m, &shapeCache{}, false, false)
	if err := errors.Join(errNear, errFar, errAnchor, errJoint, err); err != nil {
		t.Fatal(err)
	}
	pin := scene.Vector{X: 1}
	var want scene.Scene
	want.AddRod(scene.Vector{X: 4}, pin)
	want.AddPin(pin)
	if !reflect.DeepEqual(sc.Primitives, want.Primitives) {
		t.Errorf("got %v, want %v", sc.Primitives, want.Primitives)
	}
}

func TestLikeBodiesShareOneGeometry(t *testing.T) {
	m := world.New()
	if err := m.SetDims(2); err != nil {
		t.Fatal(err)
	}
	for i := range 20 {
		def := world.DefaultBody()
		def.Pos = vec.XY(3*float64(i), 0)
		def.Polygon = &[]vec.Vec3{{}, {X: 2}, {X: 2, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 2}, {Y: 2}}
		if _, err := m.AddBody(def); err != nil {
			t.Fatal(err)
		}
	}
	renderer, err := NewWorld(m, plainOptions(), WorldOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		mode frameMode
		want int
	}{{firstReplayFrame, 1}, {laterReplayFrame, 0}, {liveFrame, 1}} {
		frame, errFrame := renderer.frame(1, c.mode)
		encoded, err := frame.Encode()
		if got := bytes.Count(encoded, []byte(`"vertices"`)); got != c.want || errors.Join(errFrame, err) != nil {
			t.Errorf("mode %d has %d lists of vertices, want %d; errors %v, %v", c.mode, got, c.want, errFrame, err)
		}
	}
}

func plainOptions() Options { return Options{Style: func(*plots.Figure) error { return nil }} }

func TestEachReplayIsSentTheGeometriesThatAppearInIt(t *testing.T) {
	m, def := world.New(), world.DefaultBody()
	def.Polygon = &[]vec.Vec3{{}, {X: 2}, {Y: 2}}
	renderer, err := NewWorld(m, plainOptions(), WorldOptions{})
	if err := errors.Join(err, m.SetDims(2)); err != nil {
		t.Fatal(err)
	}
	for replay := range 2 {
		clip := NewClip(renderer, Plan{Interval: 1, Rate: 1})
		errEmpty := clip.take()
		b, errBody := m.AddBody(def)
		if err := errors.Join(errEmpty, errBody, clip.take()); err != nil {
			t.Fatal(err)
		}
		b.Remove()
		if !bytes.Contains(clip.frames[1].encoded, []byte(`"vertices"`)) {
			t.Errorf("replay %d lacks the polygon's vertices", replay+1)
		}
	}
}

// uniformField is the hooks of a script that draws one.
type uniformField struct{ Hooks }

func (uniformField) Draws() bool { return true }

func (uniformField) Draw(c *scene.Canvas) error {
	return c.Field(func(scene.Vector) (scene.Vector, error) { return scene.Vector{X: 1}, nil }, scene.FieldOptions{}, scene.Brush{})
}

func TestAFieldDoesNotDisplaceTheCellsUnderAWorld(t *testing.T) {
	cells, err := grid.NewField(grid.Shape{Width: 3, Height: 2})
	if err != nil {
		t.Fatal(err)
	}
	attached := AttachedCells{Grid: cells.Grid, Region: agent.Region{Max: vec.XY(3, 2)}}
	attached.Palette = func() (plots.Palette, bool) { return plots.Palette{}, false }
	options := plainOptions()
	options.Hooks = uniformField{}
	renderer, err := NewWorld(world.New(), options, WorldOptions{Cells: func() []AttachedCells { return []AttachedCells{attached} }})
	if err != nil {
		t.Fatal(err)
	}
	frame, err := renderer.adapter.frame(liveFrame)
	if err != nil || len(frame.World.Scene.Primitives) < 2 {
		t.Fatalf("got %v, error %v", frame.World.Scene.Primitives, err)
	}
	for i, p := range frame.World.Scene.Primitives {
		if (p.Kind == scene.Image) != (p.Image != nil) {
			t.Errorf("primitive %d is of the kind %s, and has an image: %t", i, p.Kind, p.Image != nil)
		}
	}
}
