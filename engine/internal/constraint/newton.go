package constraint

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Sweeps stall on a tall stack, or a heavy body on a light one. For those the solver uses the augmented Lagrangian method. Each
// round makes the rows springs, with ε times their own diagonal D as compliance, and finds the change δu that balances them:
//
//	M δu = Jᵀ(γ − λ),  γ = project(λ + (residual − J δu)/εD)
//
// Then γ is the next λ. The balance is the minimum of a convex function, which Newton's method finds with a Cholesky factorization
// over the bodies. That matrix is positive however redundant the rows are, and λ changes by the least that will do.
// Friction is a projection on its cone. That alone would lift a sliding body, so each normal's residual is lowered by μ times the
// slip of the last round (De Saxcé's term; Acary, Cadoux, Lemaréchal and Malick 2011).

const (
	// The compliance starts large where rows may meet their bounds, which Newton's method then finds more easily.
	startCompliance, leastBoundedCompliance = 1e-2, 1e-9
	// A loop has more than a chain, which bounds its forces at a singular pose.
	leastLoopCompliance, leastCompliance = 1e-8, 1e-10
	// roundOff is the share of the largest multiplier that sums of them lose.
	roundOff                    = 1e-14
	mostRounds, mostNewtonSteps = 30, 150
	// mostStalls is how many rounds may gain next to nothing at the least compliance.
	mostStalls = 3
	// An error above this share of the largest row shows that friction has jammed.
	jammed = 1e-2
	// If Newton's method runs out of steps, sweeps take over, unless its error is below this share. They would spoil a better answer.
	sweptError = 1e-4
	// flopsPerPass is what Newton's method may spend for each row and allowed pass. It needs fewestSteps to be of use.
	flopsPerPass, fewestSteps = 100, 15
)

// newton is the scratch space of that method. Its variables are w, where δu = Cw and CCᵀ = M⁻¹.
type newton struct {
	bodies                 []newtonBody
	rows                   []newtonRow
	matrix                 skyline
	factorized             bool // with the rows' present factors
	compliance             float64
	w, gradient, direction []float64
}

type newtonBody struct {
	offset, size int // of its variables
	linear       float64
	angular      [3]vec.Vec3 // the columns of C that are not zero
}

type newtonRow struct {
	a, b      [6]float64 // JC, for each body
	residual  float64
	stiffness float64 // 1/εD
	radius    float64 // of friction's disc, in the first tangent
	value     float64 // J δu
	slope     float64 // the rate of that along the search direction
	gamma     float64
	trial     float64 // before the projection
	factor    float64 // the projection's derivative; on the rim of a disc, that along the rim
	dual      float64 // for a tangent: an estimate of γ over the radius
}

// layOut numbers the variables, and returns how many of Newton's steps cost as much as the passes, or 0 if too few do.
// Bodies come in breadth-first order, whose reverse keeps the matrix narrow (Cuthill and McKee).
func (s *Solver) layOut(passes int) (steps int) {
	n := &s.newton
	n.bodies = scratch.Resize(n.bodies, len(s.inverseMass))
	n.bodies[Ground] = newtonBody{}
	count := 0
	for i := len(n.bodies) - 1; i > Ground; i-- {
		n.bodies[i] = newNewtonBody(s.inverseMass[i], s.inverseInertia[i], count)
		count += n.bodies[i].size
	}
	first := scratch.Resize(n.matrix.first, count)
	n.matrix.first = first
	for _, b := range n.bodies {
		for k := range b.size {
			first[b.offset+k] = b.offset
		}
	}
	couple := func(a, b int32) {
		early, late := &n.bodies[max(a, b)], &n.bodies[min(a, b)]
		for k := range late.size {
			first[late.offset+k] = min(first[late.offset+k], early.offset)
		}
	}
	for i := range s.Rows {
		row := &s.Rows[i]
		couple(row.A, row.B)
		for k, term := range row.Terms {
			for _, other := range row.Terms[:k] {
				couple(term.Body, other.Body)
			}
		}
	}
	budget, cost := flopsPerPass*passes*len(s.Rows), 2*flopsPerPass*len(s.Rows)
	for i := 0; i < count; i += 3 { // every third row stands for three
		for j := first[i]; j < i; j++ {
			cost += 3 * (j - max(first[i], first[j]) + 1)
		}
		if cost*fewestSteps > budget {
			return 0
		}
	}
	return min(budget/cost, mostNewtonSteps)
}

