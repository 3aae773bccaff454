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
	layout    *Layout
	bounds    aabb
	arrowTime float64
	// Without perspective, the scene's xAxis runs across the picture and its yAxis up.
	perspective  bool
	xAxis, yAxis int
}

// Extend reports the bounds to the axes, with margins except at walls.
func (p *layer) Extend(e *coord.Extent) {
	for axis, r := range map[int]*coord.Range{p.xAxis: &e.X, p.yAxis: &e.Y} {
		low, high := p.bounds.low.at(axis), p.bounds.high.at(axis)
		r.Include(low)
		r.Include(high)
		_, floored := p.layout.floor(axis)
		switch margin := coord.Padding * p.bounds.size().maxAbs(); {
		case p.perspective:
			e.Perspective = p
		case p.layout.walled(axis):
			r.IncludeSticky(low)
			r.IncludeSticky(high)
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
	l := &layer{Scene: scene, layout: &layout, perspective: s.view() == View3D}
	l.bounds, l.arrowTime = s.bounds()
	l.xAxis, l.yAxis = s.view().axes()
	names := axisNames()
	f := plots.New(plots.Options{XLabel: names[l.xAxis], YLabel: names[l.yAxis], Equal: true, Legend: plots.LegendAbove})
	f.AddBackdrop(l)
	for _, key := range s.legend() {
		f.AddLegendKey(key.Name, key.Color)
	}
	return f
}
