package broadphase

import (
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/prefetch"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Source has boxes by id, and threads to share the work of packing them.
type Source interface {
	Box(id int32) *Box
	ParallelFor(blocks int, task parallel.Task)
}

const itemsInBlock = 512

// packing is the scratch space of Fill and Pack.
type packing struct {
	source    Source
	ids       []int32
	summaries []summary // by block
	buckets   []int32   // by item; −1 if it is absent
	order     []int32   // the items by bucket
}

// summary is what a block of items adds to the lowest level.
type summary struct {
	level
	others bool // some are too large or far out for it
}

// The passes that threads share.
type (
	filling   Grid
	bucketing Grid
	gathering Grid
)

// Fill loads an empty grid with the boxes of some ids, which are in rising order, and packs it.
func (g *Grid) Fill(source Source, ids []int32) {
	p, blocks := &g.packing, parallel.Blocks(len(ids), itemsInBlock)
	if len(ids) > 0 {
		g.items = scratch.Resize(g.items, len(ids))
		g.places = scratch.Resize(g.places, int(ids[len(ids)-1])+1)
		clear(g.places)
	}
	p.source = source
	p.ids = ids
	p.summaries = scratch.Resize(p.summaries, blocks)
	source.ParallelFor(blocks, (*filling)(g))
	for block := range p.summaries {
		s, l := &p.summaries[block], &g.levels[0]
		l.above = l.above.max(s.above)
		l.first = l.first.min(s.first)
		l.last = l.last.max(s.last)
		if s.first.x <= s.last.x {
			g.extent.cover(&Box{s.point(s.first, -1), s.point(s.last.add(s.above), 2)})
		}
		for i, end := parallel.Span(block, len(ids), itemsInBlock); s.others && i < end; i++ {
			if it := &g.items[i]; it.level == 0 {
				g.enter(it, source.Box(it.id))
			}
		}
	}
	g.pack(source.ParallelFor)
}

func (g *filling) Do(_, block int) {
	p, s := &g.packing, summary{level: newLevel(g.cell)}
	for i, end := parallel.Span(block, len(p.ids), itemsInBlock); i < end; i++ {
		it, box := &g.items[i], p.source.Box(p.ids[i])
		it.id = p.ids[i]
		g.places[p.ids[i]] = int32(i + 1)
		if low, high := s.rawTicks(box.Low), s.rawTicks(box.High); low.inRange() && high.inRange() && high.sub(low).greatest() < cellTicks-2 {
			s.admit(it, box, low, high, 1)
		} else {
			it.level = 0
			s.others = true
		}
	}
	p.summaries[block] = s
}

// Pack makes the loaded boxes ready for queries. It lays neighbours side by side in memory, without which
// a query among many boxes would spend its time waiting for the cache.
func (g *Grid) Pack() { g.pack(runSerially) }

func runSerially(blocks int, task parallel.Task) {
	for block := range blocks {
		task.Do(0, block)
	}
}

func (g *Grid) pack(parallelFor func(int, parallel.Task)) {
	p := &g.packing
	cells := g.extent.High.Sub(g.extent.Low).Div(g.cell).Add(vec.XYZ(2, 2, 2))
	g.scatterRows()
	if len(g.items) > 0 && cells.X*cells.Y*cells.Z <= float64(4*g.buckets) {
		g.row, g.layer = uint64(cells.X), uint64(cells.X)*uint64(cells.Y)
	}
	g.heads = g.heads[:0]
	p.buckets = scratch.Resize(p.buckets, len(g.items))
	parallelFor(parallel.Blocks(len(g.items), itemsInBlock), (*bucketing)(g))

	// A counting sort. Each bucket's count is kept two places on, and then its next free entry one place on.
	g.starts = scratch.Resize(g.starts, int(g.buckets)+2)
	starts, total := g.starts, int32(0)
	clear(starts)
	for _, bucket := range p.buckets {
		if bucket >= 0 {
			starts[bucket+2]++
		}
	}
	for i, count := range starts {
		total += count
		starts[i] = total
	}
	g.packed = scratch.Resize(g.packed, int(total)+stride)[:total]
	p.order = scratch.Resize(p.order, int(total))
	for i, bucket := range p.buckets {
		if bucket >= 0 {
			p.order[starts[bucket+1]] = int32(i)
			starts[bucket+1]++
		}
	}
	parallelFor(parallel.Blocks(len(g.packed), itemsInBlock), (*gathering)(g))
}

func (g *bucketing) Do(_, block int) {
	for i, end := parallel.Span(block, len(g.items), itemsInBlock); i < end; i++ {
		g.packing.buckets[i] = -1
		if g.items[i].level != 0 {
			g.packing.buckets[i] = int32((*Grid)(g).bucketOf(&g.items[i]))
		}
	}
}

func (g *gathering) Do(_, block int) {
	for at, end := parallel.Span(block, len(g.packed), itemsInBlock); at < end; at++ {
		if at+12 < end {
			prefetch.Value(&g.items[g.packing.order[at+12]].placing)
		}
		i := g.packing.order[at]
		it, e := &g.items[i], &g.packed[at]
		e.packedBox = it.packedBox
		e.id = it.id
		e.row = rowKey(int64(it.y), int64(it.z), it.level)
		it.entry = int32(at + 1)
	}
}
