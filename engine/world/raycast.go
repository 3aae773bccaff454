package world

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

const (
	// rayRoundOff is how far behind a surface, as a share of the coordinates, a ray may start and still be on it.
	// A ray sent on from an earlier hit is off by a few roundings.
	rayRoundOff = 0x1p-44
	// mostSeams is how often a ray may cross the edge of wrapped bounds.
	mostSeams = 1000
)

// RayHit is where a ray first meets a surface.
type RayHit struct {
	Body     *Body  // nil at a plane or a wall
	Surface  string // the name of that plane or wall
	Point    vec.Vec3
	Normal   vec.Vec3 // outwards
	Distance float64  // along the ray
}

// ray has a direction of length 1.
type ray struct{ origin, direction vec.Vec3 }

func (r ray) at(distance float64) vec.Vec3 { return r.origin.AddScaled(distance, r.direction) }

// Raycast is the first surface that a ray enters within limit, or nil. It passes through points, sensors, ghosts
// and a body that it starts inside, and through a plane from behind. In wrapped bounds it goes on across
// the edges: if limit is +Inf, until it has been once round.
func (w *World) Raycast(from Place, direction vec.Vec3, limit float64) (*RayHit, error) {
	origin, err := w.Locate(from)
	r := ray{w.bounds.wrap(origin), w.inPlane(direction).Unit()}
	switch {
	case err != nil:
		return nil, err
	case !r.direction.Finite() || r.direction == vec.Vec3{}:
		return nil, fmt.Errorf("a ray needs a finite direction along which bodies can move, not %v", direction)
	case !(limit >= 0):
		return nil, fmt.Errorf("a ray's length must be 0 or more, not %g", limit)
	case math.IsInf(limit, 1):
		limit = w.bounds.lap(r.direction)
	}
	travelled := 0.0
	for range mostSeams {
		length, beyond := w.bounds.seam(r)
		hit := RayHit{Distance: min(length, limit-travelled)}
		w.castAtPlanes(r, &hit)
		w.castAtBodies(r, from.Body, &hit)
		if hit.Normal != (vec.Vec3{}) {
			hit.Point, hit.Distance = w.bounds.wrap(r.at(hit.Distance)), travelled+hit.Distance
			return &hit, nil
		}
		if travelled, r.origin = travelled+length, beyond; travelled >= limit {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("a ray %g long crossed the wrapped bounds %d times and met nothing; give a shorter length, or none to go once round", limit, mostSeams)
}

// lap is how far a ray goes before it has been once round the bounds, or +Inf.
func (e *enclosure) lap(direction vec.Vec3) float64 {
	lap := math.Inf(1)
	for axis := range 3 {
		if period := e.period.At(axis); period > 0 {
			lap = min(lap, period/math.Abs(direction.At(axis)))
		}
	}
	return lap
}

// seam is how far a ray goes before it leaves wrapped bounds, or +Inf, and where it comes back in.
func (e *enclosure) seam(r ray) (length float64, beyond vec.Vec3) {
	length = math.Inf(1)
	for axis := range 3 {
		pace, exit, entry := r.direction.At(axis), e.Max.At(axis), e.Min.At(axis)
		if pace < 0 {
			exit, entry = entry, exit
		}
		if distance := max((exit-r.origin.At(axis))/pace, 0); e.period.At(axis) > 0 && pace != 0 && distance < length {
			length, beyond = distance, r.at(distance).With(axis, entry)
		}
	}
	return length, beyond
}

// castAtPlanes replaces hit by any nearer one.
func (w *World) castAtPlanes(r ray, hit *RayHit) {
	for _, planes := range [...][]*Plane{w.bounds.walls, w.planes.Live()} {
		for _, p := range planes {
			height, closing := p.height(r.origin), -p.def.Normal.Dot(r.direction)
			if closing <= 0 || height < -rayRoundOff*(r.origin.Len()+p.def.Point.Len()) {
				continue
			}
			if distance := max(height, 0) / closing; distance <= hit.Distance && (!p.wall || w.bounds.holds(r.at(distance), distance)) {
				*hit = RayHit{Surface: p.String(), Normal: p.def.Normal, Distance: distance}
			}
		}
	}
}

// holds reports whether the point at some distance along a ray is between the walls. A ray from outside may miss them.
func (e *enclosure) holds(point vec.Vec3, distance float64) bool {
	slop := vec.XYZ(1, 1, 1).Scale(rayRoundOff * (point.Len() + distance))
	return e.inside.Overlaps(&broadphase.Box{Low: point.Sub(slop), High: point.Add(slop)})
}

// castAtBodies replaces hit by any nearer one.
func (w *World) castAtBodies(r ray, source *Body, hit *RayHit) {
	n := w.census()
	visit := func(id int32) {
		if b := n.bodies[id]; b != source && b.stopsRays() {
			w.castAtBody(r, b, n.pos[id], hit)
		}
	}
	if n.rays.rays == raysBeforeIndex {
		n.rays.build(n.bodies, n.pos)
	}
	n.rays.rays++
	if n.rays.built() {
		n.rays.trace(r, &hit.Distance, w.bounds, visit)
	} else {
		for id := range n.bodies {
			visit(int32(id))
		}
	}
	if hit.Body != nil {
		w.noteSeen(hit.Body)
	}
}

// castAtBody replaces hit if the body, which is at pos, is nearer. Of two at one distance the younger is hit.
func (w *World) castAtBody(r ray, b *Body, pos vec.Vec3, hit *RayHit) {
	shape, search := b.shape(), &w.nearby.search
	reach := shape.Radius + shape.Half.Len()
	extent, bounds := vec.XYZ(reach, reach, reach), broadphase.Box{Low: w.bounds.Min, High: w.bounds.Max}
	search.shifts = w.bounds.images(broadphase.Box{Low: pos.Sub(extent), High: pos.Add(extent)}, bounds, search.shifts[:0])
	for _, shift := range search.shifts {
		local := ray{r.origin.Sub(pos.Add(shift)), r.direction}
		// Most bodies are ruled out by a sphere that holds them with room to spare.
		nearest, wide := -local.origin.Dot(r.direction), 1.5*reach
		if nearest < -wide || nearest > hit.Distance+wide || local.at(nearest).Len2() > wide*wide {
			continue
		}
		distance, normal, met := b.meetRay(local, nearest+wide, rayRoundOff*(r.origin.Len()+reach))
		if met && (distance < hit.Distance || distance == hit.Distance && (hit.Body == nil || hit.Body.id <= b.id)) {
			*hit = RayHit{Body: b, Normal: normal, Distance: distance}
		}
	}
}

// meetRay is where a ray, with its origin measured from the body's centre, enters the body within length.
// One that starts deeper than slop does not.
func (b *Body) meetRay(r ray, length, slop float64) (distance float64, normal vec.Vec3, met bool) {
	shape, axes := b.shape(), b.world.poseOf(b).axes
	r = ray{axes.Unapply(r.origin), axes.Unapply(r.direction)}
	if shape.Gap(r.origin).Width < -slop {
		return 0, normal, false
	}
	path := geometry.Path{Degree: 1}
	path.Terms[0], path.Terms[1] = r.origin, r.direction.Scale(length)
	theta, met := shape.Enters(&path)
	return theta * length, axes.Apply(shape.Gap(path.At(theta)).Normal), met
}
