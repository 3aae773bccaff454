package picture

import (
	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

// WorldOptions say how a world is drawn.
type WorldOptions struct {
	Scene scene.Options
	// Headings gives each moving body an arrowhead.
	Headings bool
	// Follow, if not nil, is the body that the view moves with. Once it is removed the view stays where it was.
	Follow *world.Body
	// Cells, if not nil, lists the grids and fields that now lie under the world, the lowest first.
	Cells func() []AttachedCells
}

// NewWorld returns a renderer of a world.
func NewWorld(m *world.World, options Options, own WorldOptions) (*Renderer, error) {
	styled, err := options.styledFigure(plots.Options{})
	if err != nil {
		return nil, err
	}
	own.Scene.Follow = own.Follow != nil
	layout, err := scene.NewLayout(own.Scene)
	if err != nil {
		return nil, err
	}
	a := &worldAdapter{WorldOptions: own, world: m, layout: layout, axes: styled.Options, options: options, canvas: scene.NewCanvas(scene.Solid)}
	return &Renderer{model: m.Core(), adapter: a, options: options, title: styled.Title, seconds: true}, nil
}

type worldAdapter struct {
	WorldOptions
	world   *world.World
	layout  *scene.Layout
	axes    plots.Options // the script's limits, for the page
	options Options
	canvas  *scene.Canvas
	focus   scene.Vector
	shapes  shapeCache
	layers  cellLayers
	cells   []cellSnapshot // of the last scene
}

// scene is the present state, with the script's drawing.
func (a *worldAdapter) scene() (scene.Scene, error) {
	sc, err := sceneOf(a.world, &a.shapes, a.layout.Arrows, a.Headings)
	if err == nil && a.Scene.Forces {
		err = addFreeBodyDiagrams(&sc, a.world)
	}
	if err != nil {
		return sc, err
	}
	if a.Cells != nil {
		a.cells = a.layers.add(&sc, a.Cells(), maxFrameSide)
	}
	if a.Follow != nil && a.Follow.Alive() {
		a.focus = scene.Vector(a.Follow.Pos())
	}
	sc.Focus = a.focus
	err = a.options.draw(a.canvas, &sc, func() [3]plots.Limits { return a.layout.Limits(&sc, a.axes) })
	return sc, err
}

// worldSnapshot keeps each geometry once, apart from the bodies. encoding/gob would copy it for each body that points to it.
type worldSnapshot struct {
	Scene      scene.Scene
	Geometries map[int]*scene.Geometry
	// GeometryIDs is by the index of the body.
	GeometryIDs map[int]int
	Cells       []cellSnapshot
}

func (a *worldAdapter) snapshot() (any, error) {
	sc, err := a.scene()
	a.layout.Include(&sc)
	now := &worldSnapshot{sc, map[int]*scene.Geometry{}, map[int]int{}, a.cells}
	for i := range sc.Bodies {
		if geometry := sc.Bodies[i].Geometry; geometry != nil {
			now.Geometries[geometry.ID] = geometry
			now.GeometryIDs[i] = geometry.ID
			sc.Bodies[i].Geometry = nil
		}
	}
	return now, err
}

func (a *worldAdapter) figure(snapshot any) (*plots.Figure, error) {
	now := snapshot.(*worldSnapshot)
	sc := &now.Scene
	for i, id := range now.GeometryIDs {
		sc.Bodies[i].Geometry = now.Geometries[id]
	}
	a.canvas.Rescale(sc)
	shadings, err := a.layers.paint(sc, now.Cells)
	f := a.layout.Figure(sc)
	for _, shading := range shadings {
		f.AddKey(shading)
	}
	return f, err
}

func (a *worldAdapter) restart() {
	a.layout, _ = scene.NewLayout(a.Scene) // It has taken these options before.
	a.layers = cellLayers{}
	a.shapes = shapeCache{} // A new replay has none of the geometries that an earlier one was sent.
	a.canvas = scene.NewCanvas(scene.Solid)
}

func (a *worldAdapter) frame(mode frameMode) (web.Frame, error) {
	sent := a.shapes.lastID
	sc, err := a.scene()
	viewport := a.layout.Update(&sc, a.axes)
	var shadings []*plots.Shading
	if err == nil {
		shadings, err = a.layers.paint(&sc, a.cells)
		for _, shading := range shadings {
			viewport.Legend = append(viewport.Legend, pageKeys(shading)...)
		}
	}
	shown := &web.World{Scene: sc, Viewport: viewport}
	if mode != liveFrame {
		shown.Shadings = shadings
		shown.TrailSpans = xslices.Map(a.world.Bodies(), func(b *world.Body) float32 { return float32(b.Traits().Trail) })
	}
	if mode == laterReplayFrame {
		shown.SentGeometries = sent
		for i := range sc.Bodies {
			sc.Bodies[i].Trail = nil
		}
	}
	return web.Frame{World: shown}, err
}
