package constraint

import (
	"math"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// descent is the scratch space of conjugate gradients.
type descent struct {
	free         []freeRow
	searchMotion []Motion
}

// freeRow is a row that is clear of its bounds.
type freeRow struct {
	*Row
	residual, direction, product float64
	sticks                       bool // the next two free rows are its tangents
}

// descend runs preconditioned conjugate gradients on the free rows, until it has converged or one of them
// meets its bound. It returns the passes that it used.
func (s *Solver) descend(tolerance float64, passes int) (used int) {
	s.findFree()
	s.searchMotion = scratch.Resize(s.searchMotion, len(s.Change))
	for previous := math.Inf(1); used < passes; used++ {
		energy, worst := 0.0, 0.0
		for _, row := range s.free {
			energy += row.residual * row.residual * row.mass
			worst = max(worst, math.Abs(row.residual))
		}
		if !(worst > tolerance) {
			break
		}
		curvature, size := s.nextDirection(energy / previous)
		// With no curvature the direction is one in which redundant rows cancel each other and move nothing.
		// That leads somewhere only if it ends at a bound.
		const flat = 1e-15
		room := s.room()
		length := min(energy/curvature, room)
		if !(curvature > flat*size) {
			length = room
			if !(room*room*flat*size < energy*room) {
				break
			}
		}
		for i := range s.free {
			row := &s.free[i]
			row.Lambda = clamp(row.Lambda+length*row.direction, row.Least, row.Most)
			row.residual -= length * row.product
		}
		for body := range s.Change {
			change, searchMotion := &s.Change[body], &s.searchMotion[body]
			change.Linear = change.Linear.AddScaled(length, searchMotion.Linear)
			change.Angular = change.Angular.AddScaled(length, searchMotion.Angular)
		}
		previous = energy
		if length == room {
			break
		}
	}
	return used + 1
}

func (s *Solver) findFree() {
	s.free = s.free[:0]
	add := func(row *Row) { s.free = append(s.free, freeRow{Row: row, residual: s.residual(row)}) }
	for i := 0; i < len(s.Rows); i++ {
		row := &s.Rows[i]
		free := row.Lambda > row.Least && row.Lambda < row.Most && row.mass > 0
		if free {
			add(row)
		}
		if row.Friction == 0 {
			continue
		}
		const clear = 1 - 1e-9 // of the edge of the disc
		first, second := &s.Rows[i+1], &s.Rows[i+2]
		i += 2
		if free && math.Hypot(first.Lambda, second.Lambda) < clear*row.Friction*row.Lambda {
			s.free[len(s.free)-1].sticks = true
			add(first)
			add(second)
		}
	}
}

// nextDirection updates the search direction p, and returns pᵀJM⁻¹Jᵀp and its diagonal part.
func (s *Solver) nextDirection(beta float64) (curvature, size float64) {
	clear(s.searchMotion)
	for i := range s.free {
		row := &s.free[i]
		row.direction = row.residual*row.mass + beta*row.direction
		s.push(s.searchMotion, row.Row, row.direction)
	}
	for i := range s.free {
		row := &s.free[i]
		row.product = row.Rate(s.searchMotion)
		curvature += row.direction * row.product
		size += row.direction * row.direction / row.mass
	}
	return curvature, size
}

// room is how far the bounds let λ go in the search direction.
func (s *Solver) room() float64 {
	room := math.Inf(1)
	for i, row := range s.free {
		if row.direction < 0 {
			room = min(room, (row.Least-row.Lambda)/row.direction)
		} else if row.direction > 0 {
			room = min(room, (row.Most-row.Lambda)/row.direction)
		}
		if !row.sticks {
			continue
		}
		// The first root of |λₜ + s pₜ|² − μ²(λₙ + s pₙ)² = a s² + 2b s + c, where c < 0.
		x, y, mu2 := &s.free[i+1], &s.free[i+2], row.Friction*row.Friction
		a := x.direction*x.direction + y.direction*y.direction - mu2*row.direction*row.direction
		b := x.Lambda*x.direction + y.Lambda*y.direction - mu2*row.Lambda*row.direction
		c := min(x.Lambda*x.Lambda+y.Lambda*y.Lambda-mu2*row.Lambda*row.Lambda, 0)
		if below := b + math.Sqrt(b*b-a*c); below > 0 {
			room = min(room, -c/below)
		}
	}
	return room
}
