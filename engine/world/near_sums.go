package world

import (
	"github.com/simsh/simsh/engine/internal/boids"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// NeighborSums sums over the neighbours of every one of some bodies, several times faster than Near.
// It is a copy of their motions, sorted by cell, which several threads may read.
type NeighborSums struct {
	domain           *broadphase.Domain
	radius, personal float64
	pos, vel         []vec.Vec3
	grid             broadphase.PointGrid
	members          []boids.Member // sorted
}

// Sums is those over one body's neighbours.
type Sums = boids.Sums

// Load copies and sorts the bodies. Neighbours are nearer than radius, and crowd a body if they are nearer than personal.
func (n *NeighborSums) Load(w *World, bodies []*Body, radius, personal float64) {
	count := len(bodies)
	n.domain = &w.bounds.Domain
	n.radius, n.personal = min(radius, widestSearch), personal
	n.pos, n.vel, n.members = scratch.Resize(n.pos, count), scratch.Resize(n.vel, count), scratch.Resize(n.members, count)
	for i, b := range bodies {
		pos, vel := w.motionOf(b)
		n.pos[i], n.vel[i] = n.domain.Wrap(pos), vel
	}
	n.grid.Fill(n.pos, n.radius)
	for place := range n.members {
		m, point := &n.members[place], &n.grid.Points[place]
		m.Pos, m.Vel, m.Index = point.Pos, n.vel[point.ID], float64(place)
	}
}

// Place is where the sorting put the body at an index among those given to Load.
func (n *NeighborSums) Place(index int) int { return int(n.grid.Places[index]) }

// Each visits the bodies in the places from first to end. The sums depend only on where the bodies are, and on first and end.
func (n *NeighborSums) Each(s *Search, first, end int, visit func(place int, vel vec.Vec3, sums Sums)) {
	for first < end {
		s.group.Begin(n.radius, n.personal)
		members := n.members[first : first+1]
		if 2*n.radius < n.domain.LeastPeriod() {
			members = n.sumGroup(s, n.members[first:min(first+boids.Lanes, end)])
		} else {
			n.sumOne(s, &members[0])
		}
		for lane := range members {
			visit(first+lane, members[lane].Vel, s.group.Sums(lane))
		}
		first += len(members)
	}
}

// sumGroup sums for the first of some members, and for those after it that are close by. It returns them.
// Only one image of a neighbour can be within the radius.
func (n *NeighborSums) sumGroup(s *Search, members []boids.Member) []boids.Member {
	first := members[0].Pos
	box, margin := n.domain.Around(first, n.radius)
	reach := n.radius + 2*margin
	widen := func(low, high *float64, x float64) {
		if x-reach < *low {
			*low = x - reach
		}
		if x+reach > *high {
			*high = x + reach
		}
	}
	for i := 1; i < len(members); i++ {
		pos := members[i].Pos
		if pos.Sub(first).Len2() > 5*n.radius*n.radius {
			members = members[:i]
			break
		}
		widen(&box.Low.X, &box.High.X, pos.X)
		widen(&box.Low.Y, &box.High.Y, pos.Y)
		widen(&box.Low.Z, &box.High.Z, pos.Z)
	}
	for _, shift := range s.searcher.Images(n.domain, &n.grid, &box) {
		for lane := range members {
			s.group.Place(lane, members[lane].Index, members[lane].Pos.Add(shift))
		}
		for _, run := range s.searcher.Runs(&n.grid, new(box.Shifted(shift))) {
			s.group.See(n.members[run.First:run.End])
		}
	}
	return members
}

// sumOne is for bounds so narrow that two images of a neighbour could be within the radius.
func (n *NeighborSums) sumOne(s *Search, self *boids.Member) {
	s.group.Place(0, self.Index, vec.Vec3{})
	for _, id := range s.searcher.Near(n.domain, &n.grid, self.Pos, n.radius, len(n.pos)) {
		other := n.members[n.grid.Places[id]]
		other.Pos = n.domain.Shortest(other.Pos.Sub(self.Pos))
		s.group.See([]boids.Member{other})
	}
}
