package world

import (
	"cmp"
	"errors"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// PairForce is a central force of the user's own between every pair of bodies, or those nearer than a Cutoff
// that is not 0. Like Custom, it must not change the world.
type PairForce struct {
	On     Selection
	Cutoff float64
	// Force fills in the Size of some pairs. It is given many at once, as a Custom is given bodies.
	Force func([]Pair) error
	// Potential, if not nil, is the pair's potential energy. With a Cutoff it is shifted to be zero there.
	Potential func(r float64, a, b *Body) (float64, error)
	// Source is free for what stands for Potential in a scripting language.
	Source any
	// Origin tells a message where Force is written, such as "function 'drag' at fall.lua:4".
	Origin string
}

// Pair is two bodies, of which A is the older.
type Pair struct {
	A, B     *Body
	Distance float64
	Size     float64 // of the force between them, positive if it repels

	i, j   int32 // in the pairSet
	offset vec.Vec3
}

// Focus says that the pair's force is about to be worked out. The model's random stream then gives the pair's own draws for the frame.
func (p *Pair) Focus() { p.A.world.evaluating.selectStream(p.A.id, p.B.id) }

func init() {
	registerForce("pair_force", func(a *Archive, r *checkpoint.Record, p *PairForce) {
		a.ExchangeSelection(r, &p.On)
		r.Number("cutoff", &p.Cutoff)
		r.Require(p.Force != nil, "law")
	})
}

// Validate implements ForceDef.
func (p PairForce) Validate(w *World) error {
	if p.Force == nil {
		return errors.New("a pair force needs a function")
	}
	return cmp.Or(p.On.Validate(w), checkNonNegative("cutoff", p.Cutoff))
}

// Flags implements ForceDef.
func (p PairForce) Flags() Flags {
	if p.Potential == nil {
		return Scripted | UsesVelocity | DoesWork
	}
	return Scripted | UsesVelocity
}

// Includes implements PairLaw.
func (p PairForce) Includes(b *Body) bool { return p.On.Has(b) }

// pairBatch gathers the pairs for a PairForce.
type pairBatch struct {
	pairSet
	law   PairForce
	pairs []Pair
}

// Apply implements Law.
func (p PairForce) Apply(s *Stage) error {
	if !slices.ContainsFunc(s.bodies, p.Includes) {
		return nil
	}
	batch := &s.pairBatch
	batch.law = p
	batch.gather(s.world, &batch.law) // A pointer becomes an interface without allocating.
	batch.pairs = batch.pairs[:0]
	err := batch.eachPair(p.Cutoff, batch.add)
	if err == nil {
		err = batch.flush()
	}
	for i, b := range batch.bodies {
		s.AddForce(b, batch.force[i])
	}
	return err
}

func (b *pairBatch) add(i, j int, offset vec.Vec3, r float64) error {
	const atOnce = 4096 // enough to share among threads, and few enough to stay in the cache
	b.pairs = append(b.pairs, Pair{A: b.bodies[i], B: b.bodies[j], Distance: r, i: int32(i), j: int32(j), offset: offset})
	if len(b.pairs) < atOnce {
		return nil
	}
	return b.flush()
}

func (b *pairBatch) flush() error {
	pairs := b.pairs
	b.pairs = pairs[:0]
	if err := b.law.Force(pairs); err != nil {
		return err
	}
	for i := range pairs {
		switch pair := &pairs[i]; {
		case pair.Size == 0:
		case pair.Distance == 0:
			return coincident(pair.A, pair.B, "a pair force has no direction", "")
		default:
			b.repel(int(pair.i), int(pair.j), pair.offset, pair.Size, pair.Distance)
		}
	}
	return nil
}

// PotentialEnergy implements Law.
func (p PairForce) PotentialEnergy(w *World, only *Body) (float64, error) {
	if p.Potential == nil {
		return 0, nil
	}
	return pairPotential(w, p, p.Cutoff, only, func(a, b *Body, r float64) (float64, error) {
		energy, err := p.Potential(r, a, b)
		if p.Cutoff == 0 || err != nil {
			return energy, err
		}
		shift, err := p.Potential(p.Cutoff, a, b)
		return energy - shift, err
	})
}
