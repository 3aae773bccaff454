// Package constraint finds the forces, impulses or displacements that hold bodies to their constraints.
//
// With J the matrix of the rows' Jacobians and M the masses and inertias, the multipliers λ change the bodies
// by u = M⁻¹Jᵀ(λ − Applied), and satisfy for each row
//
//	(Ju)ᵢ = Targetᵢ, or else λᵢ is at the bound that (Ju)ᵢ is beyond.
//
// The bounds are Least and Most, or for a pair of friction rows the disc |λ| ≤ Friction·λₙ. Without friction that
// is the minimum of a quadratic which every iteration lowers, so an unfinished solve for velocities adds no energy.
package constraint

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Ground is the body that nothing moves.
const Ground = 0

// Motion is a body's velocity and spin, or a change in them, or a small displacement and turn.
type Motion struct{ Linear, Angular vec.Vec3 }

// Scale is the motion times a factor.
func (m Motion) Scale(by float64) Motion { return Motion{m.Linear.Scale(by), m.Angular.Scale(by)} }

// Jacobian is the direction in which a row acts on A, and against which on B.
type Jacobian struct{ Linear, TurnA, TurnB vec.Vec3 }

// Along is the rate of the row's gap when its bodies move so.
func (j *Jacobian) Along(a, b *Motion) float64 {
	return j.Linear.Dot(a.Linear.Sub(b.Linear)) + j.TurnA.Dot(a.Angular) - j.TurnB.Dot(b.Angular)
}

// Row is one constraint.
type Row struct {
	A, B int32
	Jacobian
	Target      float64
	Least, Most float64
	Lambda      float64 // a first guess, and then the answer
	Applied     float64 // the part of it that the bodies have had already
	// Friction, if above 0, makes the next two rows this one's tangents. Their Linear parts are at right angles to its own.
	Friction float64
	// Terms, if there are any, take the place of A, B and the Jacobian. Each is of a different body.
	Terms []Term

	spinA, spinB   vec.Vec3 // the bodies' response to a unit λ
	diagonal, mass float64  // (JM⁻¹Jᵀ)ᵢᵢ and its inverse; both 0 if the row moves nothing
	coupling       float64  // of a tangent: the rate that a unit λ of its normal gives it
	step, search   float64  // the change of λ in the last sweep, and its search direction in relax
}

// Term is one body's part of a row that joins more than two, as a rope over a movable pulley does.
type Term struct {
	Body         int32
	Linear, Turn vec.Vec3

	spin   vec.Vec3   // the body's response to a unit λ
	scaled [6]float64 // for Newton's method
}

// Along is the rate of the row's gap when the body moves so.
func (t *Term) Along(motion *Motion) float64 {
	return t.Linear.Dot(motion.Linear) + t.Turn.Dot(motion.Angular)
}

// Rate is the rate of the row's gap when the bodies move so.
func (r *Row) Rate(motions []Motion) float64 {
	rate := r.Along(&motions[r.A], &motions[r.B])
	for i := range r.Terms {
		rate += r.Terms[i].Along(&motions[r.Terms[i].Body])
	}
	return rate
}

// Solver holds one problem, and reuses its memory for the next.
type Solver struct {
	Rows []Row
	// Change is u for each body.
	Change []Motion
	// Violation is how far the bodies are off their constraints, relative to their size, if rows may be redundant. The targets
	// then contradict each other by about that share of the largest, or of Scale.
	Violation, Scale float64
	// Enough is an error that will do, whatever the tolerance. Reset clears these three.
	Enough float64

	// Singular says that the last solve ended at rows which nearly contradict each other.
	Singular bool

	inverseMass    []float64
	inverseInertia []vec.Mat3
	descent
	newton
	before []Motion
	// For relax: the size of the last sweep's steps, and the share of their search directions that the rows have yet to add.
	energy, beta float64
}

// Reset leaves no rows, and no body but Ground.
func (s *Solver) Reset() {
	s.Rows, s.inverseMass, s.inverseInertia = s.Rows[:0], s.inverseMass[:0], s.inverseInertia[:0]
	s.Violation, s.Scale, s.Enough = 0, 0, 0
	s.AddBody(0, vec.Mat3{})
}

// AddBody adds a body and returns its number.
func (s *Solver) AddBody(inverseMass float64, inverseInertia vec.Mat3) int32 {
	s.inverseMass, s.inverseInertia = append(s.inverseMass, inverseMass), append(s.inverseInertia, inverseInertia)
	return int32(len(s.inverseMass) - 1)
}

// EqualizeMasses scales each body's mass and inertia so that its mass is 1. The multipliers start again from 0.
func (s *Solver) EqualizeMasses() {
	for i := range s.Rows {
		s.Rows[i].Lambda = 0
	}
	for i := Ground + 1; i < len(s.inverseMass); i++ {
		mass, m := 1/s.inverseMass[i], &s.inverseInertia[i]
		*m = vec.Mat3{X: m.X.Scale(mass), Y: m.Y.Scale(mass), Z: m.Z.Scale(mass)}
		s.inverseMass[i] = 1
	}
}

