package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/internal/nbody"
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// LennardJones is the force between neutral atoms.
//
//	U = 4 Epsilon ((Sigma/r)¹² − (Sigma/r)⁶)
//
// Beyond a Cutoff that is not 0 there is no force, and U is shifted to be zero there, so that energy is conserved.
type LennardJones struct {
	On                     Selection
	Epsilon, Sigma, Cutoff float64
}

func init() {
	registerForce("lennard_jones", func(a *Archive, r *checkpoint.Record, l *LennardJones) {
		a.ExchangeSelection(r, &l.On)
		r.Number("epsilon", &l.Epsilon)
		r.Number("sigma", &l.Sigma)
		r.Number("cutoff", &l.Cutoff)
	})
}

// Validate implements ForceDef.
func (l LennardJones) Validate(w *World) error {
	return cmp.Or(l.On.Validate(w), checkNonNegative("epsilon", l.Epsilon), checkPositive("sigma", l.Sigma),
		checkNonNegative("cutoff", l.Cutoff))
}

// Flags implements ForceDef.
func (LennardJones) Flags() Flags { return 0 }

// Includes implements PairLaw.
func (l LennardJones) Includes(b *Body) bool { return l.On.Has(b) }

// sixthPower is (sigma/r)⁶, given 1/r².
func sixthPower(sigma, inverse2 float64) float64 {
	square := sigma * sigma * inverse2
	return square * square * square
}

func (l LennardJones) pairEnergy(distance2 float64) float64 {
	sixth := sixthPower(l.Sigma, 1/distance2)
	return 4 * l.Epsilon * sixth * (sixth - 1)
}

// shift is what is taken from the potential to make it 0 at the cutoff.
func (l LennardJones) shift() float64 { return l.pairEnergy(l.reach() * l.reach()) }

func (l LennardJones) reach() float64 { return cmp.Or(l.Cutoff, math.Inf(1)) }

// Apply implements Law.
func (l LennardJones) Apply(s *Stage) error {
	if !slices.ContainsFunc(s.bodies, l.Includes) {
		return nil
	}
	a := &s.world.scratch.atoms
	if err := a.sum(s.world, l, nbody.Forces); err != nil {
		return err
	}
	finite := true
	for i, number := range a.cells.Order {
		s.AddForce(a.bodies[number], a.force[i])
		if finite && !a.force[i].Finite() {
			if j := slices.Index(a.sorted[i+1:], a.sorted[i]); j >= 0 {
				return coincident(a.bodies[number], a.bodies[a.cells.Order[i+1+j]], "the Lennard-Jones force is infinite", ", about sigma apart")
			}
			finite = false
		}
	}
	return nil
}

// PotentialEnergy implements Law.
func (l LennardJones) PotentialEnergy(w *World, only *Body) (float64, error) {
	if only != nil {
		shift := l.shift()
		return potentialAround(l, l.Cutoff, only, func(_, _ *Body, r float64) (float64, error) { return l.pairEnergy(r*r) - shift, nil })
	}
	if err := w.scratch.atoms.sum(w, l, nbody.Energies); err != nil {
		return 0, err
	}
	var total numeric.Sum
	for _, energy := range w.scratch.atoms.energy {
		total.Add(energy / 2)
	}
	return total.Value(), nil
}

const atomsInBlock = 64

// atoms is the scratch space in which the law is summed. Each atom adds up its own pairs, so each pair is worked out twice,
// but no thread writes to what is another's.
type atoms struct {
	world *World
	law   LennardJones
	want  nbody.Quantity

	bodies []*Body
	pos    []vec.Vec3
	cells  broadphase.Cells

	// In the order of the cells:
	sorted, force []vec.Vec3
	energy        []float64
}

func (a *atoms) sum(w *World, law LennardJones, want nbody.Quantity) error {
	a.world, a.law, a.want = w, law, want
	a.bodies, a.pos, a.sorted = a.bodies[:0], a.pos[:0], a.sorted[:0]
	for _, b := range w.bodies.Live() {
		if law.Includes(b) {
			a.bodies, a.pos = append(a.bodies, b), append(a.pos, w.bounds.Wrap(b.Pos()))
		}
	}
	a.cells.Sort(a.pos, law.reach(), w.bounds.Period)
	for _, number := range a.cells.Order {
		a.sorted = append(a.sorted, a.pos[number])
	}
	a.force, a.energy = scratch.Resize(a.force, len(a.pos)), scratch.Resize(a.energy, len(a.pos))
	w.model.ParallelFor(parallel.Blocks(len(a.pos), atomsInBlock), a)
	return w.model.Interrupted()
}

// Do implements engine.Task.
func (a *atoms) Do(_, block int) {
	if a.world.model.Interrupted() != nil {
		return
	}
	runs, cell := make([]broadphase.Run, 0, broadphase.MostRuns), int32(-1)
	for i, end := parallel.Span(block, len(a.sorted), atomsInBlock); i < end; i++ {
		if home := a.cells.Home(a.cells.Order[i]); home != cell {
			runs = a.cells.Around(home, runs[:0])
			cell = home
		}
		a.sumOne(int32(i), runs)
	}
}

// sumOne adds up an atom's energies, or its forces, where d is the offset from the other atom:
//
//	F = 24 ε (σ/r)⁶ (2 (σ/r)⁶ − 1) d / r²
func (a *atoms) sumOne(i int32, runs []broadphase.Run) {
	var force vec.Vec3
	var energy float64
	own, bounds := a.sorted[i], a.world.bounds
	unwrapped2 := bounds.LeastPeriod() * bounds.LeastPeriod() / 4 // a shorter offset is the shortest already
	reach2, shift := a.law.reach()*a.law.reach(), a.law.shift()
	for _, run := range runs {
		for j, other := range a.sorted[run.First:run.End] {
			offset := own.Sub(other)
			distance2 := offset.Len2()
			if distance2 > unwrapped2 {
				offset = bounds.Shortest(offset)
				distance2 = offset.Len2()
			}
			switch {
			case distance2 >= reach2 || run.First+int32(j) == i:
			case a.want == nbody.Energies:
				energy += a.law.pairEnergy(distance2) - shift
			default:
				inverse2 := 1 / distance2
				sixth := sixthPower(a.law.Sigma, inverse2)
				force = force.AddScaled(sixth*(2*sixth-1)*inverse2, offset)
			}
		}
	}
	a.force[i], a.energy[i] = force.Scale(24*a.law.Epsilon), energy
}
