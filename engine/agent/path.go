package agent

import (
	"context"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// PathDef describes a path to be found. A body at either end is no obstacle.
type PathDef struct {
	From, To  world.Place
	Clearance float64 // from every obstacle, plane and wall
	// Normal chooses, in three dimensions, the plane through both ends in which the path lies. If it is zero
	// that is the plane of constant z when the ends share one, and otherwise the most level plane.
	Normal vec.Vec3
}

// NoPath is the error of a valid request for which there is no path. It says why.
type NoPath string

func (n NoPath) Error() string { return string(n) }

// request is a PathDef with its ends located.
type request struct {
	world     *world.World
	def       PathDef
	from, to  vec.Vec3
	pathPlane pathPlane
}

// Path is the waypoints, both ends included, of the shortest path round the world's fixed colliders as they are now.
// It stays in front of planes and inside the bounds, even if they wrap. A curve becomes straight legs just outside it,
// which are at most 0.33% longer. A start that is free but within the clearance first steps out of it.
func Path(ctx context.Context, w *world.World, def PathDef) ([]vec.Vec3, error) {
	r, err := newRequest(w, def)
	if err != nil {
		return nil, err
	}
	m := r.obstacleMap(def.Clearance)
	start, err := r.freeEnd(m, "start", r.from, true)
	if err != nil {
		return nil, err
	}
	goal, err := r.freeEnd(m, "goal", r.to, false)
	if err != nil {
		return nil, err
	}
	bends, found := m.search(ctx, start, goal)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if !found {
		return nil, NoPath(fmt.Sprintf("the goal %v cannot be reached from %v: the obstacles leave no gap wide enough for a clearance of %g",
			r.to, r.from, def.Clearance))
	}
	waypoints := []vec.Vec3{r.from}
	for _, p := range append([]vec.Vec3{start}, bends...) {
		p = m.global(p)
		if near := negligible * m.tolerance; p.Sub(waypoints[len(waypoints)-1]).Len() > near && p.Sub(r.to).Len() > near {
			waypoints = append(waypoints, p)
		}
	}
	return append(waypoints, r.to), nil
}

// Length is the length of a path.
func Length(waypoints []vec.Vec3) (length float64) {
	for i := 1; i < len(waypoints); i++ {
		length += waypoints[i].Sub(waypoints[i-1]).Len()
	}
	return length
}

func newRequest(w *world.World, def PathDef) (r *request, err error) {
	r = &request{world: w, def: def}
	if !(def.Clearance >= 0) || math.IsInf(def.Clearance, 0) {
		return nil, fmt.Errorf("clearance must be a finite number that is 0 or more, not %g", def.Clearance)
	}
	r.from, err = w.Locate(def.From)
	if err != nil {
		return nil, err
	}
	r.to, err = w.Locate(def.To)
	if err != nil {
		return nil, err
	}
	along, normal := r.to.Sub(r.from).Unit(), def.Normal.Unit()
	if w.Dims() == 2 || normal == (vec.Vec3{}) {
		normal = vec.XYZ(0, 0, 1)
		if math.Abs(along.Z) > slightAngle {
			normal = vec.XY(0, 1)
		}
	}
	// Taken twice, the cross product leaves the part square to the path with no cancellation.
	normal = along.Cross(normal).Cross(along)
	if along == (vec.Vec3{}) {
		normal = vec.XYZ(0, 0, 1)
	}
	if !(normal.Len() > slightAngle) {
		return nil, fmt.Errorf("normal %v lies along the line from %v to %v, so it chooses no plane; give one across that line", def.Normal, r.from, r.to)
	}
	r.pathPlane = newPathPlane(r.from, normal.Unit())
	return r, nil
}

// freeEnd is an end of the path on the map, moved clear of the obstacles if it has to be and may be.
func (r *request) freeEnd(m *obstacleMap, name string, end vec.Vec3, mayMove bool) (vec.Vec3, error) {
	p := m.local(end).With(2, 0)
	near := m.deepest(p)
	if near.depth <= m.tolerance/2 {
		return p, nil
	}
	bare := r.obstacleMap(0)
	if in := bare.deepest(p); in.depth > negligible*m.tolerance {
		return p, NoPath(fmt.Sprintf("the %s %v is %s %s", name, end, in.where, in.what))
	}
	if mayMove || near.depth <= negligible*m.tolerance {
		free, found := m.escape(p)
		if surface, _ := bare.escape(p); found && bare.clear(surface, free) {
			return free, nil
		}
	}
	return p, NoPath(fmt.Sprintf("the %s %v has no room for a clearance of %g: it is too near %s", name, end, r.def.Clearance, near.what))
}