// AddRow adds a row with no bounds, and returns it.
func (s *Solver) AddRow(a, b int32, jacobian *Jacobian) *Row {
	s.Rows = slices.Grow(s.Rows, 1)[:len(s.Rows)+1]
	row := &s.Rows[len(s.Rows)-1]
	row.A, row.B, row.Jacobian = a, b, *jacobian
	row.Least, row.Most = math.Inf(-1), math.Inf(1)
	row.Target, row.Lambda, row.Applied, row.Friction = 0, 0, 0, 0
	row.Terms = row.Terms[:0]
	return row
}

// FewPasses are too few for anything but sweeps to pay.
const FewPasses = 40

// firstSweeps cost about as much as Newton's method.
const firstSweeps = 50

// Solve iterates until no row is off by more than tolerance times the size of the problem, or for about the cost of the
// given number of passes over the rows. Gauss-Seidel sweeps come first, and finish
// an easy problem. A hard one goes on to Newton's method or, if it is too wide to factorize, to conjugate gradients.
func (s *Solver) Solve(tolerance float64, passes int) {
	s.Singular = false
	size := s.prepare()
	tolerance = max(tolerance*size, s.Enough)
	if len(s.Rows) == 1 {
		passes = min(passes, 1)
	}
	if passes <= FewPasses {
		if passes > 0 {
			s.relax(tolerance, passes)
		}
		return
	}
	// Sweeps would share the load unevenly among redundant joints, so those go straight to Newton's method.
	bounded := slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Least > math.Inf(-1) })
	if bounded && s.relax(tolerance, min(passes, firstSweeps)) {
		return
	}
	if steps := s.layOut(passes); steps > 0 {
		s.solveNewton(tolerance, size, bounded, steps)
		return
	}
	for sweeps := 2; passes > 0; sweeps = min(2*sweeps, FewPasses/2) {
		passes -= sweeps
		if s.relax(tolerance, sweeps) {
			return
		}
		passes -= s.descend(tolerance, passes)
	}
	s.relax(tolerance, 1)
}

// relax sweeps, and reports whether it has converged. It extrapolates along a search direction, and starts
// afresh when they stop gaining: the nonsmooth nonlinear conjugate gradients of Silcowitz-Hansen, Niebe and Erleben.
func (s *Solver) relax(tolerance float64, passes int) bool {
	s.searchMotion, s.before = scratch.Resize(s.searchMotion, len(s.Change)), scratch.Resize(s.before, len(s.Change))
	clear(s.searchMotion)
	s.beta = 0
	for i := range s.Rows {
		s.Rows[i].step, s.Rows[i].search = 0, 0
	}
	for previous := 0.0; ; passes-- {
		copy(s.before, s.Change)
		if converged := s.sweep() <= tolerance; converged || passes <= 1 {
			return converged
		}
		beta := s.energy / previous
		previous = s.energy
		if !(beta < 1) {
			beta = 0
		}
		s.beta = beta
		for body := range s.Change {
			change, search, before := &s.Change[body], &s.searchMotion[body], &s.before[body]
			change.Linear, change.Angular = change.Linear.AddScaled(beta, search.Linear), change.Angular.AddScaled(beta, search.Angular)
			search.Linear, search.Angular = change.Linear.Sub(before.Linear), change.Angular.Sub(before.Angular)
		}
	}
}

// prepare applies the first guess, and returns the size of the largest row that matters.
func (s *Solver) prepare() (largest float64) {
	s.Change = scratch.Resize(s.Change, len(s.inverseMass))
	clear(s.Change)
	for i := range s.Rows {
		row := &s.Rows[i]
		row.spinA, row.spinB = s.inverseInertia[row.A].Apply(row.TurnA), s.inverseInertia[row.B].Apply(row.TurnB)
		diagonal := row.Linear.Len2()*(s.inverseMass[row.A]+s.inverseMass[row.B]) + row.spinA.Dot(row.TurnA) + row.spinB.Dot(row.TurnB)
		for k := range row.Terms {
			term := &row.Terms[k]
			term.spin = s.inverseInertia[term.Body].Apply(term.Turn)
			diagonal += term.Linear.Len2()*s.inverseMass[term.Body] + term.spin.Dot(term.Turn)
		}
		row.diagonal = diagonal
		for k := 1; k <= 2 && row.Friction > 0; k++ {
			tangent := &s.Rows[i+k]
			tangent.coupling = tangent.TurnA.Dot(row.spinA) + tangent.TurnB.Dot(row.spinB)
		}
		row.mass = 0
		row.Lambda = clamp(row.Lambda, row.Least, row.Most)
		if diagonal == 0 {
			continue
		}
		row.mass = 1 / diagonal
		if row.Lambda != row.Applied {
			s.push(s.Change, row, row.Lambda-row.Applied)
		}
		if size := math.Abs(row.Target) + math.Abs(row.Applied)*diagonal; size > largest && (row.Target > 0 || row.Lambda > row.Least) {
			largest = size
		}
	}
	return largest
}

