package scene

import (
	"image"
	"image/color"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/theme"
)

var pureRed, pureBlue = theme.RGB(0xff0000), theme.RGB(0x0000ff)

func newTestLayout(t testing.TB, options Options, scenes ...*Scene) *Layout {
	t.Helper()
	layout, err := NewLayout(options)
	if err != nil {
		t.Fatal(err)
	}
	for _, scene := range scenes {
		layout.Include(scene)
	}
	return layout
}

func pictureOf(t testing.TB, f *plots.Figure) *image.RGBA {
	t.Helper()
	picture, _, err := f.Image()
	if err != nil {
		t.Fatal(err)
	}
	return picture.(*image.RGBA)
}

// redness returns how many pixels are a shade of red, and the rectangle that holds them.
func redness(picture *image.RGBA) (count int, bounds image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if c := picture.RGBAAt(x, y); int(c.R)-int(max(c.G, c.B)) > 0x50 {
				count, bounds = count+1, bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, bounds
}

func redIn(t *testing.T, options Options, scene Scene) (int, image.Rectangle) {
	t.Helper()
	return redness(pictureOf(t, newTestLayout(t, options, &scene).Figure(&scene)))
}

func TestViewFollowsTheScene(t *testing.T) {
	two := func(v Vector) []Body { return []Body{{}, {Center: v}} }
	for name, c := range map[string]struct {
		scene Scene
		want  View
	}{
		"empty":          {Scene{}, ViewXY},
		"round-off in z": {Scene{Bodies: two(Vector{1, 1, 1e-15})}, ViewXY},
		"a sphere":       {Scene{Bodies: []Body{{Shape: Sphere, Radius: 1, Center: Vector{Z: 5}}}}, ViewXY},
		"level":          {Scene{Bodies: two(Vector{1, 0, 1})}, ViewXZ},
		"on a floor":     {Scene{Bodies: two(Vector{1, 0, 1}), Planes: []Plane{{Normal: Vector{Y: 1}}}}, View3D},
		"atoms":          {Scene{Bodies: two(Vector{1e-10, 1e-10, 1e-10})}, View3D},
		"turned about z": {Scene{Bodies: []Body{{Shape: Box, Size: Vector{1, 1, 1},
			Axes: [3]Vector{{0.6, 0.8, 0}, {-0.8, 0.6, 0}, {Z: 1}}}}}, ViewXY},
		"turned about x": {Scene{Bodies: []Body{{Shape: Box, Size: Vector{1, 1, 1},
			Axes: [3]Vector{{X: 1}, {0, 0.6, 0.8}, {0, -0.8, 0.6}}}}}, View3D},
		"in a room": {Scene{Bodies: two(Vector{1, 1, 0}), Max: Vector{2, 2, 2}}, View3D},
	} {
		if got := newTestLayout(t, Options{}, &c.scene).view(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestShapesHaveTheirProportions(t *testing.T) {
	quarterTurn := [3]Vector{{Y: 1}, {X: -1}, {Z: 1}}
	for name, c := range map[string]struct {
		body   Body
		aspect float64
	}{
		"sphere":        {Body{Shape: Sphere, Radius: 1}, 1},
		"dented sphere": {Body{Shape: Sphere, Radius: 1, Dent: Vector{X: 0.3}}, 0.7},
		"box":           {Body{Shape: Box, Size: Vector{2, 1, 1}}, 2},
		"turned box":    {Body{Shape: Box, Size: Vector{2, 1, 1}, Axes: quarterTurn}, 0.5},
		"capsule":       {Body{Shape: Capsule, Radius: 1, Size: Vector{Y: 2}}, 0.5},
		"cylinder":      {Body{Shape: Cylinder, Size: Vector{2, 1, 2}}, 2},
		"plate":         {Body{Shape: Plate, Size: Vector{4, 2, 0}, Geometry: &Geometry{Vertices: []Vector{{-1, -1, 0}, {2, 0, 0}, {-1, 1, 0}}}}, 1.5},
		"compound": {Body{Shape: Compound, Size: Vector{4, 2, 2}, Axes: quarterTurn, Geometry: &Geometry{Parts: []Body{
			{Shape: Sphere, Radius: 1, Center: Vector{X: -1}}, {Shape: Box, Size: Vector{2, 1, 1}, Center: Vector{X: 1}},
		}}}, 0.5},
		"turned capsule": {Body{Shape: Capsule, Radius: 1, Size: Vector{Y: 2}, Axes: quarterTurn}, 2},
	} {
		c.body.Color = pureRed
		_, bounds := redIn(t, Options{}, Scene{Bodies: []Body{c.body}})
		if got := float64(bounds.Dx()) / float64(bounds.Dy()); !(math.Abs(got/c.aspect-1) < 0.04) {
			t.Errorf("%s covers %v; want an aspect of %g", name, bounds, c.aspect)
		}
	}
}

func TestASphereShowsItsTurn(t *testing.T) {
	spoke := func(axes [3]Vector) (right, above color.RGBA) {
		scene := Scene{Bodies: []Body{{Shape: Sphere, Radius: 1, Axes: axes, Color: pureRed}}}
		picture := pictureOf(t, newTestLayout(t, Options{}, &scene).Figure(&scene))
		_, b := redness(picture)
		middle := b.Min.Add(b.Max).Div(2)
		return picture.RGBAAt(middle.X+b.Dx()/4, middle.Y), picture.RGBAAt(middle.X, middle.Y-b.Dy()/4)
	}
	right, above := spoke([3]Vector{{X: 1}, {Y: 1}, {Z: 1}})
	turnedRight, turnedAbove := spoke([3]Vector{{Y: 1}, {X: -1}, {Z: 1}})
	if right.R >= turnedRight.R || turnedAbove.R >= above.R {
		t.Errorf("the dark spoke did not turn: %v %v, then %v %v", right, above, turnedRight, turnedAbove)
	}
}

func TestNearThingsHideFarOnes(t *testing.T) {
	front := Options{Camera: Camera{From: Vector{Z: 1}}}
	small := Body{Shape: Sphere, Radius: 0.3, Color: pureRed, Center: Vector{Z: -3}}
	scene := Scene{Bodies: []Body{{Shape: Sphere, Radius: 1, Color: pureBlue}, small}}
	if count, _ := redIn(t, front, scene); count > 0 {
		t.Error("a sphere shows through the one before it")
	}
	if count, _ := redIn(t, Options{Camera: Camera{From: Vector{Z: -1}}}, scene); count == 0 {
		t.Error("from behind, the nearer sphere is hidden")
	}
	for _, shape := range []Shape{Box, Cylinder} {
		table := Body{Shape: shape, Size: Vector{10, 1, 10}, Fixed: true}
		small.Center = Vector{-2, 0.8, -2}
		_, onTop := redIn(t, Options{}, Scene{Bodies: []Body{small, table}})
		if onTop.Dy() < onTop.Dx()-2 || onTop.Empty() {
			t.Errorf("a table hides the ball on its far half: %v", onTop)
		}
		small.Center = Vector{1, -0.8, 1}
		if count, _ := redIn(t, Options{}, Scene{Bodies: []Body{small, table}}); count > 0 {
			t.Error("a ball shows through the table above it")
		}
	}
}

func TestTheBackOfATowerHidesNoneOfItsFront(t *testing.T) {
	var tower, open Scene
	for storey := range 20 {
		for _, side := range []float64{-1, 1} {
			block := Body{Shape: Box, Size: Vector{10, 1, 3}, Center: Vector{0, float64(storey), 3.5 * side}, Color: pureBlue}
			if storey%2 == 1 {
				block.Size, block.Center = Vector{3, 1, 10}, Vector{3.5 * side, float64(storey), 0}
			} else if side > 0 {
				block.Color = pureRed
			}
			tower.Bodies = append(tower.Bodies, block)
			if block.Center.Z >= 0 {
				open.Bodies = append(open.Bodies, block)
			}
		}
	}
	layout := newTestLayout(t, Options{}, &tower)
	got, _ := redness(pictureOf(t, layout.Figure(&tower)))
	want, _ := redness(pictureOf(t, layout.Figure(&open)))
	if !(math.Abs(float64(got)/float64(want)-1) < 0.01) {
		t.Errorf("%d pixels of the front show, but %d with the back taken away", got, want)
	}
}

func TestAPinShowsOverItsBody(t *testing.T) {
	scene := Scene{Bodies: []Body{{Shape: Box, Size: Vector{1, 1, 1}, Color: pureRed}}}
	plain, _ := redIn(t, Options{}, scene)
	scene.AddPin(Vector{X: 0.2})
	if pinned, _ := redIn(t, Options{}, scene); plain-pinned < 20 {
		t.Errorf("it covers %d pixels", plain-pinned)
	}
}

func TestOneFrameHoldsEveryScene(t *testing.T) {
	for _, scale := range []float64{1e-15, 1, 1e21} {
		for _, depth := range []float64{0, 1} {
			var scenes []*Scene
			for _, at := range []Vector{{}, {100, -30, 40 * depth}} {
				scenes = append(scenes, &Scene{Bodies: []Body{
					{Shape: Sphere, Radius: 1e-6 * scale, Center: at.scale(scale), Color: pureBlue},
					{Center: Vector{X: 50 * scale}, Color: pureRed},
				}})
			}
			layout := newTestLayout(t, Options{}, scenes...)
			_, first := redness(pictureOf(t, layout.Figure(scenes[0])))
			_, second := redness(pictureOf(t, layout.Figure(scenes[1])))
			scenes[1].Bodies = []Body{{Shape: Sphere, Radius: 1e-6 * scale, Center: scenes[1].Bodies[0].Center, Color: pureRed}}
			if speck, _ := redness(pictureOf(t, layout.Figure(scenes[1]))); first != second || first.Empty() || speck < 20 {
				t.Errorf("scale %g, depth %g: a still body is at %v and then %v; the farthest has %d pixels", scale, depth, first, second, speck)
			}
		}
	}
}

func TestABodyShowsOnBothSidesOfASeam(t *testing.T) {
	scene := Scene{Max: Vector{10, 10, 0}, Wraps: true, Bodies: []Body{{Shape: Sphere, Radius: 1, Center: Vector{5, 5, 0}, Color: pureRed}}}
	whole, _ := redIn(t, Options{}, scene)
	scene.Bodies[0].Center = Vector{0.2, 9.7, 0}
	if parts, bounds := redIn(t, Options{}, scene); math.Abs(float64(parts)/float64(whole)-1) > 0.06 || bounds.Dx() < 400 ||
		bounds.Dy() < 400 {
		t.Errorf("%d pixels in %v; want about %d, in four corners", parts, bounds, whole)
	}
}

func TestASlackRopeKeepsItsLength(t *testing.T) {
	for _, to := range []Vector{{X: 1}, {X: 2.9}, {Y: -1}, {}} {
		scene := Scene{Down: Vector{Y: -9.8}}
		scene.AddRope(Vector{}, to, 3)
		path := scene.Primitives[0].Points
		length := 0.0
		for i := 1; i < len(path); i++ {
			length += path[i].sub(path[i-1]).length()
		}
		if math.Abs(length-3) > 1e-3 || path[len(path)/2].Y >= to.Y/2 {
			t.Errorf("to %v it is %g long, with its middle at %v", to, length, path[len(path)/2])
		}
	}
}

func TestColoursStayWithTheirBodies(t *testing.T) {
	bodies := []Body{{ID: 1, Group: "a"}, {ID: 2, Group: "b"}, {ID: 3, Group: "a"}, {ID: 4}, {ID: 5}}
	layout := newTestLayout(t, Options{}, &Scene{Bodies: bodies}, &Scene{Bodies: bodies[3:]})
	for i, slot := range []int{1, 2, 1, 3, 4} {
		if got := layout.colorOf(&bodies[i]); got != plots.SlotColor(slot) {
			t.Errorf("body %d is %v; want slot %d", i+1, got, slot)
		}
	}
}

func randomScene(random *rand.Rand) (Scene, Options) {
	scale := []float64{1e-200, 1e-10, 1, 1, 1e12, 1e200}[random.IntN(6)]
	number := func() float64 {
		if random.IntN(4) == 0 {
			return []float64{0, 0, 0, scale, 1e-9 * scale, 1e9 * scale}[random.IntN(6)]
		}
		return random.NormFloat64() * scale
	}
	vector := func() Vector { return Vector{number(), number(), number()} }
	positive := func() float64 { return math.Abs(number()) }
	scene := Scene{Down: vector(), Wraps: random.IntN(2) == 0}
	scene.AddTarget(vector())
	scene.AddTarget(Vector{X: math.NaN()})
	if random.IntN(2) == 0 {
		scene.Max = Vector{positive(), positive(), positive()}
	}
	for i := range random.IntN(6) {
		scene.Bodies = append(scene.Bodies, Body{
			Shape: Shape(i) % ShapeCount, Center: vector(), Radius: positive(), Size: Vector{positive(), positive(), positive()}, Name: "b",
			Velocity: vector(), Heading: vector(), Mass: positive(), Hollow: random.IntN(4) == 0, Trail: [][]Vector{{vector(), vector()}, {}},
		})
		scene.AddSpring(vector(), vector(), positive())
		scene.AddRope(vector(), vector(), positive())
		scene.AddAnchor(vector())
		scene.Forces = append(scene.Forces, Force{Body: i, Name: "f", At: scene.Bodies[i].Center, Vector: vector()})
		kind := []Kind{Line, Arrow, Polygon, Marker, Text}[i]
		scene.Add(kind, Style{Color: pureRed, Width: 2, Size: 9, Overlay: random.IntN(2) == 0}, vector(), vector(), vector())
		scene.Planes = append(scene.Planes[:0], Plane{vector(), vector().Unit()})
	}
	return scene, Options{View: Views()[min(random.IntN(6), 3)], Arrows: true,
		Camera: Camera{From: vector(), Zoom: float64(random.IntN(3) * 20)}}
}

func TestAnySceneIsDrawnOnEverySurface(t *testing.T) {
	notFinite := regexp.MustCompile(`<path d="[^"]*(NaN|Inf)`)
	for seed := range uint64(60) {
		scene, options := randomScene(rand.New(rand.NewPCG(seed, 1)))
		f := newTestLayout(t, options, &scene).Figure(&scene)
		f.Width, f.Height, f.XLog = 300, 200, seed%7 == 0
		if seed%3 == 0 {
			f.YLim = plots.Limits{Min: 2, Max: 1}
		}
		for _, format := range []plots.Format{plots.PNG, plots.SVG} {
			var file strings.Builder
			if _, err := f.Encode(&file, format); err != nil || format == plots.SVG && notFinite.MatchString(file.String()) {
				t.Errorf("seed %d as %s: error %v, or a number that is not finite", seed, format, err)
			}
		}
		if err := f.Show(io.Discard, plots.Terminal{}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func BenchmarkScene(b *testing.B) {
	random, scene := rand.New(rand.NewPCG(1, 1)), Scene{Max: Vector{1, 1, 1}}
	for range 10000 {
		scene.Bodies = append(scene.Bodies,
			Body{Shape: Sphere, Radius: 0.005, Center: Vector{random.Float64(), random.Float64(), random.Float64()}})
	}
	layout := newTestLayout(b, Options{}, &scene)
	for b.Loop() {
		pictureOf(b, layout.Figure(&scene))
	}
}
