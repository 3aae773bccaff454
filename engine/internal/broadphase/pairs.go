package broadphase

import (
	"math/bits"
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// Pair is the ids of two boxes.
type Pair struct{ A, B int32 }

// Pairer finds pairs in a grid, and keeps its scratch space. Each thread needs its own.
type Pairer struct {
	spans []span
	hits  []hit
	ids   []int32
	pairs []Pair
}

// span is some packed entries against which one is to be tried, and the row that they should be in.
type span struct {
	place, at, stop int32
	row             uint32
}

// hit has a bit for each of a span's first entries that its box may overlap.
type hit struct {
	span int32
	met  uint32
}

// Pairs lists, until the next call, the pairs that belong to some places in a grid's order. Each pair that overlaps
// belongs to one place, and so do a few that only come close. The grid must not have changed since it was packed.
//
// The work is in passes with few branches, since mispredicting those would take longer than all the rest.
func (p *Pairer) Pairs(g *Grid, first, end int) []Pair {
	p.pairs = p.pairs[:0]
	p.listSpans(g, first, end)
	p.trySpans(g.packed)
	for _, h := range p.hits {
		for s := &p.spans[h.span]; h.met != 0; h.met &= h.met - 1 {
			if e := &g.packed[int(s.at)+bits.TrailingZeros32(h.met)]; e.row == s.row {
				p.pairs = append(p.pairs, Pair{g.packed[s.place].id, e.id})
			}
		}
	}
	for place := first; place < end && len(g.levels) > 1; place++ {
		it := &g.items[g.packing.order[place]]
		if width := g.levels[it.level-1].width; width < widest {
			p.ids = g.query(&it.box, 0, width, p.ids[:0])
		} else {
			p.ids = g.scan(&it.box, it.level, int32(place+1), p.ids[:0])
		}
		for _, id := range p.ids {
			p.pairs = append(p.pairs, Pair{it.id, id})
		}
	}
	return p.pairs
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// listSpans lists what each box reaches of the half of its own level's neighbouring cells that come after its own.
func (p *Pairer) listSpans(g *Grid, first, end int) {
	const mostEach = 5 + 5 // rows, which may each run off the end of the buckets
	spans := scratch.Resize(p.spans, mostEach*(end-first))
	n := 0
	starts := g.starts
	mask := g.buckets - 1
	for place := first; place < end; place++ {
		e := &g.packed[place]
		l := &g.levels[e.row%nextZ-1]
		if l.width >= widest {
			continue
		}
		const y, z = fieldBits + 1, 2*fieldBits + 2
		crossed := (e.low ^ e.high) >> cellShift
		east, north, up := crossed&1, int(crossed>>y&1), int(crossed>>z&1)
		west, south := uint64(count(int64(e.low%cellTicks) < l.above.x)), count(int64(e.low>>y%cellTicks) < l.above.y)
		own := uint64(g.packing.buckets[g.packing.order[place]])

		s := &spans[n]
		s.place, s.at, s.stop, s.row = int32(place), int32(place+1), starts[min(own+1+east, g.buckets)], e.row
		n += count(s.at < s.stop)
		if own+east > mask {
			spans[n] = span{int32(place), 0, starts[1], e.row}
			n++
		}
		cells := west + 1 + east
		add := func(offset uint64, row uint32, reached int) {
			start, s := (own+offset-west)&mask, &spans[n]
			s.place, s.at, s.stop, s.row = int32(place), starts[start], starts[min(start+cells, mask+1)], row
			n += reached
			if start+cells > mask+1 {
				spans[n] = span{int32(place), 0, starts[(start+cells)&mask], row}
				n += reached
			}
		}
		add(g.row, e.row+nextY, north)
		add(g.layer-g.row, e.row+nextZ-nextY, up&south)
		add(g.layer, e.row+nextZ, up)
		add(g.layer+g.row, e.row+nextZ+nextY, up&north)
	}
	p.spans = spans[:n]
}

// stride is how many entries are tried at once. That many may be read beyond the last.
const stride = 4

// trySpans tries the first entries of each span, and puts what is left of it at the end of the list.
func (p *Pairer) trySpans(packed []entry) {
	p.hits = p.hits[:0]
	packed = packed[:len(packed)+stride]
	for done := 0; done < len(p.spans); {
		listed, found := len(p.spans), len(p.hits)
		spans, hits := slices.Grow(p.spans, listed-done)[:2*listed-done], slices.Grow(p.hits, listed-done)[:found+listed-done]
		for end := listed; done < end; done++ {
			s := spans[done]
			wanted, next := packed[s.place].packedBox, (*[stride]entry)(packed[s.at:])
			met := count(next[0].mayOverlap(wanted)) | count(next[1].mayOverlap(wanted))<<1 |
				count(next[2].mayOverlap(wanted))<<2 | count(next[3].mayOverlap(wanted))<<3
			met &= 1<<(min(s.stop-s.at, stride)&7) - 1
			hits[found] = hit{int32(done), uint32(met)}
			found += count(met != 0)
			s.at += stride
			spans[listed] = s
			listed += count(s.at < s.stop)
		}
		p.spans = spans[:listed]
		p.hits = hits[:found]
	}
}