// clamp is quicker than min and max, which must look for NaN.
func clamp(x, least, most float64) float64 {
	if x < least {
		return least
	} else if x > most {
		return most
	}
	return x
}

func (s *Solver) push(change []Motion, row *Row, amount float64) {
	a, b := &change[row.A], &change[row.B]
	a.Linear, a.Angular = a.Linear.AddScaled(amount*s.inverseMass[row.A], row.Linear), a.Angular.AddScaled(amount, row.spinA)
	b.Linear, b.Angular = b.Linear.AddScaled(-amount*s.inverseMass[row.B], row.Linear), b.Angular.AddScaled(-amount, row.spinB)
	for i := range row.Terms {
		term := &row.Terms[i]
		c := &change[term.Body]
		c.Linear, c.Angular = c.Linear.AddScaled(amount*s.inverseMass[term.Body], term.Linear), c.Angular.AddScaled(amount, term.spin)
	}
}

func (s *Solver) residual(row *Row) float64 { return row.Target - row.Rate(s.Change) }

// sweep satisfies each row in turn, and returns the largest correction.
func (s *Solver) sweep() (largest float64) {
	s.energy = 0
	for i := 0; i < len(s.Rows); i++ {
		var size float64
		if row := &s.Rows[i]; row.Friction == 0 {
			row.extrapolate(s.beta)
			size = s.set(row, clamp(row.Lambda+s.residual(row)*row.mass, row.Least, row.Most))
		} else {
			size = s.sweepPoint((*[3]Row)(s.Rows[i:]))
			i += 2
		}
		largest = greater(size, largest)
	}
	return largest
}

// sweepPoint satisfies a normal row and then its tangents. It reads and writes their bodies once, since the next point waits for that.
func (s *Solver) sweepPoint(rows *[3]Row) (size float64) {
	normal, first, second := &rows[0], &rows[1], &rows[2]
	normal.extrapolate(s.beta)
	first.extrapolate(s.beta)
	second.extrapolate(s.beta)
	a, b := &s.Change[normal.A], &s.Change[normal.B]
	linear, spinA, spinB := a.Linear.Sub(b.Linear), a.Angular, b.Angular
	residual := normal.Target - (normal.Linear.Dot(linear) + normal.TurnA.Dot(spinA) - normal.TurnB.Dot(spinB))
	size = s.record(normal, clamp(normal.Lambda+residual*normal.mass, normal.Least, normal.Most))

	// One step size for both, or sliding friction would not point against the slip.
	var x, y float64
	if radius := normal.Friction * normal.Lambda; radius > 0 {
		mass := clamp(first.mass, 0, second.mass)
		x = first.Target - (first.Linear.Dot(linear) + first.TurnA.Dot(spinA) - first.TurnB.Dot(spinB)) - normal.step*first.coupling
		y = second.Target - (second.Linear.Dot(linear) + second.TurnA.Dot(spinA) - second.TurnB.Dot(spinB)) - normal.step*second.coupling
		x, y, _ = toDisc(first.Lambda+x*mass, second.Lambda+y*mass, radius)
	}
	size = greater(s.record(first, x)+s.record(second, y), size)
	if size == 0 {
		return 0
	}
	n, u, v := normal.step, first.step, second.step
	impulse := normal.Linear.Scale(n).AddScaled(u, first.Linear).AddScaled(v, second.Linear)
	a.Linear = a.Linear.AddScaled(s.inverseMass[normal.A], impulse)
	a.Angular = spinA.AddScaled(n, normal.spinA).AddScaled(u, first.spinA).AddScaled(v, second.spinA)
	b.Linear = b.Linear.AddScaled(-s.inverseMass[normal.B], impulse)
	b.Angular = spinB.AddScaled(-n, normal.spinB).AddScaled(-u, first.spinB).AddScaled(-v, second.spinB)
	return size
}

// extrapolate gives a row its share of the extrapolation that relax has already given to the bodies.
func (r *Row) extrapolate(beta float64) {
	r.Lambda += beta * r.search
	r.search = beta*r.search + r.step
}

// record changes a row's λ, and returns by how much that moves the row. It leaves the bodies to the caller.
func (s *Solver) record(row *Row, lambda float64) float64 {
	row.step = lambda - row.Lambda
	row.Lambda = lambda
	s.energy += row.step * row.step * row.diagonal
	return math.Abs(row.step) * row.diagonal
}

// set is record, and moves the bodies.
func (s *Solver) set(row *Row, lambda float64) float64 {
	size := s.record(row, lambda)
	if row.step != 0 {
		s.push(s.Change, row, row.step)
	}
	return size
}
