package world

import (
	"cmp"
	"slices"

	"github.com/simsh/simsh/engine/internal/boids"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// widestSearch stands for an infinite radius. Its square is finite.
const widestSearch = 1e150

// Place is where a question is asked from: a body, which the answer leaves out, or else a point.
type Place struct {
	Body  *Body
	Point vec.Vec3
}

// Locate is where a place is now. It refuses a body that is not in the world.
func (w *World) Locate(place Place) (vec.Vec3, error) {
	if place.Body != nil {
		return place.Body.Pos(), w.checkOwn(place.Body)
	}
	return w.inPlane(place.Point), checkMotion(place.Point, vec.Vec3{}, false)
}

// Neighbor is a body that Near found.
type Neighbor struct {
	Body   *Body
	Offset vec.Vec3 // to its centre, the short way round if the bounds wrap
}

// Near appends to found each body whose centre is nearer to a place than radius, once, oldest first.
// Positions are those that Body.Pos gives. The first call after time has moved looks at every body;
// the rest cost in proportion to what they find, whatever is edited between them.
func (w *World) Near(place Place, radius float64, found []Neighbor) ([]Neighbor, error) {
	centre, err := w.Locate(place)
	if err != nil || !(radius > 0) {
		return found, cmp.Or(err, checkNonNegative("radius", radius))
	}
	radius = min(radius, widestSearch)
	n := w.census()
	return n.search.in(w, n.gridFor(radius), place.Body, centre, radius, found), nil
}

// Search is the room that one thread needs to ask what is near.
type Search struct {
	ids    []int32
	shifts []vec.Vec3
	order  idSet
	warmth float64 // keeps reads from being optimised away

	runs  []run
	group boids.Group
}

// Near is World.Near for several threads at once. It gives no answer if it would have to change the world's index,
// which one call of World.Near with a like radius brings up to date, or if that would give an error.
func (s *Search) Near(w *World, place Place, radius float64, found []Neighbor) (_ []Neighbor, answered bool) {
	centre, err := w.Locate(place)
	radius = min(radius, widestSearch)
	grid := w.nearby.suited(radius)
	if err != nil || grid == nil || w.nearby.stale(w) || len(w.nearby.moved) > 0 {
		return found, false
	}
	return s.in(w, grid, place.Body, centre, radius, found), true
}

func (s *Search) in(w *World, grid *pointGrid, self *Body, centre vec.Vec3, radius float64, found []Neighbor) []Neighbor {
	n, bounds := &w.nearby, w.bounds
	centre = bounds.wrap(centre)
	ids, half, anyRemoved := s.candidates(bounds, grid, centre, radius, len(n.bodies)), bounds.narrowest()/2, n.removals != w.removals
	count := len(found)
	found = slices.Grow(found, len(ids))[:count+len(ids)]
	for _, id := range ids {
		b, offset := n.bodies[id], n.pos[id].Sub(centre)
		if offset.Len2() >= half*half {
			offset = bounds.shortest(offset)
		}
		switch {
		case anyRemoved && !b.Alive():
			if s == &n.search {
				grid.remove(id)
			}
		case b != self && offset.Len2() < radius*radius:
			found[count].Body, found[count].Offset = b, offset
			count++
			w.noteSeen(b)
		}
	}
	// Reading the bodies one after another lets the processor fetch them all at once, ahead of the caller.
	warmth := 0.0
	for _, id := range ids {
		b := n.bodies[id]
		warmth += b.vel.X + float64(oneIf(b.Alive()))
	}
	s.warmth = warmth
	return found[:count]
}

// candidates is the ids of the points within radius of a wrapped centre, and perhaps of others, in order.
func (s *Search) candidates(bounds *enclosure, grid *pointGrid, centre vec.Vec3, radius float64, limit int) []int32 {
	box, margin := bounds.around(centre, radius)
	s.ids = s.ids[:0]
	for _, shift := range s.images(bounds, grid, &box) {
		image := broadphase.Box{Low: box.Low.Add(shift), High: box.High.Add(shift)}
		if grid.strayed {
			s.ids = grid.strays.Query(&image, s.ids)
		}
		s.runs = grid.runsIn(&image, s.runs[:0])
		for _, run := range s.runs {
			s.ids = within(grid.points[run.first:run.end], centre.Add(shift), radius+margin, s.ids)
		}
	}
	return s.order.sort(s.ids, limit) // the order of a grid's answers depends on its history
}

// images is the shifts that bring a box over a grid's points.
func (s *Search) images(bounds *enclosure, grid *pointGrid, box *broadphase.Box) []vec.Vec3 {
	if s.shifts = append(s.shifts[:0], vec.Vec3{}); bounds.wraps && !bounds.surrounds(box) {
		s.shifts = bounds.images(*box, grid.extent, s.shifts[:0])
	}
	return s.shifts
}

// surrounds reports whether a box crosses no seam.
func (e *enclosure) surrounds(box *broadphase.Box) bool {
	return (e.period.X == 0 || box.Low.X > e.Min.X && box.High.X < e.Max.X) &&
		(e.period.Y == 0 || box.Low.Y > e.Min.Y && box.High.Y < e.Max.Y) &&
		(e.period.Z == 0 || box.Low.Z > e.Min.Z && box.High.Z < e.Max.Z)
}

// around is a box that holds the nearest image of every point within radius of centre. It has
// a margin for the round-off in an offset, and in a shift by a period.
func (e *enclosure) around(centre vec.Vec3, radius float64) (box broadphase.Box, margin float64) {
	reach := vec.XYZ(radius, radius, radius)
	if e.wraps {
		half := func(period float64) float64 {
			if period > 0 && period < 2*radius {
				return period / 2
			}
			return radius
		}
		reach = vec.XYZ(half(e.period.X), half(e.period.Y), half(e.period.Z))
	}
	margin = 0x1p-48 * (radius + sumAbs(centre) + sumAbs(e.period))
	reach = reach.Add(vec.XYZ(margin, margin, margin))
	return broadphase.Box{Low: centre.Sub(reach), High: centre.Add(reach)}, margin
}

// noteSeen links a body to the one whose force is being worked out, as reading its position does.
func (w *World) noteSeen(b *Body) {
	if w.stage != nil {
		w.motionOf(b)
	}
}

// nearby is where the bodies are, kept from one question to the next.
type nearby struct {
	current  bool
	stage    *stage
	bounds   *enclosure
	frame    int
	removals int

	bodies []*Body    // oldest first, with those removed since
	pos    []vec.Vec3 // wrapped
	moved  []*Body    // or added, since pos was brought up to date
	room   int        // how many bodies the grids were sized for
	grids  []pointGrid
	rays   rayIndex

	search Search
}

// forget is called whenever bodies move other than by being placed.
func (n *nearby) forget() { n.current = false }

// placed is called when the user has added a body, put it somewhere or changed its shape.
func (n *nearby) placed(b *Body) {
	if n.current = n.current && len(n.bodies)+len(n.moved) < n.room; n.current {
		n.moved = append(n.moved, b)
	}
}

func (n *nearby) stale(w *World) bool {
	return !n.current || n.stage != w.stage || n.bounds != w.bounds || n.frame != w.Frames()
}

// census brings w.nearby up to date.
func (w *World) census() *nearby {
	n := &w.nearby
	if n.stale(w) {
		w.recount()
	}
	for _, b := range n.moved {
		id, known := slices.BinarySearchFunc(n.bodies, b.id, compareID)
		if !known {
			n.bodies, n.pos = append(n.bodies, b), append(n.pos, vec.Vec3{})
		}
		n.pos[id] = b.Pos()
		for i := range n.grids {
			n.grids[i].put(int32(id), n.pos[id])
		}
		n.rays.update(int32(id), b, n.pos[id])
	}
	n.moved = n.moved[:0]
	return n
}

func (w *World) recount() {
	n := &w.nearby
	if s := w.stage; s != nil { // a force depends only on the bodies that it is told of
		defer func(reader *Body) { s.reader = reader }(s.reader)
		s.reader = nil
	}
	n.current, n.stage, n.bounds, n.frame, n.removals = true, w.stage, w.bounds, w.Frames(), w.removals
	n.bodies, n.moved, n.grids = append(n.bodies[:0], w.bodies.Live()...), n.moved[:0], n.grids[:0]
	n.pos, n.room = scratch.Resize(n.pos, len(n.bodies)), 2*len(n.bodies)+16
	n.rays.rays = 0
	for id, b := range n.bodies {
		n.pos[id] = w.bounds.wrap(b.Pos())
	}
}

// suited is a grid with cells about as wide as radius, or nil. Each scale has its own, so a script may mix them freely.
func (n *nearby) suited(radius float64) *pointGrid {
	for i := range n.grids {
		if grid := &n.grids[i]; radius <= 2*grid.cell && grid.cell <= 2*radius {
			return grid
		}
	}
	return nil
}

func (n *nearby) gridFor(radius float64) *pointGrid {
	if grid := n.suited(radius); grid != nil {
		return grid
	}
	n.grids = slices.Grow(n.grids, 1)[:len(n.grids)+1]
	grid := &n.grids[len(n.grids)-1]
	grid.fill(n.pos, radius)
	return grid
}
