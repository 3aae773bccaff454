package agent

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// placeOrder is the indices of some bodies along a Z-order curve (Morton, 1966), as they were a few frames ago.
type placeOrder struct {
	indices []int32
	keys    []uint64
	age     int // in frames
}

// ByPlace is each index in Bodies once, with those of bodies that are near each other mostly together.
// A rule that looks at neighbours finds them in the processor's cache if it goes in this order. No result may depend on it.
func (b *Batch) ByPlace() []int32 {
	const lifetime = 16
	o := &b.order
	o.age++
	if o.age >= lifetime || len(o.indices) != len(b.Bodies) && o.age >= lifetime/4 || len(o.indices) == 0 {
		o.sort(b.Bodies)
	}
	o.resize(len(b.Bodies))
	return o.indices
}

// Prefetch is told how far along ByPlace a rule has come. It prefetches the bodies ahead, which are also the neighbours to come.
// Each pointer on the way to a body's data is prefetched some bodies before it is followed.
func (b *Batch) Prefetch(place int) {
	const distance = 24
	ahead := b.order.indices[place:]
	if len(ahead) <= 3*distance {
		return
	}
	prefetch.Value(&b.Bodies[ahead[3*distance]])
	b.Bodies[ahead[2*distance]].Prefetch()
	b.Bodies[ahead[distance]].PrefetchAsNeighbor()
	prefetch.Value(&b.changes[ahead[distance]])
}

// resize keeps it a permutation when bodies have come or gone.
func (o *placeOrder) resize(n int) {
	if len(o.indices) > n {
		o.indices = slices.DeleteFunc(o.indices, func(i int32) bool { return int(i) >= n })
	}
	for len(o.indices) < n {
		o.indices = append(o.indices, int32(len(o.indices)))
	}
}

func (o *placeOrder) sort(bodies []*world.Body) {
	const axisBits, indexBits = 13, 24 // which world.MostBodies fits
	o.age = 0
	o.keys, o.indices = scratch.Resize(o.keys, len(bodies)), scratch.Resize(o.indices, len(bodies))
	var low, high vec.Vec3
	for i, b := range bodies {
		pos := b.Pos()
		if i == 0 {
			low, high = pos, pos
		}
		low, high = low.Min(pos), high.Max(pos)
	}
	scale := (1<<axisBits - 1) / max(high.X-low.X, high.Y-low.Y, high.Z-low.Z)
	for i, b := range bodies {
		cell := b.Pos().Sub(low).Scale(scale)
		o.keys[i] = (spreadBits(cell.X)|spreadBits(cell.Y)<<1|spreadBits(cell.Z)<<2)<<indexBits | uint64(i)
	}
	slices.Sort(o.keys)
	for i, key := range o.keys {
		o.indices[i] = int32(key & (1<<indexBits - 1))
	}
}

// spreadBits puts two zeros between the bits of a number's whole part, of which it takes 16.
func spreadBits(coordinate float64) uint64 {
	x := uint64(uint16(coordinate))
	x = (x | x<<16) & 0xff0000ff
	x = (x | x<<8) & 0xf00f00f00f
	x = (x | x<<4) & 0xc30c30c30c3
	return (x | x<<2) & 0x249249249249
}
