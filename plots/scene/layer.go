package scene

import (
	"maps"
	"slices"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
)

// layer is a scene as a figure's backdrop.
type layer struct {
	*Scene
	layout     *Layout
	bounds     aabb
	arrowTime  float64
	forceScale ForceScale
	// Without perspective, the scene's xAxis runs across the picture and its yAxis up.
	perspective  bool
	xAxis, yAxis int
}

// Extend reports the bounds to the axes, with margins except at walls and at the edges of a field.
func (p *layer) Extend(e *coord.Extent) {
	for axis, r := range map[int]*coord.Range{p.xAxis: &e.X, p.yAxis: &e.Y} {
		low, high := p.bounds.low.at(axis), p.bounds.high.at(axis)
		r.Limits = p.layout.fromFocus(p.Scene, axis, r.Limits)
		r.Include(low)
		r.Include(high)
		_, floored := p.layout.floor(axis)
		switch margin := coord.Padding * p.bounds.size().maxAbs(); {
		case p.perspective:
			e.Perspective = p
		case p.layout.Follow:
			e.Scrolls = true
		case p.layout.walled(axis), low == p.layout.corners.low.at(axis) && high == p.layout.corners.high.at(axis):
			r.IncludeSticky(low, high)
		case floored:
			r.IncludeSticky(low - 0.7*margin - p.layout.fastest*(p.arrowTime-p.layout.ArrowTime))
			r.Include(high + margin/2)
		default:
			// The axis pads itself in proportion to its range, which may be none.
			r.Include(low - margin/4)
			r.Include(high + margin/4)
		}
	}
	for i := range p.Bodies {
		e.Omitted[coord.Classify(p.Bodies[i].Center.maxAbs(), false)]++
	}
}

// Figure draws a scene, which must not be changed afterwards. In View3D, lines, points and text that are
// added to the figure lie in the plane z = 0.
func (s *Layout) Figure(scene *Scene) *plots.Figure {
	layout := *s
	layout.groups = slices.Clone(s.groups)
	layout.ranks = maps.Clone(s.ranks)
	layout.planes = slices.Clone(s.planes)
	layout.ZLim = s.fromFocus(scene, 2, s.ZLim)
	if s.scenes < 2 {
		layout.labelPlaces = nil // A still must not depend on how it was drawn before.
	}
	l := &layer{Scene: scene, layout: &layout, perspective: s.view() == View3D}
	l.bounds, l.arrowTime = s.bounds(scene)
	l.forceScale = s.holdForces(&l.bounds)
	l.xAxis, l.yAxis = s.view().axes()
	names := axisNames()
	f := plots.New(plots.Options{XLabel: names[l.xAxis], YLabel: names[l.yAxis], Equal: true, Legend: plots.LegendAbove})
	f.AddBackdrop(l)
	for _, key := range s.legend() {
		f.AddLegendKey(key.Name, key.Color)
	}
	return f
}

// overlay is a scene's primitives on axes that other layers choose.
type overlay struct{ *layer }

func (overlay) Extend(*coord.Extent) {}

// AddTo draws the scene's primitives on a figure, over its cells and under its lines. The axes are not widened.
func (s *Scene) AddTo(f *plots.Figure) {
	primitives := &Scene{Primitives: s.Primitives, FullStrengths: s.FullStrengths}
	f.AddBackdrop(overlay{&layer{Scene: primitives, layout: &Layout{}, yAxis: 1}})
}
