package world

import (
	"github.com/simsh/simsh/engine/internal/boids"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Crowd is some bodies, seated so that neighbours lie together in memory. For summing over the neighbours of them all
// it is several times quicker than Near. It is a copy, which several threads may read.
type Crowd struct {
	bounds           *enclosure
	radius, personal float64
	pos, vel         []vec.Vec3
	grid             pointGrid
	members          []boids.Member // by seat
}

// Surroundings is the sums over one body's neighbours.
type Surroundings = boids.Sums

// Gather seats the bodies. Neighbours are nearer than radius, and crowd a body if they are nearer than personal.
func (c *Crowd) Gather(w *World, bodies []*Body, radius, personal float64) {
	n := len(bodies)
	c.bounds, c.radius, c.personal = w.bounds, min(radius, widestSearch), personal
	c.pos, c.vel, c.members = scratch.Resize(c.pos, n), scratch.Resize(c.vel, n), scratch.Resize(c.members, n)
	for i, b := range bodies {
		pos, vel := w.motionOf(b)
		c.pos[i], c.vel[i] = w.bounds.wrap(pos), vel
	}
	c.grid.fill(c.pos, c.radius)
	for seat := range c.members {
		m, point := &c.members[seat], &c.grid.points[seat]
		m.Pos, m.Vel, m.Seat = point.pos, c.vel[point.id], float64(seat)
	}
}

// Seat is the seat of the body at an index among those given to Gather.
func (c *Crowd) Seat(index int) int { return int(c.grid.places[index]) }

// Survey visits the bodies in the seats from first to end.
// The sums depend only on where the bodies are, and on first and end.
func (c *Crowd) Survey(s *Search, first, end int, visit func(seat int, vel vec.Vec3, around Surroundings)) {
	for first < end {
		s.group.Begin(c.radius, c.personal)
		looking := c.members[first : first+1]
		if 2*c.radius < c.bounds.narrowest() {
			looking = c.lookTogether(s, c.members[first:min(first+boids.Lanes, end)])
		} else {
			c.lookAlone(s, &looking[0])
		}
		for lane := range looking {
			visit(first+lane, looking[lane].Vel, s.group.Sums(lane))
		}
		first += len(looking)
	}
}

// lookTogether sums for the first of some members, and for those after it that are close by. It returns them.
// Only one image of another can be in sight.
func (c *Crowd) lookTogether(s *Search, members []boids.Member) []boids.Member {
	first := members[0].Pos
	box, margin := c.bounds.around(first, c.radius)
	reach := c.radius + 2*margin
	for i := 1; i < len(members); i++ {
		pos := members[i].Pos
		if pos.Sub(first).Len2() > 5*c.radius*c.radius {
			members = members[:i]
			break
		}
		widen := func(low, high *float64, x float64) {
			if x-reach < *low {
				*low = x - reach
			}
			if x+reach > *high {
				*high = x + reach
			}
		}
		widen(&box.Low.X, &box.High.X, pos.X)
		widen(&box.Low.Y, &box.High.Y, pos.Y)
		widen(&box.Low.Z, &box.High.Z, pos.Z)
	}
	for _, shift := range s.images(c.bounds, &c.grid, &box) {
		for lane := range members {
			s.group.Place(lane, members[lane].Seat, members[lane].Pos.Add(shift))
		}
		s.runs = c.grid.runsIn(&broadphase.Box{Low: box.Low.Add(shift), High: box.High.Add(shift)}, s.runs[:0])
		for _, run := range disjoint(s.runs) {
			s.group.See(c.members[run.first:run.end])
		}
	}
	return members
}

// lookAlone is for bounds so narrow that a member could see two images of another.
func (c *Crowd) lookAlone(s *Search, self *boids.Member) {
	s.group.Place(0, self.Seat, vec.Vec3{})
	for _, id := range s.candidates(c.bounds, &c.grid, self.Pos, c.radius, len(c.pos)) {
		other := c.members[c.grid.places[id]]
		other.Pos = c.bounds.shortest(other.Pos.Sub(self.Pos))
		s.group.See([]boids.Member{other})
	}
}

// disjoint puts runs in order and trims them so that no point is in two. There are few, so it sorts by insertion.
func disjoint(runs []run) []run {
	for i := range runs {
		for j := i; j > 0 && runs[j].first < runs[j-1].first; j-- {
			runs[j], runs[j-1] = runs[j-1], runs[j]
		}
	}
	for i := 1; i < len(runs); i++ {
		covered := runs[i-1].end
		runs[i] = run{max(runs[i].first, covered), max(runs[i].end, covered)}
	}
	return runs
}
