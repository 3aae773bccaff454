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
}

// NewWorld returns a renderer of a world.
func NewWorld(m *world.World, options Options, own WorldOptions) (*Renderer, error) {
	styled, err := options.styledFigure(plots.Options{})
	if err != nil {
		return nil, err
	}
	layout, err := scene.NewLayout(own.Scene)
	if err != nil {
		return nil, err
	}
	a := &worldAdapter{WorldOptions: own, world: m, layout: layout, axes: styled.Options}
	return &Renderer{model: m.Core(), adapter: a, options: options, title: styled.Title, seconds: true}, nil
}

type worldAdapter struct {
	WorldOptions
	world     *world.World
	layout    *scene.Layout
	axes      plots.Options // the script's limits, for the page
	lastFrame int
}

func (a *worldAdapter) snapshot() (any, error) {
	sc, err := sceneOf(a.world, a.layout.Arrows, a.Headings)
	a.layout.Include(&sc)
	return &sc, err
}

func (a *worldAdapter) figure(snapshot any) (*plots.Figure, error) {
	return a.layout.Figure(snapshot.(*scene.Scene)), nil
}

func (a *worldAdapter) frame(mode frameMode) (web.Frame, error) {
	// After a reset, the view need no longer hold a body that had flown away.
	if a.world.Core().Frames() < a.lastFrame {
		layout, err := scene.NewLayout(a.Scene)
		if err != nil {
			return web.Frame{}, err
		}
		a.layout = layout
	}
	a.lastFrame = a.world.Core().Frames()
	sc, err := sceneOf(a.world, a.layout.Arrows, a.Headings)
	viewport := a.layout.Update(&sc, a.axes)
	shown := &web.World{Scene: sc, Viewport: viewport}
	if mode != liveFrame {
		shown.TrailSpans = xslices.Map(a.world.Bodies(), func(b *world.Body) float32 { return float32(b.Traits().Trail) })
	}
	if mode == laterReplayFrame {
		for i := range sc.Bodies {
			sc.Bodies[i].Trail = nil
		}
	}
	return web.Frame{World: shown}, err
}
