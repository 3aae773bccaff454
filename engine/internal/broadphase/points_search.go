package broadphase

import "github.com/simsh/simsh/engine/vec"

// Searcher is the scratch space that one thread needs to search a PointGrid. Each result lasts until the next call.
type Searcher struct {
	ids    []int32
	shifts []vec.Vec3
	runs   []Run
	order  idSet
}

// Near is the ids, in order, of the points within radius of a wrapped centre, and perhaps of others. All ids are below limit.
func (s *Searcher) Near(domain *Domain, grid *PointGrid, centre vec.Vec3, radius float64, limit int) []int32 {
	box, margin := domain.Around(centre, radius)
	s.ids = s.ids[:0]
	for _, shift := range s.Images(domain, grid, &box) {
		image := box.Shifted(shift)
		if grid.anyMoved {
			s.ids = grid.moved.Query(&image, s.ids)
		}
		s.runs = grid.runsIn(&image, s.runs[:0])
		for _, run := range s.runs {
			s.ids = within(grid.Points[run.First:run.End], centre.Add(shift), radius+margin, s.ids)
		}
	}
	return s.order.sort(s.ids, limit) // the order of a grid's answers depends on its history
}

// Examined is how many points the last Near found, with repeats.
func (s *Searcher) Examined() int { return len(s.ids) }

// Images is the shifts that bring a box over a grid's points.
func (s *Searcher) Images(domain *Domain, grid *PointGrid, box *Box) []vec.Vec3 {
	if domain.Wraps && !domain.surrounds(box) {
		s.shifts = domain.Images(*box, grid.extent, s.shifts[:0])
	} else {
		s.shifts = append(s.shifts[:0], vec.Vec3{})
	}
	return s.shifts
}

// Runs is parts of the grid's Points, in order and without overlap, that hold all those in a box. None must have been Put.
func (s *Searcher) Runs(grid *PointGrid, box *Box) []Run {
	s.runs = grid.runsIn(box, s.runs[:0])
	runs := s.runs
	for i := range runs { // There are few, so they are sorted by insertion.
		for j := i; j > 0 && runs[j].First < runs[j-1].First; j-- {
			runs[j], runs[j-1] = runs[j-1], runs[j]
		}
	}
	for i := 1; i < len(runs); i++ {
		covered := runs[i-1].End
		runs[i] = Run{max(runs[i].First, covered), max(runs[i].End, covered)}
	}
	return runs
}
