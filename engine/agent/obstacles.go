package agent

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

const (
	// roundOff is the share of the largest coordinate by which a path may cut into its clearance,
	// so that a gap of exactly the right width is open.
	roundOff = 1e-12
	// leastClearance of an obstacle is in tolerances. It closes the crack between two that touch.
	leastClearance = 4
	// negligible is a length, in tolerances, that only leastClearance can account for.
	negligible = 4 * leastClearance
	// slightAngle is one that only round-off would make, in radians.
	slightAngle = 1e-9
)

// pathPlane is the plane in which a path lies, with axes of its own. Points on it have z = 0.
type pathPlane struct{ origin, x, y, normal vec.Vec3 }

func newPathPlane(through, normal vec.Vec3) pathPlane {
	x := vec.XY(1, 0)
	if math.Abs(normal.X) > 0.9 {
		x = vec.XY(0, 1)
	}
	x = x.AddScaled(-x.Dot(normal), normal).Unit()
	return pathPlane{normal.Scale(normal.Dot(through)), x, normal.Cross(x), normal}
}

func (plane *pathPlane) local(p vec.Vec3) vec.Vec3 {
	return vec.XYZ(p.Dot(plane.x), p.Dot(plane.y), p.Sub(plane.origin).Dot(plane.normal))
}

func (plane *pathPlane) global(p vec.Vec3) vec.Vec3 {
	return plane.origin.AddScaled(p.X, plane.x).AddScaled(p.Y, plane.y)
}

// halfPlane keeps a path to the points p of the plane with normal·p ≥ level. A plane that leans has a normal shorter than 1.
type halfPlane struct {
	name   string
	normal vec.Vec3
	level  float64
}

// obstacleMap is what is in a path's way, in its plane, grown by the clearance.
type obstacleMap struct {
	pathPlane
	outlines    []outline
	halfPlanes  []halfPlane
	tolerance   float64
	lastBlocker int // the outline that last blocked a segment, and so is likely to block the next
}

func (r *request) obstacleMap(clearance float64) *obstacleMap {
	m := &obstacleMap{pathPlane: r.pathPlane}
	var obstacles []solid
	scale := max(r.from.Len(), r.to.Len())
	for _, b := range r.world.Bodies() {
		if traits := b.Traits(); !b.Fixed() || traits.Ghost || traits.Sensor || b == r.def.From.Body || b == r.def.To.Body {
			continue
		}
		for _, centre := range images(r.world, b.Pos()) {
			obstacles = append(obstacles, solidsOf(b, centre)...)
		}
	}
	for _, wall := range r.world.Walls() {
		obstacles = append(obstacles, solidsOfWall(wall)...)
	}
	for _, o := range obstacles {
		for i, corner := range o.corners {
			o.corners[i] = m.local(corner)
			if r.world.Dims() == 2 {
				o.corners[i].Z = 0
			}
			scale = max(scale, o.corners[i].Len()+o.radius)
		}
	}
	m.tolerance = roundOff * (scale + r.def.Clearance)
	for _, o := range obstacles {
		if cut, cuts := section(o.corners, o.radius+max(clearance, leastClearance*m.tolerance), m.tolerance); cuts {
			cut.owner = o.owner
			m.outlines = append(m.outlines, cut)
		}
	}
	m.enclose(r.world, clearance)
	return m
}

// images is a position with its copies in the neighbouring periods of wrapped bounds.
func images(w *world.World, pos vec.Vec3) []vec.Vec3 {
	all, bounds := []vec.Vec3{pos}, w.Bounds()
	for axis := range w.Dims() {
		if period := bounds.Max.At(axis) - bounds.Min.At(axis); bounds.Mode == world.Wrap && period > 0 {
			for _, p := range all {
				all = append(all, p.With(axis, p.At(axis)-period), p.With(axis, p.At(axis)+period))
			}
		}
	}
	return all
}

func (m *obstacleMap) enclose(w *world.World, clearance float64) {
	add := func(name string, point, normal vec.Vec3, clearance float64) {
		across := vec.XY(normal.Dot(m.x), normal.Dot(m.y))
		if across.Len() < slightAngle {
			clearance = 0 // the path runs over it, as over a floor
		}
		m.halfPlanes = append(m.halfPlanes, halfPlane{name, across, normal.Dot(point.Sub(m.origin)) + clearance})
	}
	for _, p := range w.Planes() {
		add(p.String(), p.Def().Point, p.Def().Normal, clearance)
	}
	bounds := w.Bounds()
	if bounds.Mode == world.Wrap {
		clearance = 0 // there is nothing to hit
	}
	for axis := range w.Dims() {
		if bounds.Min.At(axis) != bounds.Max.At(axis) {
			add("bounds", bounds.Min, vec.Vec3{}.With(axis, 1), clearance)
			add("bounds", bounds.Max, vec.Vec3{}.With(axis, -1), clearance)
		}
	}
}

// clear reports whether a path may go straight from p to q.
func (m *obstacleMap) clear(p, q vec.Vec3) bool {
	for i := range m.halfPlanes {
		if half := &m.halfPlanes[i]; min(half.normal.Dot(p), half.normal.Dot(q)) < half.level-m.tolerance {
			return false
		}
	}
	if len(m.outlines) > 0 && m.outlines[m.lastBlocker].blocks(p, q, m.tolerance) {
		return false
	}
	for i := range m.outlines {
		if m.outlines[i].blocks(p, q, m.tolerance) {
			m.lastBlocker = i
			return false
		}
	}
	return true
}

// penetration is how a point lies in something that a path must keep out of.
type penetration struct {
	what  string // "the floor"
	where string // "behind"
	depth float64
	out   vec.Vec3 // the move that ends it; not finite if none does
}

// deepest is a point's worst penetration. Its depth is 0 if there is none.
func (m *obstacleMap) deepest(p vec.Vec3) (worst penetration) {
	for _, half := range m.halfPlanes {
		if depth := half.level - half.normal.Dot(p); depth > worst.depth {
			worst = penetration{"the " + half.name, "behind", depth, half.normal.Scale(depth / half.normal.Len2())}
			if half.name == "bounds" {
				worst.where = "outside"
			}
		}
	}
	for i := range m.outlines {
		if depth, out := m.outlines[i].depth(p); depth > worst.depth {
			worst = penetration{fmt.Sprint(m.outlines[i].owner), "inside", depth, out.Scale(depth)}
		}
	}
	return worst
}

// escape is a free point near p, found by leaving one thing after another.
func (m *obstacleMap) escape(p vec.Vec3) (free vec.Vec3, found bool) {
	const mostMoves = 200 // in a corner each move undoes a share of the last
	for range mostMoves {
		worst := m.deepest(p)
		if worst.depth <= m.tolerance/2 {
			return p, true
		}
		p = p.Add(worst.out)
		if !p.Finite() {
			break
		}
	}
	return p, false
}
