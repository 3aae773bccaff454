package constraint

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// balance finds one round's γ, and reports whether it did so within the steps that are left.
func (s *Solver) balance(compliance float64, steps *int) bool {
	n := &s.newton
	clear(n.w)
	n.factorized = n.factorized && compliance == n.compliance
	n.compliance = compliance
	for i := range s.Rows {
		n.rows[i].value, n.rows[i].slope = 0, 0
		n.rows[i].stiffness = s.Rows[i].mass / compliance
		if i >= 2 && s.Rows[i-2].Friction > 0 { // one stiffness for both tangents, or friction would not oppose the slip
			stiffness := min(n.rows[i-2].stiffness, n.rows[i-1].stiffness, n.rows[i].stiffness)
			n.rows[i-2].stiffness, n.rows[i-1].stiffness, n.rows[i].stiffness = stiffness, stiffness, stiffness
			radius := max(s.Rows[i-2].Friction*s.Rows[i-2].Lambda, 1e-150)
			n.rows[i-1].dual, n.rows[i].dual, _ = toDisc(s.Rows[i-1].Lambda/radius, s.Rows[i].Lambda/radius, 1)
		}
	}
	s.evaluate(0)
	for ; *steps > 0; *steps-- {
		const balanced = 1e-2
		size := s.findGradient()
		if numeric.Dot(n.gradient, n.gradient) <= balanced*balanced*numeric.Dot(n.w, n.w)+roundOff*roundOff*size {
			return true
		}
		if !n.factorized {
			s.assemble()
		}
		clear(n.direction)
		addScaled(n.direction, -1, n.gradient)
		n.matrix.solve(n.direction)
		for i := range s.Rows {
			a, b, row := &n.bodies[s.Rows[i].A], &n.bodies[s.Rows[i].B], &n.rows[i]
			row.slope = numeric.Dot(row.a[:a.size], n.direction[a.offset:]) + numeric.Dot(row.b[:b.size], n.direction[b.offset:])
			for k := range s.Rows[i].Terms {
				term := &s.Rows[i].Terms[k]
				body := &n.bodies[term.Body]
				row.slope += numeric.Dot(term.scaled[:body.size], n.direction[body.offset:])
			}
		}
		s.updateDuals()
		length := s.searchLine()
		addScaled(n.w, length, n.direction)
		for i := range n.rows {
			n.rows[i].value += length * n.rows[i].slope
		}
	}
	return false
}

// updateDuals moves each estimate of friction by its linearization. Without those, Newton's method crawls on the rims of the discs
// (Chan, Golub and Mulet 1999).
func (s *Solver) updateDuals() {
	for i := range s.Rows {
		if s.Rows[i].Friction == 0 || s.rows[i+1].factor == 0 {
			continue
		}
		x, y := &s.rows[i+1], &s.rows[i+2]
		dx, dy := -x.slope*x.stiffness, -y.slope*y.stiffness
		size, outward := x.radius/x.factor, 0.0
		if x.factor < 1 {
			outward = (x.trial*dx + y.trial*dy) / size
		}
		x.dual, y.dual, _ = toDisc((x.trial+dx-x.dual*outward)/size, (y.trial+dy-y.dual*outward)/size, 1)
	}
}

// evaluate sets γ at a distance along the search direction, and returns the rows' part of the function's first two derivatives there.
func (s *Solver) evaluate(length float64) (slope, curvature float64) {
	for i := range s.Rows {
		r := &s.rows[i]
		r.trial = s.Rows[i].Lambda
		if r.stiffness > 0 {
			r.trial += (r.residual - r.value - length*r.slope) * r.stiffness
		}
	}
	set := func(i int, gamma, factor float64) {
		r := &s.rows[i]
		s.factorized = s.factorized && factor == r.factor
		r.gamma, r.factor = gamma, factor
		slope -= (gamma - s.Rows[i].Lambda) * r.slope
	}
	for i := 0; i < len(s.Rows); i++ {
		row, normal := &s.Rows[i], &s.rows[i]
		gamma, factor, mu := normal.trial, 1.0, row.Friction
		if mu > 0 {
			if slip := math.Sqrt(s.rows[i+1].trial*s.rows[i+1].trial + s.rows[i+2].trial*s.rows[i+2].trial); slip > mu*gamma {
				factor = 1 / (1 + mu*mu)
				gamma = factor * (gamma + mu*slip)
			}
		}
		if !(gamma > row.Least && gamma < row.Most) {
			gamma, factor = clamp(gamma, row.Least, row.Most), 0
		}
		set(i, gamma, factor)
		along := normal.slope
		if mu > 0 {
			first, second := &s.rows[i+1], &s.rows[i+2]
			first.radius = mu * gamma
			x, y, shrink := toDisc(first.trial, second.trial, first.radius)
			set(i+1, x, shrink)
			set(i+2, y, shrink)
			square := first.slope*first.slope + second.slope*second.slope
			if shrink > 0 && shrink < 1 { // On the rim friction grows only with the normal force.
				outward := (x*first.slope + y*second.slope) / first.radius
				square -= outward * outward
				along += mu * outward
			}
			curvature += shrink * first.stiffness * square
			i += 2
		}
		curvature += factor * normal.stiffness * along * along
	}
	return slope, curvature
}