// newNewtonBody factorizes an inverse inertia, which is singular if the body cannot turn every way.
func newNewtonBody(inverseMass float64, m vec.Mat3, offset int) newtonBody {
	b := newtonBody{offset: offset, size: 3, linear: math.Sqrt(inverseMass)}
	least := 1e-14 * (m.X.X + m.Y.Y + m.Z.Z)
	for axis := range 3 {
		if column := m.Column(axis); column.At(axis) > least {
			column = column.Div(math.Sqrt(column.At(axis)))
			m = vec.Mat3{X: m.X.AddScaled(-column.X, column), Y: m.Y.AddScaled(-column.Y, column), Z: m.Z.AddScaled(-column.Z, column)}
			b.angular[b.size-3] = column
			b.size++
		}
	}
	return b
}

func (b *newtonBody) scale(linear, turn vec.Vec3, sign float64) [6]float64 {
	linear = linear.Scale(sign * b.linear)
	turn = turn.Scale(sign)
	return [...]float64{linear.X, linear.Y, linear.Z, b.angular[0].Dot(turn), b.angular[1].Dot(turn), b.angular[2].Dot(turn)}
}

// solveNewton takes at most some steps for the problem itself, whose largest row has the given size.
func (s *Solver) solveNewton(tolerance, size float64, bounded bool, steps int) {
	const noiseFactor, leastNoise, frictionNoise = 30, 1e-12, 1e-9
	s.prepareNewton()
	noise := (noiseFactor*s.Violation + leastNoise) * max(size, s.Scale)
	hasFriction := slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Friction > 0 })
	if hasFriction { // the points of a face cannot all stick exactly
		noise = max(noise, frictionNoise*size)
	}
	left, hasSteps := s.iterate(tolerance, noise, bounded, steps)
	switch {
	case hasFriction && !(left <= max(jammed*size, noise, tolerance)):
		s.solveConvex(max(tolerance, noise), steps)
	case bounded && !hasSteps && !(left <= sweptError*size):
		s.relax(tolerance, FewPasses)
	}
}

func (s *Solver) prepareNewton() {
	n, count := &s.newton, len(s.matrix.first)
	n.matrix.allocate()
	n.w, n.gradient, n.direction = scratch.Resize(n.w, count), scratch.Resize(n.gradient, count), scratch.Resize(n.direction, count)
	n.rows = scratch.Resize(n.rows, len(s.Rows))
	for i := range s.Rows {
		row := &s.Rows[i]
		n.rows[i] = newtonRow{a: n.bodies[row.A].scale(row.Linear, row.TurnA, 1), b: n.bodies[row.B].scale(row.Linear, row.TurnB, -1)}
		for k := range row.Terms {
			term := &row.Terms[k]
			term.scaled = n.bodies[term.Body].scale(term.Linear, term.Turn, 1)
		}
	}
	n.factorized = false
	// Redundant rows can hold any forces that cancel. Starting from none gives the least, and keeps noise from adding up.
	for i := 0; i < len(s.Rows) && s.Violation > 0; i++ {
		if row := &s.Rows[i]; row.Friction > 0 {
			i += 2
		} else if math.IsInf(row.Least, -1) {
			s.set(row, 0)
		}
	}
}

