package scene

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
)

const (
	// maxColored is how many bodies get a colour each. More are all in one colour.
	maxColored = 24
	maxLabels  = 12
	// flatness is the depth, as a share of its size, below which a scene is flat; thinness, below which it is a disc.
	flatness, thinness = 1e-9, 0.25
	// arrowShare is the length of the longest velocity arrow, as a share of the scene's size.
	arrowShare = 0.15
	fixedColor = 0x8b949e
)

// Layout draws the scenes of one animation alike: with one frame, one camera, and the same colours and sizes.
// Include them all, and then ask for each one's Figure.
type Layout struct {
	Options
	// centers holds the bodies' centres and what else has no size; contents holds the bodies whole too.
	centers, contents, walls aabb
	// corners holds the scenes' Corners.
	corners aabb
	planes  []Plane
	down    Vector
	// tilted marks the axes along which a flat view would hide some body's turn, or some of a force.
	tilted [3]bool
	// The greatest, or least, of any body or scene so far.
	fastest, widest, heaviest, lightest float64
	bodyCount, named                    int
	groups                              []group
	forces                              forceRange
	// ranks number the bodies that need a colour of their own, by ID, up to one more than maxColored.
	ranks map[int]int
	// reach is how far from the focus a view that follows must extend.
	reach float64
	// scenes counts the calls of Include, and labelPlaces is what the figures of several share.
	scenes      int
	labelPlaces *labelPlaces
}

type group struct {
	name  string
	color color.NRGBA
	// mixed groups have members of several colours, and so no place in the legend.
	mixed bool
}

// NewLayout returns a layout that holds nothing.
func NewLayout(options Options) (*Layout, error) {
	if zoom := options.Camera.Zoom; !(zoom >= 0 && zoom <= coord.MaxValue) || !options.Camera.From.drawable() {
		return nil, fmt.Errorf("a camera needs a finite direction and a zoom above zero; got %v", options.Camera)
	}
	s := &Layout{
		Options: options, centers: emptyAABB(), contents: emptyAABB(), walls: emptyAABB(), corners: emptyAABB(),
		lightest: math.Inf(1), ranks: map[int]int{}, labelPlaces: &labelPlaces{},
	}
	if options.View != "" && !slices.Contains(Views(), options.View) {
		return s, fmt.Errorf("view must be one of %q; got %q", Views(), options.View)
	}
	return s, options.ZLim.Validate("zlim", false)
}

// Include widens the layout to hold a scene.
func (s *Layout) Include(scene *Scene) {
	s.scenes++
	s.include(scene, false)
}

func (s *Layout) include(scene *Scene, live bool) {
	named := 0
	for i := range scene.Bodies {
		s.includeBody(&scene.Bodies[i])
		if scene.Bodies[i].Name != "" {
			named++
		}
	}
	s.bodyCount = max(s.bodyCount, len(scene.Bodies))
	s.named = max(s.named, named)
	s.down = cmp.Or(s.down, scene.Down)
	s.includeForces(scene)
	for i := range scene.Primitives {
		if p := &scene.Primitives[i]; !p.Style.Detail && p.Style.Field == 0 && (!p.Style.Pointer || !live) {
			s.includePoints(p.Points...)
		}
	}
	for _, corner := range scene.Corners {
		s.includePoints(corner)
		s.corners.include(corner)
	}
	if s.Follow {
		s.includeAroundFocus(scene)
	}
	const maxPlanes = 64 // A plane that moves is a new one in every scene.
	for _, plane := range scene.Planes {
		if len(s.planes) < maxPlanes && !slices.Contains(s.planes, plane) {
			s.planes = append(s.planes, plane)
		}
	}
	for axis := range 3 {
		if scene.bounded(axis) {
			s.walls.set(axis, min(s.walls.low.at(axis), scene.Min.at(axis)), max(s.walls.high.at(axis), scene.Max.at(axis)))
		}
	}
}

func (s *Layout) includePoints(points ...Vector) {
	for _, p := range points {
		s.centers.include(p)
		s.contents.include(p)
	}
}

