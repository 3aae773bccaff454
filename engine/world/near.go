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
	n := &w.nearby
	n.update()
	return n.search.in(w, n.gridFor(radius), place.Body, centre, radius, found), nil
}

// Search is the scratch space that one thread needs to ask what is near.
type Search struct {
	searcher broadphase.Searcher
	group    boids.Group
	sink     float64 // keeps prefetching reads from being optimised away
}

// Near is World.Near for several threads at once. It gives no answer if it would have to change the world's index,
// which one call of World.Near with a like radius brings up to date, or if that would give an error.
func (s *Search) Near(w *World, place Place, radius float64, found []Neighbor) (_ []Neighbor, answered bool) {
	centre, err := w.Locate(place)
	radius = min(radius, widestSearch)
	grid := w.nearby.suited(radius)
	if err != nil || grid == nil || w.nearby.isStale() || len(w.nearby.moved) > 0 {
		return found, false
	}
	return s.in(w, grid, place.Body, centre, radius, found), true
}

func (s *Search) in(w *World, grid *broadphase.PointGrid, self *Body, centre vec.Vec3, radius float64, found []Neighbor) []Neighbor {
	n, bounds := &w.nearby, w.bounds
	centre = bounds.Wrap(centre)
	ids := s.searcher.Near(&bounds.Domain, grid, centre, radius, len(n.bodies))
	half, anyRemoved := bounds.LeastPeriod()/2, n.removals != w.removals
	first := len(found)
	count := first
	found = slices.Grow(found, len(ids))[:count+len(ids)]
	for _, id := range ids {
		b, offset := n.bodies[id], n.pos[id].Sub(centre)
		square := offset.Len2()
		if square >= half*half {
			offset = bounds.Shortest(offset)
			square = offset.Len2()
		}
		switch {
		case anyRemoved && !b.Alive():
			if s == &n.search {
				grid.Remove(id)
			}
		case b != self && square < radius*radius:
			found[count].Body, found[count].Offset = b, offset
			count++
		}
	}
	// Reading the bodies one after another lets the processor fetch them all at once, ahead of the caller.
	sink := 0.0
	for i := first; i < count; i++ {
		sink += found[i].Body.vel.X
	}
	s.sink = sink
	for i := first; i < count && w.evaluating != nil; i++ {
		n.noteRead(found[i].Body)
	}
	return found[:count]
}

// nearby is an index of where the bodies are, kept from one question to the next.
type nearby struct {
	world   *World
	current bool
	// What the world had when the index was made:
	evaluating      *system
	bounds          *boundary
	frame, removals int

	bodies   []*Body    // oldest first, with those removed since
	pos      []vec.Vec3 // wrapped
	moved    []*Body    // or added, since pos was brought up to date
	capacity int        // how many bodies the grids were sized for
	grids    []broadphase.PointGrid
	rayGrid  broadphase.RayGrid
	rays     int // cast since the index was made

	search Search
	shifts []vec.Vec3
}

// invalidate is called whenever bodies move other than by being placed.
func (n *nearby) invalidate() { n.current = false }

// noteChanged is called when the user has added a body, put it somewhere or changed its shape.
func (n *nearby) noteChanged(b *Body) {
	n.current = n.current && len(n.bodies)+len(n.moved) < n.capacity
	if n.current {
		n.moved = append(n.moved, b)
	}
}

// noteRead links a body that was found to the one whose force is being worked out, as reading its position does.
func (n *nearby) noteRead(b *Body) {
	if s := n.world.evaluating; s != nil {
		s.noteRead(b)
	}
}

func (n *nearby) isStale() bool {
	w := n.world
	return !n.current || n.evaluating != w.evaluating || n.bounds != w.bounds || n.frame != w.Frames()
}

func (n *nearby) update() {
	if n.isStale() {
		n.rebuild()
	}
	for _, b := range n.moved {
		id, known := slices.BinarySearchFunc(n.bodies, b.id, compareID)
		if !known {
			n.bodies, n.pos = append(n.bodies, b), append(n.pos, vec.Vec3{})
		}
		n.pos[id] = b.Pos()
		for i := range n.grids {
			n.grids[i].Put(int32(id), n.pos[id])
		}
		if radius := n.rayRadius(int32(id)); n.hasRayGrid() && radius > 0 {
			n.rayGrid.Put(int32(id), n.pos[id], radius)
		}
	}
	n.moved = n.moved[:0]
}

func (n *nearby) rebuild() {
	w := n.world
	if s := w.evaluating; s != nil { // a force depends only on the bodies that it is told of
		defer func(focus *Body) { s.focus = focus }(s.focus)
		s.focus = nil
	}
	n.current = true
	n.evaluating, n.bounds = w.evaluating, w.bounds
	n.frame, n.removals = w.Frames(), w.removals
	n.bodies = append(n.bodies[:0], w.bodies.Live()...)
	n.moved, n.grids = n.moved[:0], n.grids[:0]
	n.capacity = 2*len(n.bodies) + 16
	n.rays = 0
	n.pos = scratch.Resize(n.pos, len(n.bodies))
	for id, b := range n.bodies {
		n.pos[id] = w.bounds.Wrap(b.Pos())
	}
}

// suited is a grid with cells about as wide as radius, or nil. Each scale has its own, so a script may mix them freely.
func (n *nearby) suited(radius float64) *broadphase.PointGrid {
	for i := range n.grids {
		if grid := &n.grids[i]; radius <= 2*grid.Cell && grid.Cell <= 2*radius {
			return grid
		}
	}
	return nil
}

func (n *nearby) gridFor(radius float64) *broadphase.PointGrid {
	if grid := n.suited(radius); grid != nil {
		return grid
	}
	n.grids = slices.Grow(n.grids, 1)[:len(n.grids)+1]
	grid := &n.grids[len(n.grids)-1]
	grid.Fill(n.pos, radius)
	return grid
}