// findGradient also returns the squared size of the terms that cancel in it.
func (s *Solver) findGradient() (size float64) {
	n := &s.newton
	copy(n.gradient, n.w)
	for i := range s.Rows {
		row, r := &s.Rows[i], &n.rows[i]
		if change := r.gamma - row.Lambda; change != 0 {
			a, b := &n.bodies[row.A], &n.bodies[row.B]
			addScaled(n.gradient[a.offset:], -change, r.a[:a.size])
			addScaled(n.gradient[b.offset:], -change, r.b[:b.size])
			for k := range row.Terms {
				body := &n.bodies[row.Terms[k].Body]
				addScaled(n.gradient[body.offset:], -change, row.Terms[k].scaled[:body.size])
			}
			size += r.gamma * r.gamma * row.diagonal
		}
	}
	return size
}

// assemble makes and factorizes the second derivative.
func (s *Solver) assemble() {
	s.matrix.setIdentity()
	for i := 0; i < len(s.Rows); i++ {
		row, normal := &s.Rows[i], &s.rows[i]
		a, b := normal.a, normal.b
		if row.Friction > 0 {
			s.addFriction(row, &s.rows[i+1], &s.rows[i+2], &a, &b)
			i += 2
		}
		if normal.factor > 0 {
			s.addSquare(row, normal.factor*normal.stiffness, &a, &b)
			s.addTerms(row.Terms, normal.factor*normal.stiffness)
		}
	}
	s.matrix.factorize()
	s.factorized = true
}

// addFriction adds the tangents' terms. If the point slides, it tilts the normal's parts a and b to the side of the cone.
func (s *Solver) addFriction(row *Row, x, y *newtonRow, a, b *[6]float64) {
	switch stiffness := x.factor * x.stiffness; x.factor {
	case 0:
	case 1:
		s.addSquare(row, stiffness, &x.a, &x.b)
		s.addSquare(row, stiffness, &y.a, &y.b)
	default:
		cos, sin := x.gamma/x.radius, y.gamma/x.radius
		var outA, outB, roundA, roundB [6]float64
		for k := range outA {
			outA[k], outB[k] = cos*x.a[k]+sin*y.a[k], cos*x.b[k]+sin*y.b[k]
			roundA[k], roundB[k] = cos*y.a[k]-sin*x.a[k], cos*y.b[k]-sin*x.b[k]
		}
		s.addSquare(row, stiffness, &roundA, &roundB)
		s.addSquare(row, stiffness*max(1-cos*x.dual-sin*y.dual, 0), &outA, &outB)
		addScaled(a[:], row.Friction, outA[:])
		addScaled(b[:], row.Friction, outB[:])
	}
}

// addSquare adds weight·vvᵀ to the matrix, where v has a part for each of a row's bodies.
func (s *Solver) addSquare(row *Row, weight float64, onEarly, onLate *[6]float64) {
	early, late := &s.bodies[row.A], &s.bodies[row.B]
	if early.offset > late.offset {
		early, late = late, early
		onEarly, onLate = onLate, onEarly
	}
	for k := range early.size {
		addScaled(s.matrix.row(early.offset+k, early.offset, early.offset+k+1), weight*onEarly[k], onEarly[:k+1])
	}
	for k := range late.size {
		addScaled(s.matrix.row(late.offset+k, late.offset, late.offset+k+1), weight*onLate[k], onLate[:k+1])
		if early.size > 0 {
			addScaled(s.matrix.row(late.offset+k, early.offset, early.offset+early.size), weight*onLate[k], onEarly[:early.size])
		}
	}
}

// addTerms is addSquare for a row's Terms.
func (s *Solver) addTerms(terms []Term, weight float64) {
	for _, onLate := range terms {
		for _, onEarly := range terms {
			early, late := &s.bodies[onEarly.Body], &s.bodies[onLate.Body]
			for k := 0; k < late.size && early.offset <= late.offset; k++ {
				width := min(early.size, late.offset+k+1-early.offset)
				addScaled(s.matrix.row(late.offset+k, early.offset, early.offset+width), weight*onLate.scaled[k], onEarly.scaled[:width])
			}
		}
	}
}

// searchLine is the distance to the minimum along the search direction, by Newton's method with bisection as its guard.
// It leaves the rows evaluated there.
func (s *Solver) searchLine() float64 {
	const flat, mostTries = 1e-3, 40
	n := &s.newton
	atStart, alongW, square := numeric.Dot(n.gradient, n.direction), numeric.Dot(n.w, n.direction), numeric.Dot(n.direction, n.direction)
	low, high, length := 0.0, math.Inf(1), 1.0
	for try := 0; ; try++ {
		slope, curvature := s.evaluate(length)
		slope += alongW + length*square
		if !(math.Abs(slope) > -flat*atStart) || try == mostTries {
			return length
		}
		if slope < 0 {
			low = length
		} else {
			high = length
		}
		length -= slope / (curvature + square)
		if !(length > low && length < high) {
			length = (low + min(high, 3*low+1)) / 2
		}
	}
}
