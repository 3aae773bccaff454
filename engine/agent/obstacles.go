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

func (s *pathPlane) local(p vec.Vec3) vec.Vec3 {
	return vec.XYZ(p.Dot(s.x), p.Dot(s.y), p.Sub(s.origin).Dot(s.normal))
}

func (s *pathPlane) global(p vec.Vec3) vec.Vec3 {
	return s.origin.AddScaled(p.X, s.x).AddScaled(p.Y, s.y)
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

func (t *request) obstacleMap(clearance float64) *obstacleMap {
	c := &obstacleMap{pathPlane: t.pathPlane}
	var obstacles []solid
	scale := max(t.from.Len(), t.to.Len())
	for _, b := range t.world.Bodies() {
		if traits := b.Traits(); !b.Fixed() || traits.Ghost || traits.Sensor || b == t.def.From.Body || b == t.def.To.Body {
			continue
		}
		for _, centre := range images(t.world, b.Pos()) {
			obstacles = append(obstacles, solidsOf(b, centre)...)
		}
	}
	for _, wall := range t.world.Walls() {
		obstacles = append(obstacles, solidsOfWall(wall)...)
	}
	for _, o := range obstacles {
		for i, corner := range o.corners {
			o.corners[i] = c.local(corner)
			if t.world.Dims() == 2 {
				o.corners[i].Z = 0
			}
			scale = max(scale, o.corners[i].Len()+o.radius)
		}
	}
	c.tolerance = roundOff * (scale + t.def.Clearance)
	for _, o := range obstacles {
		if cut, cuts := section(o.corners, o.radius+max(clearance, leastClearance*c.tolerance), c.tolerance); cuts {
			cut.owner = o.owner
			c.outlines = append(c.outlines, cut)
		}
	}
	c.enclose(t.world, clearance)
	return c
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

func (c *obstacleMap) enclose(w *world.World, clearance float64) {
	add := func(name string, point, normal vec.Vec3, clearance float64) {
		across := vec.XY(normal.Dot(c.x), normal.Dot(c.y))
		if across.Len() < slightAngle {
			clearance = 0 // the path runs over it, as over a floor
		}
		c.halfPlanes = append(c.halfPlanes, halfPlane{name, across, normal.Dot(point.Sub(c.origin)) + clearance})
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
func (c *obstacleMap) clear(p, q vec.Vec3) bool {
	for i := range c.halfPlanes {
		if f := &c.halfPlanes[i]; min(f.normal.Dot(p), f.normal.Dot(q)) < f.level-c.tolerance {
			return false
		}
	}
	if len(c.outlines) > 0 && c.outlines[c.lastBlocker].blocks(p, q, c.tolerance) {
		return false
	}
	for i := range c.outlines {
		if c.outlines[i].blocks(p, q, c.tolerance) {
			c.lastBlocker = i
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
func (c *obstacleMap) deepest(p vec.Vec3) (worst penetration) {
	for _, f := range c.halfPlanes {
		if depth := f.level - f.normal.Dot(p); depth > worst.depth {
			worst = penetration{"the " + f.name, "behind", depth, f.normal.Scale(depth / f.normal.Len2())}
			if f.name == "bounds" {
				worst.where = "outside"
			}
		}
	}
	for i := range c.outlines {
		if depth, out := c.outlines[i].depth(p); depth > worst.depth {
			worst = penetration{fmt.Sprint(c.outlines[i].owner), "inside", depth, out.Scale(depth)}
		}
	}
	return worst
}

// escape is a free point near p, found by leaving one thing after another.
func (c *obstacleMap) escape(p vec.Vec3) (free vec.Vec3, found bool) {
	const mostMoves = 200 // in a corner each move undoes a share of the last
	for range mostMoves {
		worst := c.deepest(p)
		if worst.depth <= c.tolerance/2 {
			return p, true
		}
		p = p.Add(worst.out)
		if !p.Finite() {
			break
		}
	}
	return p, false
}
