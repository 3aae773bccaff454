package scene

import (
	"cmp"
	"math"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

const (
	// eyeDistance, in diagonals of the bounds, gives enough perspective to read depth and too little to distort.
	eyeDistance = 2.4
	// The default camera's angles to the right and upwards, in radians. It looks down more steeply on a disc.
	defaultAzimuth, defaultElevation, discElevation = 0.45, 0.36, 0.6
)

// projection maps points of a scene to a surface: along a flat view's own axes, or in perspective.
type projection struct {
	// right, up and back are the viewer's directions; back points at the viewer.
	right, up, back Vector
	bounds          aabb
	// flat, if not nil, has the axes of a flat view. The other fields are for perspective.
	flat *coord.Area

	center   Vector
	diagonal float64
	// origin is where the center is drawn, and scale the pixels that a diagonal covers there.
	origin geom.Point
	scale  float64
	upAxis int
	names  [3]string
	// noGrid leaves out the grid.
	noGrid bool
}

func (p *layer) flatProjection(a *coord.Area) *projection {
	return &projection{right: unitAlong(p.xAxis), up: unitAlong(p.yAxis), back: unitAlong(3 - p.xAxis - p.yAxis), bounds: p.bounds, flat: a}
}

// Fit fits the scene's bounds into the area, widened to hold the other layers and cut to the figure's limits.
func (p *layer) Fit(a *coord.Area, e *coord.Extent, xLabel, yLabel string, grid bool) coord.Projection {
	l := &projection{bounds: p.bounds, upAxis: p.layout.upAxis(), names: [3]string{xLabel, yLabel, axisNames()[2]}, noGrid: !grid}
	l.bounds.include(Vector{e.X.Low, e.Y.Low, l.bounds.low.Z})
	l.bounds.include(Vector{e.X.High, e.Y.High, l.bounds.low.Z})
	const minSide = 0.2 // of the longest
	size := l.bounds.size()
	margin := func(side float64) float64 { return max(coord.Padding*size.maxAbs(), (minSide*size.maxAbs()-side)/2) }
	p.layout.widen(&l.bounds, Vector{margin(size.X), margin(size.Y), margin(size.Z)})
	for axis, limits := range [3]plots.Limits{e.X.Limits, e.Y.Limits, coord.NewRange(false, p.layout.ZLim).Limits} {
		r := coord.Range{Limits: limits, Low: l.bounds.low.at(axis), High: l.bounds.high.at(axis)}
		ends := r.TightAxis()
		l.bounds.set(axis, min(ends.Low, ends.High), max(ends.Low, ends.High))
	}
	l.center = l.bounds.center()
	l.diagonal = l.bounds.size().length()
	l.lookFrom(p.layout.Camera.From)

	l.scale = 1
	outline := geom.LTRB(math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1))
	for i := range 8 {
		q := l.toScreen(l.bounds.corner(Vector{float64(i & 1), float64(i & 2), float64(i & 4)}))
		outline = geom.LTRB(min(outline.Left, q.X), min(outline.Top, q.Y), max(outline.Right, q.X), max(outline.Bottom, q.Y))
	}
	inside, unit := a.Frame, a.Unit
	inside.Left += min(84*unit, inside.Width()/4)
	inside.Right -= min(70*unit, inside.Width()/4)
	inside.Bottom -= min(38*unit, inside.Height()/4)
	inside.Top += min(8*unit, inside.Height()/4)
	l.scale = min(inside.Width()/outline.Width(), inside.Height()/outline.Height())
	l.origin = inside.Center().Sub(outline.Center().Scale(l.scale))
	l.scale *= cmp.Or(p.layout.Camera.Zoom, 1)
	return l
}

func (l *projection) lookFrom(from Vector) {
	sky, east := unitAlong(l.upAxis), unitAlong(0)
	l.back = from.Unit()
	if from == (Vector{}) {
		elevation := defaultElevation
		if size := l.bounds.size(); size.at(l.upAxis) < 0.4*size.maxAbs() {
			elevation = discElevation
		}
		level := east.scale(math.Sin(defaultAzimuth)).add(east.cross(sky).scale(math.Cos(defaultAzimuth)))
		l.back = level.scale(math.Cos(elevation)).add(sky.scale(math.Sin(elevation)))
	}
	l.right = cmp.Or(sky.cross(l.back).Unit(), east)
	l.up = l.back.cross(l.right)
}

// viewZ grows towards the viewer.
func (l *projection) viewZ(v Vector) float64 { return v.sub(l.center).dot(l.back) }

// magnification is the pixels for each unit of length at a place, in perspective.
func (l *projection) magnification(v Vector) float64 {
	const nearest = 0.05 // keeps what lies behind the eye from turning over
	return l.scale / l.diagonal / max(1-l.viewZ(v)/(eyeDistance*l.diagonal), nearest)
}

// Project places a point of the plane z = 0.
func (l *projection) Project(x, y float64) geom.Point { return l.toScreen(Vector{X: x, Y: y}) }

func (l *projection) toScreen(v Vector) geom.Point {
	if l.flat != nil {
		return geom.Pt(l.flat.X.Position(v.dot(l.right)), l.flat.Y.Position(v.dot(l.up)))
	}
	return l.origin.Add(l.vectorToScreen(v, v.sub(l.center)))
}

// vectorToScreen projects a short vector that starts at a point.
func (l *projection) vectorToScreen(at, v Vector) geom.Point {
	var q geom.Point
	if l.flat != nil {
		q = geom.Pt(v.dot(l.right)*l.flat.X.Slope(at.dot(l.right)), v.dot(l.up)*l.flat.Y.Slope(at.dot(l.up)))
	} else {
		q = geom.Pt(v.dot(l.right), -v.dot(l.up)).Scale(l.magnification(at))
	}
	return geom.Pt(geom.Clamp(q.X, -coord.FarAway, coord.FarAway), geom.Clamp(q.Y, -coord.FarAway, coord.FarAway))
}

// faces reports whether the viewer is in front of a plane.
func (l *projection) faces(plane Plane) bool {
	if l.flat != nil {
		return plane.Normal.dot(l.back) > flatness
	}
	return plane.distance(l.center.add(l.back.scale(eyeDistance*l.diagonal))) > 0
}

func (l *projection) allToScreen(points []Vector) []geom.Point {
	placed := make([]geom.Point, len(points))
	for i, v := range points {
		placed[i] = l.toScreen(v)
	}
	return placed
}
