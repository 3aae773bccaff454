package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/plots"
)

// Viewport is what a Layout has chosen for a scene, for a renderer that draws the scene itself.
type Viewport struct {
	// Min and Max are the corners of the region to show.
	Min, Max Vector
	View     View
	Camera   Camera
	// UpAxis is the axis that points up in View3D.
	UpAxis    int
	AxisNames [3]string
	Labelled  bool
	// ArrowTime turns a velocity into its arrow.
	ArrowTime float64
	// VelocityStyle is that of the arrows.
	VelocityStyle Style
	// DotRadius and TrailWidth are in pixels, and Shrink is for Style.Shrunk. All get smaller as the bodies grow in number.
	DotRadius, TrailWidth, Shrink float64
	// Legend is the groups that have one colour each.
	Legend []plots.Swatch
}

// Update is for scenes that are shown as they come. It includes one, fills in its bodies' colours, and returns its viewport,
// with the limits and axis names of a figure's options. The bounds grow to hold all bodies so far, but keep to this scene's walls.
func (s *Layout) Update(scene *Scene, options plots.Options) Viewport {
	s.walls = emptyAABB()
	s.planes = nil
	s.down = Vector{}
	s.include(scene, true)
	for i := range scene.Bodies {
		scene.Bodies[i].Color = s.colorOf(&scene.Bodies[i])
	}
	bounds, arrowTime := s.bounds()
	viewport := Viewport{
		View: s.view(), Camera: s.Camera, UpAxis: s.upAxis(), AxisNames: axisNames(),
		Labelled: s.labelled(), ArrowTime: arrowTime, Legend: s.legend(),
		VelocityStyle: s.velocityStyle(), DotRadius: s.dotRadius(&Body{}), TrailWidth: s.trailWidth(), Shrink: s.shrink(),
	}
	limit := func(axis int, limits plots.Limits, name string) {
		ends := []float64{bounds.low.at(axis), bounds.high.at(axis)}
		for i, end := range [2]float64{limits.Min, limits.Max} {
			if limits != (plots.Limits{}) && !math.IsNaN(end) {
				ends[i] = end
			}
		}
		bounds.set(axis, slices.Min(ends), slices.Max(ends))
		viewport.AxisNames[axis] = cmp.Or(name, viewport.AxisNames[axis])
	}
	across, up := viewport.View.axes()
	limit(across, options.XLim, options.XLabel)
	limit(up, options.YLim, options.YLabel)
	limit(2, s.ZLim, "")
	viewport.Min, viewport.Max = bounds.low, bounds.high
	return viewport
}
