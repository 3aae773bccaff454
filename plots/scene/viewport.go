package scene

import (
	"cmp"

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
	// Follow says that the region moves with the scene's Focus.
	Follow bool
	// ArrowTime turns a velocity into its arrow.
	ArrowTime float64
	// VelocityStyle is that of the arrows.
	VelocityStyle Style
	Forces        ForceScale
	// DotRadius and TrailWidth are in pixels, and Shrink is for Style.Shrunk. All get smaller as the bodies grow in number.
	DotRadius, TrailWidth, Shrink float64
	// Legend is the groups that have one colour each, and the forces that have no labels.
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
	bounds, arrowTime := s.bounds(scene)
	forces := s.holdForces(&bounds)
	viewport := Viewport{
		View: s.view(), Camera: s.Camera, UpAxis: s.upAxis(), AxisNames: axisNames(),
		Labelled: s.labelled(), Follow: s.Follow, ArrowTime: arrowTime, Legend: s.legend(),
		VelocityStyle: s.velocityStyle(), DotRadius: s.usualDotRadius(), TrailWidth: s.trailWidth(), Shrink: s.shrink(),
	}
	limit := func(axis int, limits plots.Limits, name string) {
		ends := finiteOr(s.fromFocus(scene, axis, limits), [2]float64{bounds.low.at(axis), bounds.high.at(axis)})
		bounds.set(axis, min(ends[0], ends[1]), max(ends[0], ends[1]))
		viewport.AxisNames[axis] = cmp.Or(name, viewport.AxisNames[axis])
	}
	across, up := viewport.View.axes()
	limit(across, options.XLim, options.XLabel)
	limit(up, options.YLim, options.YLabel)
	limit(2, s.ZLim, "")
	viewport.Forces = s.forces.fitted(forces, bounds.size().maxAbs())
	viewport.Min, viewport.Max = bounds.low, bounds.high
	return viewport
}
