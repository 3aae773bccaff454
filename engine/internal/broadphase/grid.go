// Package broadphase finds the boxes that overlap a box, in time that follows the number found.
package broadphase

import (
	"math/bits"
	"slices"

	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// Grid is a stack of hashed grids, each with cells four times as wide as the one below. A box is kept in the
// cell of its low corner, on the lowest level whose cells are as large as it, so a sun among dust slows nothing.
// The same calls give the same order of results. Queries change nothing, so several may run at once.
type Grid struct {
	cell   float64
	items  []item
	places []int32 // by id: its item, plus 1
	levels []level // the lowest, and those in use
	extent Box

	// Cells share buckets. Neighbours along x have neighbouring ones, and so do the rows if they all fit.
	buckets    uint64
	row, layer uint64 // the distance in buckets between neighbouring rows, and layers

	packed []entry // in order of bucket
	starts []int32 // by bucket: its first in packed
	heads  []int32 // by bucket: the first item put there since Pack, plus 1; empty if there are none at all

	packing packing
}

type item struct {
	box Box
	placing
}

type placing struct {
	packedBox packedBox
	x, y, z   int32 // its cell
	id        int32
	entry     int32 // in packed, plus 1; 0 if it is not there
	next      int32 // the item after it from its head, plus 1
	level     int32 // index in levels, plus 1; 0 if absent
}

// entry is a compact copy of an item, which is enough for a query to reject nearly all that do not overlap.
type entry struct {
	packedBox
	id  int32 // −1 if it has been removed
	row uint32
}

type level struct {
	width, scale float64 // of a cell, and the ticks in a unit of length
	// Each box has an anchor point in its cell, and reaches no farther than these above and below it.
	above, below ticks
	first, last  ticks // the bounds of the anchor points
}

// Reset empties the grid, for about count boxes whose sides are mostly under cell.
func (g *Grid) Reset(count int, cell float64) {
	g.buckets = 1 << bits.Len(uint(count+count/2+8))
	g.scatterRows()
	g.cell = cell
	g.items = g.items[:0]
	g.places = g.places[:0]
	g.levels = g.levels[:0]
	g.packed = g.packed[:0]
	g.heads = g.heads[:0]
	if !(cell > 1/widest && cell < widest) {
		g.cell = 1
	}
	g.extent = nowhere()
	g.levels = append(g.levels, newLevel(g.cell))
}

// scatterRows spreads the rows over the buckets by the powers of the plastic number, which leave no clumps.
func (g *Grid) scatterRows() {
	g.row, g.layer = uint64(0.7548776662*float64(g.buckets))|1, uint64(0.5698402910*float64(g.buckets))|1
}

// Extent holds every box put since the last Reset.
func (g *Grid) Extent() Box { return g.extent }

// Load adds the box with a new id, which no query finds until Pack has been called. That is quicker than Put.
func (g *Grid) Load(id int32, box Box) { g.enter(g.itemOf(id), &box) }

// Put adds the box with the given id, or moves it.
func (g *Grid) Put(id int32, box Box) {
	it := g.itemOf(id)
	if it.entry != 0 && g.updateInPlace(it, &box) {
		return
	}
	g.Remove(id)
	g.enter(it, &box)
	if len(g.heads) == 0 {
		g.heads = scratch.Resize(g.heads, int(g.buckets))
		clear(g.heads)
	}
	head := &g.heads[g.bucketOf(it)]
	it.next, *head = *head, g.places[id]
}

func (g *Grid) itemOf(id int32) *item {
	for int(id) >= len(g.places) {
		g.places = append(g.places, 0)
	}
	if g.places[id] == 0 {
		g.items = slices.Grow(g.items, 1)[:len(g.items)+1]
		g.places[id] = int32(len(g.items))
		it := &g.items[len(g.items)-1]
		it.id = id
		it.entry = 0
		it.level = 0
	}
	return &g.items[g.places[id]-1]
}

// enter gives an item its box, level and cell.
func (g *Grid) enter(it *item, box *Box) {
	width := g.cell
	for !box.fits(width) && width < widest {
		width *= 4
	}
	index := 0
	for index < len(g.levels) && g.levels[index].width != width {
		index++
	}
	if index == len(g.levels) {
		g.levels = append(g.levels, newLevel(width))
	}
	l := &g.levels[index]
	l.admit(it, box, l.ticks(box.Low), l.ticks(box.High), int32(index+1))
	g.extent.cover(box)
}

func newLevel(width float64) level {
	return level{width: width, scale: cellTicks / width, first: ticks{lastTick, lastTick, lastTick}}
}

func (l *level) admit(it *item, box *Box, low, high ticks, number int32) {
	l.above = l.above.max(high.sub(low))
	l.first = l.first.min(low)
	l.last = l.last.max(low)
	cell := low.cell()
	it.box = *box
	it.packedBox = packBox(low, high)
	it.x, it.y, it.z, it.level, it.entry = int32(cell.x), int32(cell.y), int32(cell.z), number, 0
}

// updateInPlace gives a packed item a new box if that is near enough to its cell to stay there, as it is after most impacts.
func (g *Grid) updateInPlace(it *item, box *Box) bool {
	l := &g.levels[it.level-1]
	low, high := l.ticks(box.Low), l.ticks(box.High)
	corner := ticks{int64(it.x) * cellTicks, int64(it.y) * cellTicks, int64(it.z) * cellTicks}
	point := low.max(corner).min(corner.add(ticks{cellTicks - 1, cellTicks - 1, cellTicks - 1}))
	above, below := high.sub(point), point.sub(low)
	if above.greatest() > cellTicks || below.greatest() > cellTicks/8 {
		return false
	}
	l.above = l.above.max(above)
	l.below = l.below.max(below)
	l.first = l.first.min(point)
	l.last = l.last.max(point)
	it.box = *box
	it.packedBox = packBox(low, high)
	g.packed[it.entry-1].packedBox = it.packedBox
	g.extent.cover(box)
	return true
}

// Prefetch prefetches the item that a Put of an id will read first.
func (g *Grid) Prefetch(id int32) {
	if int(id) < len(g.places) && g.places[id] != 0 {
		prefetch.Value(&g.items[g.places[id]-1])
	}
}

// Remove takes out the box with the given id, if there is one.
func (g *Grid) Remove(id int32) {
	if int(id) >= len(g.places) || g.places[id] == 0 {
		return
	}
	switch it := &g.items[g.places[id]-1]; {
	case it.level == 0:
	case it.entry != 0:
		g.packed[it.entry-1].id = -1
		it.entry = 0
		it.level = 0
	default:
		link := &g.heads[g.bucketOf(it)]
		for *link != g.places[id] {
			link = &g.items[*link-1].next
		}
		*link = it.next
		it.level = 0
	}
}

func (g *Grid) bucketOf(it *item) uint64 {
	return g.bucket(int64(it.x), int64(it.y), int64(it.z), it.level)
}

func (g *Grid) bucket(x, y, z int64, level int32) uint64 {
	return (uint64(x) + uint64(y)*g.row + uint64(z)*g.layer + uint64(level)*0x165667B1) & (g.buckets - 1)
}

// rowKey tells apart the rows that one query can meet, which may share buckets.
func rowKey(y, z int64, level int32) uint32 { return uint32(y*nextY+z*nextZ) + uint32(level) }

const nextY, nextZ = 1 << 21, 1 << 10
