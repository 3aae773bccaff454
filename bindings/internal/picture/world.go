package picture

import (
	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/web"
)

// WorldOptions say how a world is drawn.
type WorldOptions struct {
	Staging plots.Staging
	// Headings gives each moving body an arrowhead.
	Headings bool
}

// NewWorld returns a renderer of a world.
func NewWorld(m *world.World, options Options, own WorldOptions) (*Renderer, error) {
	styled, err := options.styledFigure(plots.Options{})
	if err != nil {
		return nil, err
	}
	stage, err := plots.NewStage(own.Staging)
	if err != nil {
		return nil, err
	}
	a := &worldAdapter{WorldOptions: own, world: m, stage: stage, axes: styled.Options}
	return &Renderer{model: m.Core(), adapter: a, options: options, title: styled.Title, seconds: true}, nil
}

type worldAdapter struct {
	WorldOptions
	world     *world.World
	stage     *plots.Stage
	axes      plots.Options // the script's limits, for the page
	lastFrame int
}

func (a *worldAdapter) snapshot() (any, error) {
	scene, err := sceneOf(a.world, a.stage.Arrows, a.Headings)
	a.stage.Include(&scene)
	return &scene, err
}

func (a *worldAdapter) figure(snapshot any) (*plots.Figure, error) {
	return a.stage.Figure(snapshot.(*plots.Scene)), nil
}

func (a *worldAdapter) frame(mode frameMode) (web.Frame, error) {
	// After a reset, the view need no longer hold a body that had flown away.
	if a.world.Core().Frames() < a.lastFrame {
		stage, err := plots.NewStage(a.Staging)
		if err != nil {
			return web.Frame{}, err
		}
		a.stage = stage
	}
	a.lastFrame = a.world.Core().Frames()
	scene, err := sceneOf(a.world, a.stage.Arrows, a.Headings)
	setting := a.stage.Follow(&scene, a.axes)
	shown := &web.World{Scene: scene, Setting: setting}
	if mode != liveFrame {
		shown.TrailSpans = xslices.Map(a.world.Bodies(), func(b *world.Body) float32 { return float32(b.Traits().Trail) })
	}
	if mode == laterReplayFrame {
		for i := range scene.Bodies {
			scene.Bodies[i].Trail = nil
		}
	}
	return web.Frame{World: shown}, err
}
