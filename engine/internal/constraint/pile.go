package constraint

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// PileSolver is a Solver for thousands of contact points and nothing else, with sweeps that threads can share.
//
// Contacts must come in order of their lower body, as a breadth-first search meets them. They are cut into blocks
// such that no block has a body in common with the next but one. So the even blocks can be swept all at once,
// and then the odd ones, with the same result on any number of threads.
type PileSolver struct {
	// Change is u for each body. Each block has a ground of its own after them.
	Change []Motion

	bodies []pileBody
	past   []pastMotion
	blocks []Block

	// The pass in progress:
	kernel       kernel
	parity       int
	beta         float64
	extrapolates bool
}

type pileBody struct {
	inverseMass float64
	compliance  [6]float64
}

// pastMotion is a body's change before the last sweep, and its search direction, for extrapolation between sweeps.
type pastMotion struct{ before, search Motion }

// Block is some consecutive contacts of a PileSolver. One thread at a time may use it.
type Block struct {
	First, End int // of its contacts

	pile      *PileSolver
	low, high int32 // its bodies are among these
	ground    int32
	bundles   []bundle
	filled    []uint8 // by bundle: its lanes in use
	open      int32   // the first that is not full
	after     []int32 // by body, from low: the bundle after its last
	slots     []int32 // by point: its bundle times lanes, plus its lane
	sums      sums
}

// Point is a point of contact. Its multipliers and rates are along the normal and then the two tangents.
type Point struct {
	A, B            int32
	Axes            vec.Mat3
	LeverA, LeverB  vec.Vec3
	Friction        float64
	Target          vec.Vec3
	Lambda, Applied vec.Vec3
}

// Rates is how fast A's point moves against B's along the axes.
func (p *Point) Rates(a, b *Motion) vec.Vec3 {
	return p.Axes.Unapply(a.Linear.Sub(b.Linear).Add(a.Angular.Cross(p.LeverA)).Sub(b.Angular.Cross(p.LeverB)))
}

// Reset leaves no contacts, and Ground with the given number of other bodies.
func (s *PileSolver) Reset(bodies int) {
	s.bodies = scratch.Resize(s.bodies, bodies+1)
	s.past = scratch.Resize(s.past, bodies+1)
	s.blocks = s.blocks[:0]
}

// SetBody describes a body. Threads may set different ones at once.
func (s *PileSolver) SetBody(body int32, inverseMass float64, inverseInertia *vec.Mat3) {
	m := inverseInertia
	s.bodies[body] = pileBody{inverseMass, [...]float64{m.X.X, m.Y.Y, m.Z.Z, m.X.Y, m.X.Z, m.Y.Z}}
}

// AddContact assigns the next contact to a block. Block.Add is given its points later.
func (s *PileSolver) AddContact(a, b int32) {
	const fewestInBlock = 64
	low := min(a, b)
	high := max(a, b)
	count := len(s.blocks)
	if low == Ground {
		low = high
	}
	if count == 0 || s.blocks[count-1].End-s.blocks[count-1].First >= fewestInBlock && (count == 1 || low > s.blocks[count-2].high) {
		const apart = 3 // motions, so that no two grounds share a cache line
		s.blocks = slices.Grow(s.blocks, 1)[:count+1]
		next := &s.blocks[count]
		next.pile = s
		next.First, next.End = 0, 0
		next.low = low
		next.high = 0
		next.ground = int32(len(s.bodies) + apart*(count+1))
		count++
		if count > 1 {
			last := &s.blocks[count-2]
			next.First, next.End, next.high = last.End, last.End, last.high
		}
	}
	block := &s.blocks[count-1]
	block.End++
	block.high = max(block.high, high)
}

// Blocks lists the blocks of the contacts added.
func (s *PileSolver) Blocks() []Block { return s.blocks }

// Clear readies the block for its points.
func (b *Block) Clear() {
	b.bundles = b.bundles[:0]
	b.filled = b.filled[:0]
	b.slots = b.slots[:0]
	b.open = 0
	b.after = scratch.Resize(b.after, int(b.high-b.low)+1)
	clear(b.after)
}

// Add adds a point. It is put after every earlier one of its bodies, so a sweep is as if it took them in order.
func (b *Block) Add(p *Point) {
	index := b.open
	for _, body := range [...]int32{p.A, p.B} {
		if body != Ground {
			index = max(index, b.after[body-b.low])
		}
	}
	for int(index) < len(b.filled) && b.filled[index] == lanes {
		index++
	}
	if int(index) == len(b.filled) {
		grounds := [lanes]int32{b.ground, b.ground, b.ground, b.ground}
		b.bundles = slices.Grow(b.bundles, 1)[:index+1]
		b.filled = append(b.filled, 0)
		b.bundles[index] = bundle{}
		b.bundles[index].nodeA, b.bundles[index].nodeB = grounds, grounds
	}
	to, lane := &b.bundles[index], int(b.filled[index]%lanes)
	b.filled[index]++
	for int(b.open) < len(b.filled) && b.filled[b.open] == lanes {
		b.open++
	}
	b.slots = append(b.slots, index*lanes+int32(lane))
	if p.A != Ground {
		to.nodeA[lane] = p.A
		b.after[p.A-b.low] = index + 1
		to.a.fill(lane, p.LeverA, &b.pile.bodies[p.A])
	}
	if p.B != Ground {
		to.nodeB[lane] = p.B
		b.after[p.B-b.low] = index + 1
		to.b.fill(lane, p.LeverB, &b.pile.bodies[p.B])
	}
	to.axes[0].set(lane, p.Axes.X)
	to.axes[1].set(lane, p.Axes.Y)
	to.axes[2].set(lane, p.Axes.Z)
	to.target.set(lane, p.Target)
	to.lambda.set(lane, p.Lambda)
	to.step.set(lane, p.Lambda.Sub(p.Applied))
	to.friction[lane] = p.Friction
}

