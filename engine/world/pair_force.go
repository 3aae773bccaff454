package world

import (
	"cmp"
	"errors"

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
}

// Pair is two bodies, of which A is the older.
type Pair struct {
	A, B     *Body
	Distance float64
	Size     float64 // of the force between them, positive if it repels

	i, j   int32 // in the swarm
	offset vec.Vec3
}

// Focus says that the pair's force is about to be worked out. The model's random stream then gives the pair's own draws for the frame.
func (p *Pair) Focus() { p.A.world.stage.selectStream(p.A.id, p.B.id) }

func (p PairForce) check(w *World) error {
	if p.Force == nil {
		return errors.New("a pair force needs a function")
	}
	return cmp.Or(p.On.check(w), checkNonNegative("cutoff", p.Cutoff))
}

func (p PairForce) nature() nature {
	if p.Potential == nil {
		return scripted | usesVelocity | doesWork
	}
	return scripted | usesVelocity
}

func (p PairForce) includes(b *Body) bool { return p.On.Has(b) }

// pairBatch gathers the pairs for a PairForce.
type pairBatch struct {
	law   PairForce
	swarm *swarm
	pairs []Pair
}

func (p PairForce) apply(s *stage) error {
	batch := &s.pairs
	batch.law = p // A pointer to this becomes an interface without allocating.
	return s.applyPairs(&batch.law, func(swarm *swarm) error {
		batch.swarm, batch.pairs = swarm, batch.pairs[:0]
		if err := swarm.eachPair(p.Cutoff, batch.add); err != nil {
			return err
		}
		return batch.flush()
	})
}

func (b *pairBatch) add(i, j int, offset vec.Vec3, r float64) error {
	const atOnce = 4096 // enough to share among threads, and few enough to stay in the cache
	b.pairs = append(b.pairs, Pair{A: b.swarm.bodies[i], B: b.swarm.bodies[j], Distance: r, i: int32(i), j: int32(j), offset: offset})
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
			b.swarm.repel(int(pair.i), int(pair.j), pair.offset, pair.Size, pair.Distance)
		}
	}
	return nil
}

func (p PairForce) potential(w *World, only *Body) (float64, error) {
	if p.Potential == nil {
		return 0, nil
	}
	return w.pairPotential(p, p.Cutoff, only, func(a, b *Body, r float64) (float64, error) {
		energy, err := p.Potential(r, a, b)
		if p.Cutoff == 0 || err != nil {
			return energy, err
		}
		shift, err := p.Potential(p.Cutoff, a, b)
		return energy - shift, err
	})
}
