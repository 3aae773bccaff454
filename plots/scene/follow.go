package scene

import (
	"cmp"

	"github.com/simsh/simsh/plots"
)

// This file frames a view that moves with a scene's Focus. Its size is the same in every picture.

// includeAroundFocus widens the view to hold the bodies that move, and the arrows that start on the one followed.
func (s *Layout) includeAroundFocus(scene *Scene) {
	hold := func(v, margin Vector) {
		if offset := v.sub(scene.Focus); offset.drawable() {
			s.reach = max(s.reach, offset.abs().add(margin).maxAbs())
		}
	}
	own := 0.0
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		if body.Center == scene.Focus {
			own = max(own, body.halfExtents().length())
		} else if body.Fixed {
			continue
		}
		hold(body.Center, body.halfExtents())
		hold(body.Center.add(body.Velocity.scale(s.ArrowTime)), Vector{})
	}
	for _, p := range scene.Primitives {
		if p.Kind == Arrow && p.Style.Field == 0 && p.Points[0].Distance(scene.Focus) <= own {
			hold(p.Points[len(p.Points)-1], Vector{})
		}
	}
}

// followedBounds is a cube about the focus. A lone dot has no size, so its view is a share of its whole motion.
func (s *Layout) followedBounds(focus Vector) (bounds aabb, arrowTime float64) {
	const minWidths, shareOfMotion = 4, 0.25
	half := max(s.reach, minWidths*s.widest)
	if half == 0 && !s.contents.empty() {
		half = shareOfMotion * s.contents.size().maxAbs()
	}
	half = cmp.Or(half, 1)
	arrowTime = s.ArrowTime
	if arrowTime == 0 && s.fastest > 0 {
		arrowTime = 2 * arrowShare * half / s.fastest
		half = max(half, s.reach+arrowTime*s.fastest)
	}
	corner := Vector{half, half, half}
	return aabb{focus.sub(corner), focus.add(corner)}, arrowTime
}

// fromFocus turns limits along an axis into the scene's coordinates. In a view that follows, they are measured from the focus.
func (s *Layout) fromFocus(scene *Scene, axis int, limits plots.Limits) plots.Limits {
	if !s.Follow || limits == (plots.Limits{}) {
		return limits
	}
	return plots.Limits{Min: limits.Min + scene.Focus.at(axis), Max: limits.Max + scene.Focus.at(axis)}
}

// Limits returns what a figure's options, or following, fix of the view along each of the scene's axes.
func (s *Layout) Limits(scene *Scene, options plots.Options) (limits [3]plots.Limits) {
	s.include(scene, true) // An automatic view depends on the contents.
	across, up := s.view().axes()
	limits[2] = s.fromFocus(scene, 2, s.ZLim)
	limits[across] = s.fromFocus(scene, across, options.XLim)
	limits[up] = s.fromFocus(scene, up, options.YLim)
	if !s.Follow {
		return limits
	}
	bounds, _ := s.followedBounds(scene.Focus)
	for _, axis := range [2]int{across, up} {
		limits[axis] = cmp.Or(limits[axis], plots.Limits{Min: bounds.low.at(axis), Max: bounds.high.at(axis)})
	}
	return limits
}