func (s *side) fill(lane int, lever vec.Vec3, body *pileBody) {
	lane %= lanes
	s.lever.set(lane, lever)
	c, from := &s.compliance, &body.compliance
	s.inverseMass[lane], c[0][lane], c[1][lane], c[2][lane] = body.inverseMass, from[0], from[1], from[2]
	c[3][lane], c[4][lane], c[5][lane] = from[3], from[4], from[5]
}

func (b *Block) slot(point int) (*bundle, int) {
	slot := uint32(b.slots[point])
	return &b.bundles[slot/lanes], int(slot % lanes)
}

// Measure readies the block's answers, after Solve.
func (b *Block) Measure() { measure.run(b.bundles, b.pile.Change, &b.sums) }

// Result is a point's multipliers, and the change that they make in its rates.
func (b *Block) Result(point int) (lambda, change vec.Vec3) {
	p, lane := b.slot(point)
	return p.lambda.at(lane), p.step.at(lane)
}

// Retarget gives a point of a solved pile a new target along its normal, for SolvePositions.
func (b *Block) Retarget(point int, target float64) {
	p, lane := b.slot(point)
	p.target[0][lane], p.lambda[0][lane], p.step[0][lane], p.search[0][lane] = target, 0, 0, 0
}

// Pool shares work among threads.
type Pool interface {
	ParallelFor(blocks int, task parallel.Task)
}

// Solve is Solver.Solve, by sweeps alone.
func (s *PileSolver) Solve(pool Pool, tolerance float64, passes int) {
	s.resetChange()
	_, largest := s.pass(pool, warmStart)
	s.relax(pool, sweep, tolerance*largest, passes)
}

// SolvePositions solves afresh and without friction, once every point has been retargeted. The tolerance is absolute.
func (s *PileSolver) SolvePositions(pool Pool, tolerance float64, passes int) {
	s.resetChange()
	s.relax(pool, sweepNormals, tolerance, passes)
}

func (s *PileSolver) resetChange() {
	s.Change = scratch.Resize(s.Change, int(s.blocks[len(s.blocks)-1].ground)+1)
	s.extrapolates = false
	clear(s.Change)
}

// relax runs Gauss-Seidel sweeps, accelerated by nonsmooth conjugate gradients as in Solver.
func (s *PileSolver) relax(pool Pool, k kernel, tolerance float64, passes int) {
	s.beta = 0
	s.extrapolates = true
	for pass, previous := 0, 0.0; pass < passes; pass++ {
		energy, largest := s.pass(pool, k)
		if largest <= tolerance {
			return
		}
		s.beta = energy / previous
		previous = energy
		if !(s.beta < 1) {
			s.beta = 0
		}
	}
}

func (s *PileSolver) pass(pool Pool, k kernel) (energy, largest float64) {
	for s.kernel, s.parity = k, 0; s.parity < 2; s.parity++ {
		pool.ParallelFor((len(s.blocks)+1-s.parity)/2, (*pilePass)(s))
	}
	for i := range s.blocks {
		total := &s.blocks[i].sums
		for lane := range lanes {
			energy += total.energy[lane]
			largest = greater(total.largest[lane], largest)
		}
	}
	return energy, largest
}

type pilePass PileSolver

func (s *pilePass) Do(_, half int) {
	index := 2*half + s.parity
	b := &s.blocks[index]
	if s.parity == 0 && s.extrapolates { // each body is extrapolated by the even block that has it, or else the one before
		end := int32(len(s.bodies))
		if index+2 < len(s.blocks) {
			end = s.blocks[index+2].low
		}
		extrapolateMotions(s.Change[b.low:end], s.past[b.low:end], s.beta)
	}
	total := sums{beta: numbers{s.beta, s.beta, s.beta, s.beta}}
	s.kernel.run(b.bundles, s.Change, &total)
	b.sums = total
}

func extrapolateMotions(changes []Motion, pasts []pastMotion, beta float64) {
	for i := range changes {
		change, past := &changes[i], &pasts[i]
		linear, angular := change.Linear, change.Angular
		if beta != 0 {
			linear = linear.AddScaled(beta, past.search.Linear)
			angular = angular.AddScaled(beta, past.search.Angular)
		}
		past.search.Linear = linear.Sub(past.before.Linear)
		past.search.Angular = angular.Sub(past.before.Angular)
		change.Linear = linear
		change.Angular = angular
		past.before.Linear = linear
		past.before.Angular = angular
	}
}