func (s *Layout) includeBody(body *Body) {
	low, high := body.extents()
	s.centers.include(body.Center)
	s.contents.include(body.Center.sub(low))
	s.contents.include(body.Center.add(high))
	if body.Shape == Compound {
		for _, part := range body.parts() {
			s.centers.include(part.Center)
		}
	}
	for _, piece := range body.Trail {
		s.includePoints(piece...)
	}
	if s.Arrows && body.Velocity.drawable() {
		s.fastest = max(s.fastest, body.Velocity.length())
		s.contents.include(body.Center.add(body.Velocity.scale(s.ArrowTime)))
	}
	if body.Mass > 0 {
		s.heaviest, s.lightest = max(s.heaviest, body.Mass), min(s.lightest, body.Mass)
	}
	if !body.Fixed && !body.Hollow {
		s.widest = max(s.widest, body.thickness())
	}
	for axis := range s.tilted {
		s.tilted[axis] = s.tilted[axis] || body.tilted(axis)
	}
	switch i := s.groupOf(body); {
	case i >= 0:
		s.groups[i].mixed = s.groups[i].mixed || s.groups[i].color != body.Color
	case body.Group != "" && len(s.groups) < maxColored:
		s.groups = append(s.groups, group{name: body.Group, color: body.Color})
	case body.Color.A == 0 && !body.background() && len(s.ranks) <= maxColored:
		if _, ranked := s.ranks[body.ID]; !ranked {
			s.ranks[body.ID] = len(s.ranks)
		}
	}
}

func (s *Layout) walled(axis int) bool { return s.walls.low.at(axis) < s.walls.high.at(axis) }

// thin reports whether no wall or plane faces along an axis, and the scene's depth on it is at most a share of its size.
func (s *Layout) thin(axis int, share float64) bool {
	faces := func(p Plane) bool { return math.Abs(p.Normal.at(axis)) > flatness }
	return !s.walled(axis) && !slices.ContainsFunc(s.planes, faces) &&
		(s.centers.empty() || s.centers.size().at(axis) <= share*s.contents.size().maxAbs())
}

func (s *Layout) view() View {
	switch {
	case s.View != "":
		return s.View
	case s.Camera != (Camera{}) || s.ZLim != (plots.Limits{}):
	case s.thin(2, flatness) && s.down.Z == 0 && !s.tilted[2]:
		return ViewXY
	case s.thin(1, flatness) && s.down.Y == 0 && !s.tilted[1]:
		return ViewXZ
	}
	return View3D
}

// upAxis is the axis that points up in View3D: y, unless gravity pulls along z or the scene is a disc about it.
func (s *Layout) upAxis() int {
	if -s.down.Z > math.Abs(s.down.Y) || s.down == (Vector{}) && s.thin(2, thinness) && !s.thin(2, flatness) && !s.thin(1, thinness) {
		return 2
	}
	return 1
}

// bounds returns the region to show, which reaches every plane and ends at the walls, and the time that velocity arrows stand for.
func (s *Layout) bounds(scene *Scene) (bounds aabb, arrowTime float64) {
	if s.Follow {
		return s.followedBounds(scene.Focus)
	}
	bounds = s.contents
	if bounds.empty() {
		bounds = aabb{}
	}
	clampToWalls := func() {
		for axis := range 3 {
			if s.walled(axis) {
				bounds.set(axis, s.walls.low.at(axis), s.walls.high.at(axis))
			}
		}
	}
	clampToWalls()
	for _, plane := range s.planes {
		if plane.distance(bounds.corner(plane.Normal.scale(-1))) > 0 {
			bounds.include(plane.project(bounds.center()))
		}
	}
	// A lone body should not fill the picture, and a lone dot has only its place to give a scale.
	const minWidths = 4
	size, margin := bounds.size().maxAbs(), 0.0
	if least := minWidths * s.widest; size < least {
		margin = (least - size) / 2
	}
	if distance := bounds.center().maxAbs(); size <= 1e3*coord.Resolution*distance {
		margin = cmp.Or(distance/2, 1)
	}
	arrowTime = s.ArrowTime
	if arrowTime == 0 && s.fastest > 0 {
		length := arrowShare * (size + 2*margin)
		arrowTime = length / s.fastest
		margin = max(margin, length)
	}
	s.widen(&bounds, Vector{margin, margin, margin})
	clampToWalls()
	return bounds, arrowTime
}

// floor returns the height of a level plane that faces up an axis.
func (s *Layout) floor(axis int) (level float64, exists bool) {
	level = math.Inf(1)
	for _, plane := range s.planes {
		if plane.Normal == unitAlong(axis) {
			level = min(level, plane.Point.at(axis))
			exists = true
		}
	}
	return level, exists
}

// widen adds margins where there is no wall, and not under a floor.
func (s *Layout) widen(bounds *aabb, margins Vector) {
	const sinking = 0.01 // of the bounds; a tumbling box may dip a corner into the floor
	if s.Follow {
		*bounds = aabb{bounds.low.sub(margins), bounds.high.add(margins)}
		return
	}
	for axis := range 3 {
		low, margin := bounds.low.at(axis), margins.at(axis)
		least := math.Inf(-1)
		if level, exists := s.floor(axis); exists && low >= level-sinking*bounds.size().maxAbs() {
			least = level
		}
		if !s.walled(axis) {
			bounds.set(axis, max(low-margin, least), bounds.high.at(axis)+margin)
		}
	}
}

func axisNames() [3]string { return [3]string{"x (m)", "y (m)", "z (m)"} }
