package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// mostLaps is how often a ray may cross the edge of wrapped bounds.
const mostLaps = 1000

// RayHit is where a ray first meets a surface.
type RayHit struct {
	Body     *Body  // nil at a plane or a wall
	Surface  string // the name of that plane or wall
	Point    vec.Vec3
	Normal   vec.Vec3 // outwards
	Distance float64  // along the ray
}

// Raycast is the first surface that a ray enters within limit, or nil. It passes through points, sensors, ghosts
// and a body that it starts inside, and through a plane from behind. In wrapped bounds it goes on across
// the edges: if limit is +Inf, until it has been once round.
func (w *World) Raycast(from Place, direction vec.Vec3, limit float64) (*RayHit, error) {
	origin, err := w.Locate(from)
	r := broadphase.Ray{Origin: w.bounds.Wrap(origin), Direction: w.inPlane(direction).Unit()}
	switch {
	case err != nil:
		return nil, err
	case !r.Direction.Finite() || r.Direction == vec.Vec3{}:
		return nil, fmt.Errorf("a ray needs a finite direction along which bodies can move, not %v", direction)
	case !(limit >= 0):
		return nil, fmt.Errorf("a ray's length must be 0 or more, not %g", limit)
	case math.IsInf(limit, 1):
		limit = w.bounds.Lap(r.Direction)
	}
	travelled := 0.0
	for range mostLaps {
		length, reentry := w.bounds.Exit(r)
		hit := RayHit{Distance: min(length, limit-travelled)}
		w.nearby.castAtPlanes(r, &hit)
		w.nearby.castAtBodies(r, from.Body, &hit)
		if hit.Normal != (vec.Vec3{}) {
			hit.Point, hit.Distance = w.bounds.Wrap(r.At(hit.Distance)), travelled+hit.Distance
			return &hit, nil
		}
		travelled += length
		r.Origin = reentry
		if travelled >= limit {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("a ray %g long crossed the wrapped bounds %d times and met nothing; give a shorter length, or none to go once round",
		limit, mostLaps)
}

// castAtPlanes replaces hit by any nearer one.
func (n *nearby) castAtPlanes(r broadphase.Ray, hit *RayHit) {
	w := n.world
	for _, planes := range [...][]*Plane{w.bounds.walls, w.planes.Live()} {
		for _, p := range planes {
			if p.def.Curve != nil {
				p.castAtWall(r, hit)
				continue
			}
			height, closing := p.height(r.Origin), -p.def.Normal.Dot(r.Direction)
			if closing <= 0 || height < -broadphase.RayRoundOff*(r.Origin.Len()+p.def.Point.Len()) {
				continue
			}
			if distance := max(height, 0) / closing; distance <= hit.Distance && (!p.isBound || w.bounds.holds(r.At(distance), distance)) {
				*hit = RayHit{Surface: p.String(), Normal: p.def.Normal, Distance: distance}
			}
		}
	}
}

// castAtWall passes a wall that the ray starts on.
func (p *Plane) castAtWall(r broadphase.Ray, hit *RayHit) {
	if distance, at, met := p.def.Curve.RayCast(r.Origin, r.Direction, broadphase.RayRoundOff*p.def.Curve.Scale(), hit.Distance); met {
		normal := at.Tangent.Across()
		*hit = RayHit{Surface: p.String(), Normal: normal.Scale(-math.Copysign(1, normal.Dot(r.Direction))), Distance: distance}
	}
}

// holds reports whether the point at some distance along a ray is between the walls. A ray from outside may miss them.
func (b *boundary) holds(point vec.Vec3, distance float64) bool {
	return b.inside.Overlaps(new(broadphase.Cube(point, broadphase.RayRoundOff*(point.Len()+distance))))
}

// rayRadius is that of a sphere round a body, or 0 if rays pass through it.
func (n *nearby) rayRadius(id int32) float64 {
	b := n.bodies[id]
	if !b.Alive() || b.traits.Ghost || b.traits.Sensor {
		return 0
	}
	return b.traits.shape.BoundingRadius()
}

func (n *nearby) hasRayGrid() bool { return n.rays > raysBeforeIndex }

// castAtBodies replaces hit by any nearer one.
func (n *nearby) castAtBodies(r broadphase.Ray, source *Body, hit *RayHit) {
	n.update()
	visit := func(id int32) {
		if radius := n.rayRadius(id); n.bodies[id] != source && radius > 0 {
			n.castAtBody(r, id, radius, hit)
		}
	}
	if n.rays == raysBeforeIndex {
		n.rayGrid.Fill(n.pos, n.rayRadius)
	}
	n.rays++
	if n.hasRayGrid() {
		n.rayGrid.Trace(r, &hit.Distance, &n.bounds.Domain, visit)
	} else {
		for id := range n.bodies {
			visit(int32(id))
		}
	}
	if hit.Body != nil {
		n.noteRead(hit.Body)
	}
}

// castAtBody replaces hit if the body is nearer. Of two at one distance the younger is hit.
func (n *nearby) castAtBody(r broadphase.Ray, id int32, radius float64, hit *RayHit) {
	b, pos := n.bodies[id], n.pos[id]
	n.shifts = n.bounds.Images(broadphase.Cube(pos, radius), broadphase.Box{Low: n.bounds.Min, High: n.bounds.Max}, n.shifts[:0])
	for _, shift := range n.shifts {
		origin := r.Origin.Sub(pos.Add(shift))
		// Most bodies are ruled out by a sphere that holds them with room to spare.
		nearest, wide := -origin.Dot(r.Direction), 1.5*radius
		if nearest < -wide || nearest > hit.Distance+wide || origin.AddScaled(nearest, r.Direction).Len2() > wide*wide {
			continue
		}
		axes := n.world.poseOf(b).Axes
		origin = axes.Unapply(origin)
		// A ray sent on from an earlier hit starts inside by round-off.
		if b.traits.shape.Distance(origin) < -broadphase.RayRoundOff*(r.Origin.Len()+radius) {
			continue
		}
		distance, normal, met := b.traits.shape.RayCast(origin, axes.Unapply(r.Direction), nearest+wide)
		if met && (distance < hit.Distance || distance == hit.Distance && (hit.Body == nil || hit.Body.id <= b.id)) {
			*hit = RayHit{Body: b, Normal: axes.Apply(normal), Distance: distance}
		}
	}
}