// iterate takes rounds to the tolerance, or for as long as they gain: rows may contradict each other by noise.
// It returns the error that is left.
func (s *Solver) iterate(tolerance, noise float64, bounded bool, steps int) (left float64, hasSteps bool) {
	// Off their constraints by δ, redundant rows have a false singular value of about δ. A compliance far above δ² ignores it.
	least := leastCompliance
	if s.Violation > 0 {
		least = leastLoopCompliance
	}
	compliance := min(max(100*s.Violation, least), startCompliance/10)
	if bounded {
		compliance, least = startCompliance, leastBoundedCompliance
	}
	previous, stalls := math.Inf(1), 0
	for range mostRounds {
		worst, largest := s.startRound()
		switch {
		case worst <= max(tolerance, roundOff*largest) || worst <= noise && worst > previous/2:
			return worst, true
		case worst > previous/4 && worst > noise && compliance > least:
			compliance = max(compliance/10, least)
		case worst < previous/2 || bounded && worst < previous/1.2:
		case !bounded || stalls == mostStalls:
			s.Singular = true
			return worst, true
		default:
			stalls++
		}
		previous = worst
		if !s.finishRound(compliance, &steps) {
			return worst, false
		}
	}
	return previous, true
}

// solveConvex starts again without De Saxcé's term. Where friction wedges a mechanism (Painlevé's paradox), rounds with that term
// hardly gain. Those without it always converge, to an answer that holds every joint and adds no energy, but lifts what still slides.
func (s *Solver) solveConvex(tolerance float64, steps int) {
	for i := range s.Rows {
		s.set(&s.Rows[i], clamp(0, s.Rows[i].Least, s.Rows[i].Most))
	}
	for round, compliance := 0, startCompliance; round < mostRounds; round++ {
		for i := range s.Rows {
			s.rows[i].residual = s.residual(&s.Rows[i])
		}
		if !s.finishRound(compliance, &steps) {
			if compliance > sweptError {
				s.relax(tolerance, FewPasses)
			}
			return
		}
		if !slices.ContainsFunc(s.Rows, func(row Row) bool { return math.Abs(row.step)*row.diagonal*compliance > tolerance }) {
			return
		}
		compliance = max(compliance/10, leastBoundedCompliance)
	}
}

// finishRound reports whether it had steps enough.
func (s *Solver) finishRound(compliance float64, steps *int) bool {
	if !s.balance(compliance, steps) {
		return false
	}
	for i := range s.Rows {
		s.set(&s.Rows[i], s.rows[i].gamma)
	}
	return true
}

// startRound notes the residuals and friction's bounds, and returns the most by which a sweep would move a row,
// and the most that one multiplier moves its own.
func (s *Solver) startRound() (worst, largest float64) {
	for i := range s.Rows {
		s.rows[i].residual = s.residual(&s.Rows[i])
		largest = max(largest, math.Abs(s.Rows[i].Lambda)*s.Rows[i].diagonal)
	}
	for i := 0; i < len(s.Rows); i++ {
		row := &s.Rows[i]
		if row.mass > 0 {
			worst = max(worst, math.Abs(clamp(row.Lambda+s.rows[i].residual*row.mass, row.Least, row.Most)-row.Lambda)*row.diagonal)
		}
		if row.Friction == 0 {
			continue
		}
		first, second := &s.Rows[i+1], &s.Rows[i+2]
		mass, radius := min(first.mass, second.mass), row.Friction*row.Lambda
		x, y, _ := toDisc(first.Lambda+s.rows[i+1].residual*mass, second.Lambda+s.rows[i+2].residual*mass, radius)
		worst = max(worst, math.Abs(x-first.Lambda)*first.diagonal+math.Abs(y-second.Lambda)*second.diagonal)
		s.rows[i].residual -= row.Friction * math.Hypot(s.rows[i+1].residual, s.rows[i+2].residual)
		i += 2
	}
	return worst, largest
}

// toDisc is the nearest point within a radius of the origin, and the factor that took it there.
func toDisc(x, y, radius float64) (nearX, nearY, factor float64) {
	square := x*x + y*y
	switch {
	case radius <= 0:
		return 0, 0, 0
	case square <= radius*radius:
		return x, y, 1
	}
	factor = radius / math.Sqrt(square)
	return x * factor, y * factor, factor
}
